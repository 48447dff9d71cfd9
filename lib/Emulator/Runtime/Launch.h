//===- Launch.h - What the runtime sets up for a kernel ---------*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_RUNTIME_LAUNCH_H
#define SQTT_LIB_EMULATOR_RUNTIME_LAUNCH_H

#include "Emulator/Machine/Wave.h"
#include "Emulator/Runtime/Executable.h"
#include "Emulator/Runtime/Hostcalls.h"

namespace sqtt::emulator {

struct Argument {
  /// Parses `i32=5`, `f32=1.5`, `buffer=FILE` and the other forms of `--arg`.
  static llvm::Expected<Argument> parse(llvm::StringRef Text);

  /// The value, or the content of the buffer that the kernel gets a pointer to.
  std::vector<uint8_t> Bytes;
  bool IsBuffer = false;
};

struct LaunchOptions {
  std::array<uint32_t, 3> Groups = {1, 1, 1}, GroupSize = {1, 1, 1};
  std::vector<Argument> Arguments;
  /// Dynamic LDS, which is added to the kernel's static LDS.
  uint32_t LdsBytes = 0;
};

class KernelLaunch {
public:
  static llvm::Expected<KernelLaunch> create(Executable Kernel,
                                             LaunchOptions Options);

  uint64_t groupCount() const {
    return uint64_t(Options.Groups[0]) * Options.Groups[1] * Options.Groups[2];
  }
  uint32_t groupSize() const {
    return Options.GroupSize[0] * Options.GroupSize[1] * Options.GroupSize[2];
  }
  uint32_t ldsBytes() const {
    return Kernel.Descriptor.group_segment_fixed_size + Options.LdsBytes;
  }
  uint64_t entry() const;
  /// Gives \p W the registers with which a wave of its group and index begins.
  void initialize(Wave &W) const;

  Executable Kernel;
  LaunchOptions Options;
  Memory Global;
  uint64_t CodeBase = 0;
  /// The addresses of the buffers, by the number of their argument.
  std::map<size_t, uint64_t> Buffers;
  /// Present only if the kernel may call the host.
  std::optional<Hostcalls> Host;

private:
  llvm::Error checkSizes() const;
  llvm::Error placeArguments();
  uint64_t hiddenArgument(llvm::StringRef Kind);
  void placePacket();

  std::vector<uint8_t> Segment;
  uint64_t SegmentAddress = 0, PacketAddress = 0;
};

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_RUNTIME_LAUNCH_H

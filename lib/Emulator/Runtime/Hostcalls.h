//===- Hostcalls.h - The host's side of printf and assert -------*- C++ -*-===//
//
// ROCm's device library takes a packet from a buffer that it shares with the
// host, fills a slot of it for each lane, pushes it on a stack of ready
// packets, and spins until the host has answered.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_EMULATOR_RUNTIME_HOSTCALLS_H
#define SQTT_LIB_EMULATOR_RUNTIME_HOSTCALLS_H

#include "Emulator/Machine/Memory.h"
#include "llvm/Support/Error.h"
#include <functional>

namespace sqtt::emulator {

/// Takes what a lane prints, and whether that is for standard error.
using PrintHandler = std::function<void(llvm::StringRef, bool)>;

class Hostcalls {
public:
  /// Adds the buffer to \p Global.
  explicit Hostcalls(Memory &Global);

  uint64_t address() const { return Address; }
  /// Answers the packets that are ready.
  llvm::Error serve(Memory &Global, const PrintHandler &Print);

private:
  struct Buffer;
  using Slot = uint64_t[8];
  llvm::Error continueMessage(Slot &Words, const PrintHandler &Print);

  uint64_t Address = 0, NextMessage = 0;
  /// The bytes received so far for each unfinished call of `printf`, by its id.
  std::map<uint64_t, std::string> Messages;
};

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_RUNTIME_HOSTCALLS_H

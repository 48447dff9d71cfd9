//===- ProfileDump.h - Counters, as they lie on the device ------*- C++ -*-===//
//
// An instrumented module has one blob, which describes itself. A dump is blobs
// laid end to end. docs/reference/profile-format.md gives the layout.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_FORMAT_PROFILEDUMP_H
#define SQTT_LIB_FORMAT_PROFILEDUMP_H

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sqtt {

/// A blob's symbol is this and 16 hexadecimal digits. sqtt/profile.h relies on
/// both.
constexpr std::string_view ProfileSymbolPrefix = "__sqtt_profile_";
constexpr std::string_view ProfileMagic = "SQTTPROF";
/// In an indexed profile, what the name of a record of branches begins with.
constexpr std::string_view BranchRecordPrefix = "sqtt.branch:";

/// Returns \p Name without what depends on the command line: the path before
/// the name of a local function, and the hash after that of a local kernel
/// under `-fgpu-rdc`.
std::string_view plainProfileName(std::string_view Name);

/// The cells of a counter count lanes: those of waves that were not full, and
/// those of waves that were.
enum CounterCell : uint8_t { PartialLanes, FullLanes, CounterCells };
/// The cells of a branch count waves, by the way that their active lanes went.
enum BranchCell : uint8_t { AllTrue, AllFalse, Split, BranchCells };

struct ProfiledBlock {
  /// A file of the blob, counted from 1, and a line. Either is 0 if unknown.
  struct Place {
    uint32_t File = 0, Line = 0;
  };
  struct Edge {
    uint32_t To = 0;
    /// Whether it returns to the header of a loop that holds its block.
    bool IsBack = false;
    /// Whether it leaves a loop from a test at the top, before the body.
    bool SkipsBody = false;
  };

  Place Begin, End;
  /// The counter that counts it, and its conditional branch. Both count from 1,
  /// and are 0 if there is none.
  uint32_t Counter = 0, Branch = 0;
  std::vector<Edge> Successors;
};

struct ProfiledFunction {
  /// The name and the hash by which LLVM's profiles know the function.
  std::string Name;
  uint64_t Hash = 0;
  uint32_t Counters = 0, Branches = 0;
  /// The indirect calls and the memory intrinsics whose values LLVM expects.
  std::array<uint32_t, 2> ValueSites = {};
  /// The entry block comes first. The list may be empty.
  std::vector<ProfiledBlock> Blocks;

  /// How many cells it has. Those of its counters come before its branches'.
  uint64_t cells() const {
    return uint64_t(CounterCells) * Counters + uint64_t(BranchCells) * Branches;
  }
};

struct ProfileBlob {
  static constexpr uint32_t Version = 1, HeaderBytes = 32, MaxSampleBits = 16,
                            MaxValueSites = 1 << 20;

  /// One work-group in two to the power of this was counted.
  uint32_t SampleBits = 0;
  /// The cells of each function in turn.
  std::vector<uint64_t> Cells;
  std::vector<std::string> Files;
  std::vector<ProfiledFunction> Functions;
};

std::string writeProfileBlob(const ProfileBlob &Blob);

struct ParsedProfileDump {
  static constexpr uint64_t MaxBytes = 256 << 20;

  std::vector<ProfileBlob> Blobs;
  /// Unless this is empty, there are no blobs.
  std::string Problem;
};

ParsedProfileDump parseProfileDump(std::string_view Bytes);

} // namespace sqtt

#endif // SQTT_LIB_FORMAT_PROFILEDUMP_H

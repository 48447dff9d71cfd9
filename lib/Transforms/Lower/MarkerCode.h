//===- MarkerCode.h - The machine code of markers ---------------*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_LOWER_MARKERCODE_H
#define SQTT_LIB_TRANSFORMS_LOWER_MARKERCODE_H

#include "Transforms/Targets.h"
#include "sqtt/Analysis/MarkerSites.h"
#include <array>

namespace sqtt {

/// What the markers of one function have in common.
struct MarkerSetting {
  Target Arch;
  /// The result of emitScopeFilter, or null if every wave sends markers.
  llvm::Value *Filter = nullptr;
  /// Whether the function uses LDS. It matters only on gfx10.1.
  bool UsesLds = false;
  /// Whether the register allocator is likely to move the filter's flag.
  bool MayCopyFilter = false;
  /// Whether the markers at hand are in a loop that lanes may leave apart.
  bool NeedsPrivateOperands = false;
};

struct ScopeMask {
  HardwareId Id;
  uint32_t Bits;
  llvm::StringRef Option;

  bool passesAll() const { return (Bits & fullMask(Id)) == fullMask(Id); }
};
std::array<ScopeMask, 4> scopeMasks(const Options &Opts);
/// The last two of those masks give the same answer for all waves of a
/// work-group.
constexpr size_t GroupMasks = 2;

/// Tests the wave's hardware ids against \p Masks. Returns a word
/// whose bit 0 says whether it passes, or null if all waves do.
llvm::Value *emitScopeFilter(llvm::IRBuilderBase &Builder, Target Arch,
                             llvm::ArrayRef<ScopeMask> Masks);

/// Builds each lane's number within its wave. The code for 64 lanes is also
/// right for 32.
llvm::Value *laneNumber(llvm::IRBuilderBase &Builder, unsigned WaveSize = 64);

/// How many of \p Neighbours, from the first, can be one block of assembly.
size_t countSharingBlock(llvm::ArrayRef<MarkerSite> Neighbours);

/// Emits the headers and payloads of the numbered placeholders \p Sites as one
/// block of assembly, so that the filter and the scheduler treat them as one.
void emitMarkers(llvm::IRBuilderBase &Builder, llvm::ArrayRef<MarkerSite> Sites,
                 const MarkerSetting &Setting);

/// The placeholders that \p Inst was made from, if emitMarkers made it.
llvm::SmallVector<Placeholder, 1> loweredMarkers(const llvm::Instruction &Inst);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_LOWER_MARKERCODE_H

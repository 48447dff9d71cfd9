//===- MarkerCode.h - The machine code of markers ---------------*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_MARKERCODE_H
#define SQTT_LIB_TRANSFORMS_MARKERCODE_H

#include "Transforms/Targets.h"
#include "sqtt/Analysis/MarkerSites.h"
#include <array>

namespace sqtt {

/// What the markers of one function have in common.
struct MarkerSetting {
  Target For;
  /// From emitScopeFilter; null if every wave sends markers.
  llvm::Value *Filter = nullptr;
  /// Matters only on gfx10.1.
  bool UsesLds = false;
};

struct ScopeMask {
  HardwareId Id;
  uint32_t Bits;
  llvm::StringRef Option;
};
std::array<ScopeMask, 4> scopeMasks(const Options &Opts);

/// Tests the wave's hardware ids against the masks of \p Opts. Returns a word
/// whose bit 0 says whether it passes, or null if all waves do.
llvm::Value *emitScopeFilter(llvm::IRBuilderBase &Builder, Target For,
                             const Options &Opts);

/// How many of \p Neighbours, from the first, can be one block of assembly.
size_t countSharingBlock(llvm::ArrayRef<MarkerSite> Neighbours);

/// Emits the headers and payloads of the numbered placeholders \p Sites as one
/// block of assembly, so that the filter and the scheduler treat them as one.
void emitMarkers(llvm::IRBuilderBase &Builder, llvm::ArrayRef<MarkerSite> Sites,
                 const MarkerSetting &Setting);

/// The placeholders that \p Inst was made from, if emitMarkers made it.
llvm::SmallVector<Placeholder, 1> loweredMarkers(const llvm::Instruction &Inst);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_MARKERCODE_H

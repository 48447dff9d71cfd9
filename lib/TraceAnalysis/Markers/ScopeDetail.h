//===- ScopeDetail.h - Charge traced instructions to scopes -----*- C++ -*-===//
//
// A wave's n-th `s_ttracedata` sent its n-th word. So instructions are placed
// in scopes by counting, and the lag of a word's time does not matter.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPEDETAIL_H
#define SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPEDETAIL_H

#include "TraceAnalysis/Markers/MarkerInstructions.h"
#include "TraceAnalysis/Markers/ScopeTree.h"
#include "sqtt/TraceAnalysis/Analysis.h"
#include <unordered_map>

namespace sqtt {

/// Says that `Node` is a wave's innermost scope after it sent word number
/// `Word`.
struct ScopeChange {
  uint64_t Word = 0;
  uint32_t Node = 0;
};

/// What markers cost the traced waves of instrumented kernels.
struct DetailTotals {
  /// The number of such waves, of those that sent a word, and of those whose
  /// instructions were attributed to scopes.
  uint64_t Waves = 0, SendingWaves = 0, AttributedWaves = 0;
  /// The cost of all instructions, and of those that serve only markers.
  Cost WaveCost, MarkerCost;

  DetailTotals &operator+=(const DetailTotals &Other);
};

/// Attributes the instructions of one engine's traced waves to scopes.
class ScopeDetail {
public:
  ScopeDetail(MarkerInstructions &Roles, SliceFilter Filter)
      : Roles(Roles), Filter(std::move(Filter)) {}

  /// Takes a stitched wave, and keeps it until its markers are known.
  void add(Wave &W, uint64_t Number);
  /// Charges the wave that was kept for \p Markers, if there is one.
  void attribute(const MarkerWave &Markers, uint32_t Kernel,
                 llvm::ArrayRef<ScopeChange> Changes);
  void finish(const CodeTable &Code, ScopeTree &Tree);

  DetailTotals Totals;

private:
  struct PendingWave {
    Wave TracedWave;
    std::vector<uint8_t> IsInSlice;
    uint64_t Sends = 0;
  };
  struct NodeInstCost {
    Cost WaveCost;
    Category Kind = Category::None;
  };

  MarkerInstructions &Roles;
  SliceFilter Filter;
  /// This is indexed by Instruction::code().
  std::vector<InstructionRole> RoleByCode;
  /// The key is the SIMD and the slot.
  std::map<std::pair<uint8_t, uint8_t>, PendingWave> PendingWaves;
  /// The key has the node in its upper half, and Instruction::code() in its
  /// lower.
  std::unordered_map<uint64_t, NodeInstCost> Costs;
  /// A cache that holds, for each Instruction::code(), the node in which it
  /// last ran and its cost there.
  std::vector<std::pair<uint32_t, NodeInstCost *>> LastCosts;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPEDETAIL_H

//===- ScopeDetail.h - Charge traced instructions to scopes -----*- C++ -*-===//
//
// A wave's n-th `s_ttracedata` sent its n-th word. So instructions are placed
// in scopes by counting, and the lag of a word's time does not matter.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPEDETAIL_H
#define SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPEDETAIL_H

#include "TraceAnalysis/Core/Cost.h"
#include "TraceAnalysis/Markers/MarkerInstructions.h"
#include "TraceAnalysis/Markers/ScopeTree.h"
#include "sqtt/TraceAnalysis/Analysis.h"
#include <deque>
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

  /// Takes the next records of a stitched wave.
  void add(const WaveChunk &Chunk);
  void addChange(const MarkerWave &Markers, ScopeChange Change);
  /// Charges the wave that sent \p Markers, if its records fit them.
  void attribute(const MarkerWave &Markers, uint32_t Kernel);
  void finish(const CodeTable &Code, ScopeTree &Tree);

  DetailTotals Totals;

private:
  /// Stands for the node of the kernel, which only the markers name.
  static constexpr uint32_t KernelNode = UINT32_MAX;

  /// The costs of instructions in scopes.
  struct CostTable {
    Cost &at(uint32_t Node, Instruction Record);

    /// The key has the node in its upper half, and Instruction::code() and the
    /// category in its lower.
    std::unordered_map<uint64_t, Cost> Costs;
    /// For each Instruction::code(), the entry that was used last.
    std::vector<std::pair<uint64_t, Cost *>> Latest;
  };
  struct ChargedRecord {
    Instruction Record;
    /// It is zero outside the slice.
    Cost Cycles;
  };
  /// The latest wave in one slot. Its records wait here until the markers that
  /// they sent have surely been read.
  struct TracedScopes {
    uint64_t Offset = 0;
    SpanWalker Spans;
    /// The cost so far by InstructionRole, and the words that were sent.
    Cost ByRole[3];
    uint64_t Sends = 0;
    bool IsComplete = false, HasEnd = false;
    /// Whether records or words are missing, so that none can be placed.
    bool IsBroken = false;

    std::vector<ChargedRecord> Unplaced;
    std::deque<ScopeChange> Changes;
    /// The scope and the words that were sent before the first of `Unplaced`.
    uint32_t Node = KernelNode;
    uint64_t PlacedSends = 0;
    /// The placed records of a long wave, which count only if it ends well.
    CostTable Provisional;
  };

  /// Returns null if a later wave has taken the slot.
  TracedScopes *scopesOf(Place Where, uint64_t Offset);
  void countWave(TracedScopes &Scopes);
  /// Charges the first \p Count unplaced records to \p Table, as far as the
  /// wave had sent at most \p Words words before them.
  void place(TracedScopes &Scopes, size_t Count, uint64_t Words,
             CostTable &Table);

  MarkerInstructions &Roles;
  SliceFilter Filter;
  /// This is indexed by Instruction::code().
  std::vector<InstructionRole> RoleByCode;
  /// The key is the SIMD and the slot.
  std::map<std::pair<uint8_t, uint8_t>, TracedScopes> Slots;
  CostTable Attributed;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPEDETAIL_H

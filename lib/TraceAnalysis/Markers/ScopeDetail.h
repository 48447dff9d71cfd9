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
#include <unordered_map>

namespace sqtt {

/// "After this word of the wave, that node is innermost."
struct ScopeChange {
  uint64_t Word = 0;
  uint32_t Node = 0;
};

/// What markers cost the traced waves of instrumented kernels.
struct DetailTotals {
  /// Those waves; those of them that ran an instruction which sends a word; and
  /// those whose instructions were placed in scopes.
  uint64_t Waves = 0, Sending = 0, Placed = 0;
  Cost Spent, Markers;

  DetailTotals &operator+=(const DetailTotals &More);
};

/// Serves one engine.
class ScopeDetail {
public:
  explicit ScopeDetail(MarkerInstructions &Roles) : Roles(Roles) {}

  /// Takes a stitched wave, and keeps it until its markers are known.
  void add(Wave &W);
  /// Charges the wave that was kept for \p Markers, if there is one.
  void place(const MarkerWave &Markers, uint32_t Kernel,
             llvm::ArrayRef<ScopeChange> Changes);
  void finish(const CodeTable &Code, ScopeTree &Tree);

  DetailTotals Totals;

private:
  struct Kept {
    Wave Traced;
    uint64_t Sends = 0;
  };
  struct Row {
    Cost Spent;
    Category Kind = Category::None;
  };

  MarkerInstructions &Roles;
  /// By Instruction::code().
  std::vector<InstructionRole> RoleOf;
  /// By SIMD and slot.
  std::map<std::pair<uint8_t, uint8_t>, Kept> Waves;
  /// By node, above the instruction's code.
  std::unordered_map<uint64_t, Row> Rows;
  /// By code: the node in which it last ran, and that row.
  std::vector<std::pair<uint32_t, Row *>> Recent;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_SCOPEDETAIL_H

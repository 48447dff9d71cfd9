//===- VarianceTracker.h - How cycles vary among waves ----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_VARIANCETRACKER_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_VARIANCETRACKER_H

#include "TraceAnalysis/Stalls/DispatchProfile.h"

namespace sqtt {

/// Keeps the samples of one engine from which a comparison takes the noise of
/// each line and each cause. Its memory grows only with the code that ran.
class VarianceTracker {
public:
  static constexpr unsigned Simds = 4;

  explicit VarianceTracker(Capture &TheCapture) : TheCapture(TheCapture) {}

  /// Takes a wave that has ended. It spent \p CyclesByRow at \p RowsWithCycles.
  void addWave(unsigned Simd, llvm::ArrayRef<uint32_t> RowsWithCycles,
               llvm::ArrayRef<uint64_t> CyclesByRow,
               llvm::ArrayRef<InstInfo> Rows);
  /// Returns where the timeline of \p Simd is to charge each of \p RowCount
  /// rows.
  Exposure *exposuresOf(unsigned Simd, size_t RowCount);
  /// Adds the samples to \p Result, and the exposures of all SIMDs to \p Sums.
  void merge(DispatchProfile &Result, unsigned Engine,
             llvm::ArrayRef<InstInfo> Rows,
             llvm::ArrayRef<SimdTimeline> Timelines,
             std::vector<Exposure> &Sums) const;

private:
  struct LineTally {
    uint64_t CyclesOfWave = 0;
    __uint128_t SumOfSquares = 0;
  };
  LineTally &lineOf(uint32_t Row, llvm::ArrayRef<InstInfo> Rows);

  Capture &TheCapture;
  std::map<LineKey, LineTally> Lines;
  /// An element is null until its row first has cycles.
  std::vector<LineTally *> LineOfRow;
  std::array<uint64_t, Simds> Waves = {};
  std::array<std::vector<Exposure>, Simds> Exposures;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_VARIANCETRACKER_H

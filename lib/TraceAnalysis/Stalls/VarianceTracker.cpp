//===- VarianceTracker.cpp - How cycles vary among waves ------------------===//

#include "TraceAnalysis/Stalls/VarianceTracker.h"

using namespace llvm;
using namespace sqtt;

VarianceTracker::LineTally &VarianceTracker::lineOf(uint32_t Row,
                                                    ArrayRef<InstInfo> Rows) {
  LineOfRow.resize(Rows.size());
  if (!LineOfRow[Row]) {
    // Row is the first of an instruction's two, and only one may be described.
    const StaticInstruction *Inst =
        Rows[Row].Inst ? Rows[Row].Inst : Rows[Row + 1].Inst;
    SourceFrame Line =
        Inst ? chargedLine(TheCapture, Inst->Where) : SourceFrame();
    LineOfRow[Row] = &Lines[{Line.File, Line.Line}];
  }
  return *LineOfRow[Row];
}

void VarianceTracker::addWave(unsigned Simd, ArrayRef<uint32_t> RowsWithCycles,
                              ArrayRef<uint64_t> CyclesByRow,
                              ArrayRef<InstInfo> Rows) {
  ++Waves[Simd];
  for (uint32_t Row : RowsWithCycles)
    lineOf(Row, Rows).CyclesOfWave += CyclesByRow[Row];
  for (uint32_t Row : RowsWithCycles) {
    __uint128_t AtLine = std::exchange(LineOfRow[Row]->CyclesOfWave, 0);
    LineOfRow[Row]->SumOfSquares += AtLine * AtLine;
  }
}

Exposure *VarianceTracker::exposuresOf(unsigned Simd, size_t RowCount) {
  Exposures[Simd].resize(RowCount);
  return Exposures[Simd].data();
}

void VarianceTracker::merge(DispatchProfile &Result, unsigned Engine,
                            ArrayRef<InstInfo> Rows,
                            ArrayRef<SimdTimeline> Timelines,
                            std::vector<Exposure> &Sums) const {
  for (const auto &[Key, Tally] : Lines)
    Result.LineSquares[Key] += Tally.SumOfSquares;
  Sums.resize(Rows.size());
  for (unsigned Simd : seq(Simds)) {
    SimdSample Sample{Waves[Simd], Timelines[Simd].Totals.EmptyCycles, {}};
    for (auto [Info, Exposed, Sum] : zip(Rows, Exposures[Simd], Sums)) {
      Sum += Exposed;
      if (Exposed.cycles())
        Sample.Rows.push_back(
            {Info.Inst,
             categoryName(Info.TokenCategory,
                          Info.Inst ? Info.Inst->Class : InstClass::Unknown),
             Exposed.Busy, Exposed.Waiting});
    }
    if (Sample.Waves)
      Result.SimdSamples[{Engine, Simd}] = std::move(Sample);
  }
}

//===- Dump.h - A capture, layer by layer -----------------------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_DUMP_DUMP_H
#define SQTT_LIB_EXPORT_DUMP_DUMP_H

#include "sqtt/TraceAnalysis/DispatchInfo.h"

namespace sqtt {

/// Writes the tokens of every engine. The text of one engine assembles to
/// exactly the bytes of its trace. It is an error if an engine has no trace.
llvm::Error dumpTokens(llvm::raw_ostream &OS, Capture &TheCapture, bool AsJson);

struct DumpOptions {
  DecodeOptions Waves;
  bool ShowWaves = false, ShowInstructions = false, ShowStates = false;
  /// Shows the anomalies, and all the records that are not part of a wave.
  bool ShowOthers = false;
  /// Unless this is empty, only the waves with these numbers in each engine are
  /// shown, from the first of a pair to the second.
  std::vector<std::pair<uint64_t, uint64_t>> WaveNumbers;
  /// Only what happens in this range of cycles is shown. It excludes To.
  int64_t From = INT64_MIN, To = INT64_MAX;
  bool AsJson = false;

  bool hasWave(uint64_t Number) const {
    return WaveNumbers.empty() || llvm::any_of(WaveNumbers, [&](auto Range) {
             return Range.first <= Number && Number <= Range.second;
           });
  }
  bool hasTime(int64_t Time) const { return From <= Time && Time < To; }
  /// Whether any part of the span is in the range.
  bool overlaps(int64_t Begin, int64_t End) const {
    return hasTime(Begin) || (Begin < From && End > From);
  }
};

/// Writes the selected records, and returns what was decoded and the number of
/// waves shown. A wave is stitched only if its instructions are shown.
std::pair<DispatchInfo, uint64_t>
dumpRecords(llvm::raw_ostream &OS, Capture &TheCapture, DumpOptions Options);

/// Writes every marker. Here `Options.WaveNumbers` counts all the waves of an
/// engine, not only those traced in detail. Returns as dumpRecords() does.
std::pair<DispatchInfo, uint64_t>
dumpMarkers(llvm::raw_ostream &OS, Capture &TheCapture, DumpOptions Options);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_DUMP_DUMP_H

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
  /// Shows only the wave with this number in each engine.
  std::optional<uint64_t> Wave;
  bool AsJson = false;
};

/// Writes the selected records, and returns what was decoded and the number of
/// waves shown. A wave is stitched only if its instructions are shown.
std::pair<DispatchInfo, uint64_t>
dumpRecords(llvm::raw_ostream &OS, Capture &TheCapture, DumpOptions Options);

/// Writes every marker. Here `Options.Wave` counts all the waves of an engine,
/// not only those traced in detail. Returns as dumpRecords() does.
std::pair<DispatchInfo, uint64_t>
dumpMarkers(llvm::raw_ostream &OS, Capture &TheCapture, DumpOptions Options);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_DUMP_DUMP_H

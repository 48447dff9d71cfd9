//===- TableReaders.h - How each trace table is declared --------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_TABLE_TABLEREADERS_H
#define SQTT_LIB_TRACEANALYSIS_TABLE_TABLEREADERS_H

#include "sqtt/TraceAnalysis/DispatchSelection.h"
#include "sqtt/TraceAnalysis/TraceTables.h"

namespace sqtt {

/// Returns a record that has the five columns that identify a wave, and then
/// \p Columns. \p WaveMeaning says how the table numbers waves.
std::shared_ptr<const FieldSchema>
schemaWithWaveKey(FieldSchema Record, llvm::StringRef WaveMeaning,
                  llvm::ArrayRef<FieldSchema> Columns);

constexpr llvm::StringLiteral TracedWaveMeaning =
    "The wave's number among the traced waves of its engine.";

/// Returns the options with which \p Selection is decoded in order.
inline DecodeOptions sequentialOptions(const DispatchSelection &Selection) {
  DecodeOptions Options = Selection.Decode;
  Options.IsSequential = true;
  return Options;
}

const TraceTable &waveTable();
const TraceTable &instructionTable();
const TraceTable &markerTable();

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_TABLE_TABLEREADERS_H

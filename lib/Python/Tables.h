//===- Tables.h - A capture's waves, instructions and markers ---*- C++ -*-===//

#ifndef SQTT_LIB_PYTHON_TABLES_H
#define SQTT_LIB_PYTHON_TABLES_H

#include "Python/Rows.h"
#include "sqtt/TraceAnalysis/DispatchSelection.h"

namespace sqtt::python {

/// Takes batches of rows, on the thread that decodes.
struct RowSink {
  /// A batch ends with the wave or marker that brings it to this size.
  size_t BatchRows = SIZE_MAX;
  std::function<void(std::shared_ptr<Rows>)> Take;
  /// Of each dispatch, once it is read.
  std::function<void(const DispatchInfo &)> Finish;
};

struct TraceTable {
  Schema Fields;
  /// The last batch may be empty, so there is always one.
  void (*Read)(const DispatchSelection &, const RowSink &) = nullptr;
};

/// The columns that say which wave a row is of, and then \p More.
Schema afterWaveKey(const Schema &More);

const TraceTable &waveTable();
const TraceTable &instructionTable();
const TraceTable &markerTable();

} // namespace sqtt::python

#endif // SQTT_LIB_PYTHON_TABLES_H

//===- TraceTables.h - Waves, instructions and markers as rows --*- C++ -*-===//
//
// A view sums a trace up. These tables have a row for each thing in it instead,
// so they can be very long, and are handed over in batches.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_TRACEANALYSIS_TRACETABLES_H
#define SQTT_TRACEANALYSIS_TRACETABLES_H

#include "sqtt/Table/Table.h"
#include <functional>
#include <mutex>

namespace sqtt {

struct DispatchInfo;
class DispatchSelection;

/// A flat table whose columns may be computed when they are first asked for.
/// Any thread may ask, and a column then lives as long as the rows do.
class Rows {
public:
  explicit Rows(Table Complete)
      : Columns(std::move(Complete)), IsFilled(schema().Children.size(), true) {
  }
  virtual ~Rows() = default;

  const FieldSchema &schema() const { return Columns.schema(); }
  size_t size() const { return Columns.size(); }
  const Column &column(size_t Index);
  /// Computes all columns.
  const Table &table();

protected:
  /// Leaves the columns to fill(), and the number of rows to setSize().
  explicit Rows(std::shared_ptr<const FieldSchema> Schema)
      : Columns(std::move(Schema)), IsFilled(schema().Children.size(), false) {}
  void setSize(size_t Count) { Columns.rows().setSize(Count); }

private:
  virtual void fill(size_t /*Index*/, Column & /*Out*/) {}

  Table Columns;
  llvm::BitVector IsFilled;
  std::mutex Lock;
};

/// Takes the rows of a TraceTable, on the thread that reads it.
struct RowSink {
  /// A batch ends with the wave or marker that brings it to this size.
  size_t BatchRows = SIZE_MAX;
  /// The last batch may be empty, so there is always one.
  std::function<void(std::shared_ptr<Rows>)> OnBatch;
  /// Takes what is known of each dispatch, once it has been read.
  std::function<void(const DispatchInfo &)> OnDispatch;
};

struct TraceTable {
  /// A named record of scalars. Its Name is that of the table.
  std::shared_ptr<const FieldSchema> Schema;
  /// Decodes the dispatches and their engines in order, on this thread.
  void (*Read)(const DispatchSelection &, const RowSink &) = nullptr;
};

/// The tables `waves`, `instructions` and `markers`.
llvm::ArrayRef<TraceTable> traceTables();

} // namespace sqtt

#endif // SQTT_TRACEANALYSIS_TRACETABLES_H

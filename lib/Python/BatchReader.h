//===- BatchReader.h - Read a trace table on a thread -----------*- C++ -*-===//

#ifndef SQTT_LIB_PYTHON_BATCHREADER_H
#define SQTT_LIB_PYTHON_BATCHREADER_H

#include "sqtt/TraceAnalysis/DispatchSelection.h"
#include "sqtt/TraceAnalysis/TraceTables.h"
#include <condition_variable>
#include <thread>
#include <unistd.h>

namespace sqtt::python {

/// Decodes on a thread of its own. The thread starts at the first call of
/// next(), stays one batch ahead, and stops when the reader is destroyed.
class BatchReader {
public:
  static std::shared_ptr<BatchReader>
  create(DispatchSelection Selection, const TraceTable &Kind, size_t BatchRows);

  /// Returns the next batch, or null at the end. While it waits it calls
  /// \p Poll, which may throw. It also throws if decoding ran out of memory.
  std::shared_ptr<Rows> next(llvm::function_ref<void()> Poll);
  /// Returns the warnings of the dispatches that ended since the last call.
  std::vector<std::string> takeWarnings();

private:
  BatchReader(DispatchSelection Selection, const TraceTable &Kind,
              size_t BatchRows);
  ~BatchReader();
  void decode();

  DispatchSelection Selection;
  const TraceTable &Kind;
  const size_t BatchRows;
  const std::shared_ptr<std::atomic<bool>> Stop =
      std::make_shared<std::atomic<bool>>(false);
  std::mutex Lock;
  std::condition_variable Changed;
  std::shared_ptr<Rows> ReadyBatch;
  std::vector<std::string> Warnings;
  std::exception_ptr Failure;
  bool IsDone = false;
  std::thread Worker;
  /// A forked child lacks the thread, and so can neither read on nor join it.
  const pid_t Process = getpid();
};

} // namespace sqtt::python

#endif // SQTT_LIB_PYTHON_BATCHREADER_H

//===- Reader.h - Decode on a thread, and hand over batches -----*- C++ -*-===//

#ifndef SQTT_LIB_PYTHON_READER_H
#define SQTT_LIB_PYTHON_READER_H

#include "Python/Tables.h"
#include <condition_variable>
#include <mutex>
#include <thread>
#include <unistd.h>

namespace sqtt::python {

/// It starts at the first call of next(), stays one batch ahead, and stops
/// when it is destroyed.
class Reader {
public:
  static std::shared_ptr<Reader>
  create(DispatchSelection Chosen, const TraceTable &Table, size_t BatchRows);

  /// Null at the end. While it waits it calls \p Poll, which may throw. It
  /// throws what decoding threw, which is only for want of memory.
  std::shared_ptr<Rows> next(llvm::function_ref<void()> Poll);
  /// What was lost or is doubtful, in the dispatches that ended since the last
  /// call.
  std::vector<std::string> takeWarnings();

  const TraceTable &Table;

private:
  Reader(DispatchSelection Given, const TraceTable &Table, size_t BatchRows);
  ~Reader();
  void run();

  DispatchSelection Chosen;
  const size_t BatchRows;
  const std::shared_ptr<std::atomic<bool>> Stop =
      std::make_shared<std::atomic<bool>>(false);
  std::mutex Lock;
  std::condition_variable Changed;
  std::shared_ptr<Rows> Ready;
  std::vector<std::string> Warnings;
  std::exception_ptr Failure;
  bool IsDone = false;
  std::thread Worker;
  /// A forked child has neither the thread nor its share of the lock.
  const pid_t Process = getpid();
};

} // namespace sqtt::python

#endif // SQTT_LIB_PYTHON_READER_H

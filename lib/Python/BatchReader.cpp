//===- BatchReader.cpp - Read a trace table on a thread -------------------===//

#include "Python/BatchReader.h"
#include "Python/NativeWork.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::python;

BatchReader::BatchReader(DispatchSelection Selection, const TraceTable &Kind,
                         size_t BatchRows)
    : Selection(std::move(Selection)), Kind(Kind), BatchRows(BatchRows) {
  this->Selection.Options.Stop = Stop;
}

std::shared_ptr<BatchReader> BatchReader::create(DispatchSelection Selection,
                                                 const TraceTable &Kind,
                                                 size_t BatchRows) {
  return {new BatchReader(std::move(Selection), Kind, BatchRows),
          [](BatchReader *Reader) {
            if (Reader->Process == getpid())
              delete Reader;
          }};
}

BatchReader::~BatchReader() {
  {
    std::scoped_lock Guard(Lock);
    *Stop = true;
  }
  Changed.notify_all();
  if (Worker.joinable())
    Worker.join();
}

void BatchReader::decode() {
  std::optional<NativeWork> Working(std::in_place);
  auto OnBatch = [&](std::shared_ptr<Rows> Batch) {
    // The wait lasts as long as the program leaves its iterator unfinished.
    Working.reset();
    {
      std::unique_lock Guard(Lock);
      Changed.wait(Guard, [&] { return !ReadyBatch || *Stop; });
      ReadyBatch = std::move(Batch);
    }
    Changed.notify_all();
    Working.emplace();
  };
  auto OnDispatch = [&](const DispatchInfo &Info) {
    std::scoped_lock Guard(Lock);
    for (const Diagnostic &Diag : Info.Diagnostics)
      if (Diag.Severity == Diagnostic::Warning)
        Warnings.push_back("dispatch " + std::to_string(Info.Number) + " of " +
                           Info.Process + ": " + warningText(Diag));
  };
  std::exception_ptr Thrown;
  try {
    Kind.Read(Selection, {BatchRows, OnBatch, OnDispatch});
  } catch (...) {
    Thrown = std::current_exception();
  }
  Working.reset();
  std::scoped_lock Guard(Lock);
  Failure = Thrown;
  IsDone = true;
  Changed.notify_all();
}

std::shared_ptr<Rows> BatchReader::next(function_ref<void()> Poll) {
  if (Process != getpid())
    throw std::runtime_error(
        "this reading began before a fork; begin it again");
  std::unique_lock Guard(Lock);
  if (!Worker.joinable())
    Worker = std::thread(&BatchReader::decode, this);
  while (!Changed.wait_until(Guard, nextPoll(),
                             [&] { return ReadyBatch || IsDone; })) {
    Guard.unlock();
    Poll();
    Guard.lock();
  }
  if (Failure)
    std::rethrow_exception(Failure);
  Changed.notify_all();
  return std::move(ReadyBatch);
}

std::vector<std::string> BatchReader::takeWarnings() {
  std::scoped_lock Guard(Lock);
  return std::exchange(Warnings, {});
}

//===- Reader.cpp - Decode on a thread, and hand over batches -------------===//

#include "Python/Reader.h"
#include "Python/NativeWork.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::python;

Reader::Reader(DispatchSelection Given, const TraceTable &Table,
               size_t BatchRows)
    : Table(Table), Chosen(std::move(Given)), BatchRows(BatchRows) {
  Chosen.Options.Stop = Stop;
  Chosen.Decode.IsSequential = true;
}

std::shared_ptr<Reader> Reader::create(DispatchSelection Chosen,
                                       const TraceTable &Table,
                                       size_t BatchRows) {
  return {new Reader(std::move(Chosen), Table, BatchRows), [](Reader *Own) {
            if (Own->Process == getpid())
              delete Own;
          }};
}

Reader::~Reader() {
  {
    std::scoped_lock Guard(Lock);
    *Stop = true;
  }
  Changed.notify_all();
  if (Worker.joinable())
    Worker.join();
}

void Reader::run() {
  std::optional<NativeWork> Working(std::in_place);
  auto Take = [&](std::shared_ptr<Rows> Batch) {
    // The wait lasts as long as the program leaves its iterator unfinished.
    Working.reset();
    std::unique_lock Guard(Lock);
    Changed.wait(Guard, [&] { return !Ready || *Stop; });
    Ready = std::move(Batch);
    Changed.notify_all();
    Guard.unlock();
    Working.emplace();
  };
  auto Finish = [&](const DispatchInfo &Info) {
    std::scoped_lock Guard(Lock);
    for (const Diagnostic &Own : Info.Diagnostics)
      if (Own.Severity == Diagnostic::Warning)
        Warnings.push_back("dispatch " + std::to_string(Info.Number) + " of " +
                           Info.Process + ": " + Own.Message +
                           (Own.Advice.empty() ? "" : ". " + Own.Advice));
  };
  std::exception_ptr Thrown;
  try {
    Table.Read(Chosen, {BatchRows, Take, Finish});
  } catch (...) {
    Thrown = std::current_exception();
  }
  Working.reset();
  std::scoped_lock Guard(Lock);
  Failure = Thrown;
  IsDone = true;
  Changed.notify_all();
}

std::shared_ptr<Rows> Reader::next(function_ref<void()> Poll) {
  if (Process != getpid())
    throw std::runtime_error(
        "this reading began before a fork; begin it again");
  std::unique_lock Guard(Lock);
  if (!Worker.joinable())
    Worker = std::thread(&Reader::run, this);
  // A wait on the steady clock would need glibc 2.30.
  using Clock = std::chrono::system_clock;
  while (!Changed.wait_until(Guard,
                             Clock::now() + std::chrono::milliseconds(20),
                             [&] { return Ready || IsDone; })) {
    Guard.unlock();
    Poll();
    Guard.lock();
  }
  if (Failure)
    std::rethrow_exception(Failure);
  Changed.notify_all();
  return std::move(Ready);
}

std::vector<std::string> Reader::takeWarnings() {
  std::scoped_lock Guard(Lock);
  return std::exchange(Warnings, {});
}

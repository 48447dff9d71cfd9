//===- ProgressLine.h - Show that long work goes on -------------*- C++ -*-===//

#ifndef SQTT_LIB_SUPPORT_PROGRESSLINE_H
#define SQTT_LIB_SUPPORT_PROGRESSLINE_H

#include "llvm/Support/raw_ostream.h"
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace sqtt {

/// A line such as `sqtt: decoding, 42%, 3 s` on standard error, if that is a
/// terminal. It appears when the program has printed nothing for a second, and
/// a thread keeps it current, so the seconds count on through work that cannot
/// be measured. It is erased before each write to errs() or outs(), on a signal
/// that ends the process, and at the end. A process may have one at a time.
class ProgressLine {
public:
  /// Nothing is shown before the first stage begins.
  explicit ProgressLine(llvm::StringRef Program);
  ~ProgressLine();

  /// Begins a stage that is \p Portion of the work that is left, so the share
  /// of all stages together never goes backwards.
  void beginStage(llvm::StringRef Activity, double Portion = 1);
  /// Takes the share of the stage that is done, from any thread.
  void advance(double Done);
  /// Leaves the terminal to another program. The next stage begins new work.
  void endWork();

  /// Keeps the process's line, if it has one, out of the way of \p OS for as
  /// long as the result lives. Whoever reads a pipe may print at any time, so
  /// the first write to a piped standard output ends the line for good.
  static std::unique_ptr<llvm::raw_ostream> makeWayFor(llvm::raw_fd_ostream &OS,
                                                       bool IsStandardOutput);

private:
  using Clock = std::chrono::steady_clock;
  class WriteWatcher;

  void keepCurrent();
  void draw();
  void erase();
  void makeWay(bool ForGood);

  std::string Program;
  std::mutex Lock;
  std::condition_variable Ended;
  /// It is empty while there is no work.
  std::string Activity;
  /// These are shares of all the work.
  double Share = 0, StageBegin = 0, StageLength = 0;
  Clock::time_point WorkBegin, LastOutput;
  bool IsShown = false, HasEnded = false;
  std::unique_ptr<llvm::raw_ostream> ErrorWatcher, OutputWatcher;
  std::thread Painter;
};

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_PROGRESSLINE_H

//===- ProgressLine.cpp - Show that long work goes on ---------------------===//
//
// The line is drawn to the right of the cursor, which is then put back. So
// erasing it takes nothing away from output that has not ended its own line.
//
//===----------------------------------------------------------------------===//

#include "Support/ProgressLine.h"
#include "Support/SignalCleanup.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include <optional>
#include <poll.h>
#include <unistd.h>

using namespace llvm;
using namespace sqtt;

constexpr std::chrono::milliseconds QuietTime(1000), RedrawTime(100);

constexpr StringLiteral EraseToRight = "\x1B[K";
constexpr StringLiteral SaveCursorAndStopWrapping = "\0337\x1B[?7l";
constexpr StringLiteral WrapAndRestoreCursor = "\x1B[?7h\0338";

static ProgressLine *LineOfProcess = nullptr;

/// Does not wait for a terminal that was stopped, as with Ctrl-S, since that
/// would hold up a signal.
static bool writeIfReady(StringRef Text) {
  pollfd Terminal{STDERR_FILENO, POLLOUT, 0};
  return ::poll(&Terminal, 1, 0) > 0 &&
         ::write(STDERR_FILENO, Text.data(), Text.size()) > 0;
}

static bool isInBackground() {
  pid_t Foreground = ::tcgetpgrp(STDERR_FILENO);
  return Foreground > 0 && Foreground != ::getpgrp();
}

/// Hears of each write to a stream. A stream flushes the one that it is tied to
/// before it writes, and this one always has a byte to flush.
class ProgressLine::WriteWatcher final : public raw_ostream {
public:
  WriteWatcher(ProgressLine &Line, raw_fd_ostream &Watched, bool EndsLine)
      : Line(&Line), Watched(Watched), EndsLine(EndsLine) {
    SetBuffer(Buffer, sizeof Buffer);
    *this << '.';
    Watched.tie(this);
  }
  ~WriteWatcher() override {
    Watched.tie(nullptr);
    Line = nullptr;
    flush();
  }

private:
  void write_impl(const char *, size_t) override {
    if (!Line)
      return;
    Line->makeWay(EndsLine);
    *this << '.';
  }
  uint64_t current_pos() const override { return 0; }

  ProgressLine *Line;
  raw_fd_ostream &Watched;
  bool EndsLine;
  char Buffer[8] = {};
};

std::unique_ptr<raw_ostream> ProgressLine::makeWayFor(raw_fd_ostream &OS,
                                                      bool IsStandardOutput) {
  if (!LineOfProcess)
    return nullptr;
  sys::fs::file_status Status;
  bool IsPiped = IsStandardOutput && !sys::fs::status(STDOUT_FILENO, Status) &&
                 (Status.type() == sys::fs::file_type::fifo_file ||
                  Status.type() == sys::fs::file_type::socket_file);
  if (!IsPiped && !OS.is_displayed())
    return nullptr;
  return std::make_unique<WriteWatcher>(*LineOfProcess, OS, IsPiped);
}

ProgressLine::ProgressLine(StringRef Program) : Program(Program) {
  if (!sys::Process::StandardErrIsDisplayed() ||
      sys::Process::GetEnv("TERM") == "dumb")
    return;
  LineOfProcess = this;
  ErrorWatcher = makeWayFor(errs(), /*IsStandardOutput=*/false);
  OutputWatcher = makeWayFor(outs(), /*IsStandardOutput=*/true);
  // The thread inherits the blocked signals, so they go to those that work.
  DeferredSignals Deferred;
  Painter = std::thread([this] { keepCurrent(); });
}

ProgressLine::~ProgressLine() {
  if (!Painter.joinable())
    return;
  makeWay(/*ForGood=*/true);
  Painter.join();
  LineOfProcess = nullptr;
}

void ProgressLine::beginStage(StringRef NewActivity, double Portion) {
  std::scoped_lock Guard(Lock);
  if (Activity.empty())
    WorkBegin = LastOutput = Clock::now();
  Activity = NewActivity;
  StageBegin = Share;
  StageLength = (1 - Share) * Portion;
}

void ProgressLine::advance(double Done) {
  std::scoped_lock Guard(Lock);
  Share = std::max(Share, StageBegin + StageLength * std::min(Done, 1.0));
}

void ProgressLine::endWork() {
  std::scoped_lock Guard(Lock);
  erase();
  Activity.clear();
  Share = StageBegin = StageLength = 0;
}

void ProgressLine::makeWay(bool ForGood) {
  std::scoped_lock Guard(Lock);
  erase();
  LastOutput = Clock::now();
  if (ForGood) {
    HasEnded = true;
    Ended.notify_one();
  }
}

void ProgressLine::erase() {
  if (std::exchange(IsShown, false))
    std::ignore =
        ::write(STDERR_FILENO, EraseToRight.data(), EraseToRight.size());
}

void ProgressLine::draw() {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << SaveCursorAndStopWrapping << Program << ": " << Activity << ", ";
  // Work that is measured may be followed by some that is not.
  if (Share > 0)
    OS << std::min(int(100 * Share), 99) << "%, ";
  OS << (Clock::now() - WorkBegin) / std::chrono::seconds(1) << " s"
     << EraseToRight << WrapAndRestoreCursor;
  DeferredSignals Deferred;
  IsShown |= writeIfReady(Text);
}

void ProgressLine::keepCurrent() {
  std::optional<SignalCleanup> Cleanup;
  std::unique_lock Guard(Lock);
  while (!Ended.wait_for(Guard, RedrawTime, [&] { return HasEnded; })) {
    if (Activity.empty() || Clock::now() - LastOutput < QuietTime ||
        isInBackground())
      continue;
    if (!Cleanup)
      Cleanup.emplace([](int) {
        if (!isInBackground())
          writeIfReady(EraseToRight);
      });
    draw();
  }
}

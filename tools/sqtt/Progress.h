//===- Progress.h - Show on a terminal how far long work is -----*- C++ -*-===//

#ifndef SQTT_TOOLS_SQTT_PROGRESS_H
#define SQTT_TOOLS_SQTT_PROGRESS_H

#include <chrono>
#include <cstdint>
#include <mutex>

namespace sqtt {

/// The width of the terminal on that descriptor; 0 if there is none.
unsigned terminalColumns(int FileDescriptor);

/// One line on standard error, which appears only after a while and is then
/// erased.
class Progress {
public:
  ~Progress() { erase(); }

  /// Begins the part \p Index of \p Count, which has \p Bytes of work.
  void begin(size_t Index, size_t Count, uint64_t Bytes);
  /// May be called from any thread.
  void advance(uint64_t Bytes);

private:
  using Clock = std::chrono::steady_clock;
  void erase();

  std::mutex Lock;
  size_t Part = 0, Parts = 1;
  uint64_t Done = 0, Total = 0;
  Clock::time_point NextUpdate = Clock::now() + std::chrono::milliseconds(300);
  bool IsShown = false;
};

} // namespace sqtt

#endif // SQTT_TOOLS_SQTT_PROGRESS_H

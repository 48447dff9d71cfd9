//===- Progress.cpp - Show on a terminal how far long work is -------------===//

#include "Progress.h"
#include "llvm/Support/FormatVariadic.h"
#include <sys/ioctl.h>

using namespace llvm;
using namespace sqtt;

// LLVM's own function only reads $COLUMNS, which shells do not export.
unsigned sqtt::terminalColumns(int FileDescriptor) {
  winsize Size{};
  return ioctl(FileDescriptor, TIOCGWINSZ, &Size) == 0 ? Size.ws_col : 0;
}

void Progress::begin(size_t Index, size_t Count, uint64_t Bytes) {
  Part = Index;
  Parts = Count;
  Done = 0;
  Total = Bytes;
}

void Progress::erase() {
  if (std::exchange(IsShown, false))
    errs() << "\r\x1B[K";
}

void Progress::advance(uint64_t Bytes) {
  std::scoped_lock Guard(Lock);
  Done += Bytes;
  // What follows a part may be a warning.
  if (Done >= Total)
    erase();
  if ((Done >= Total && Part + 1 == Parts) || Clock::now() < NextUpdate ||
      !errs().is_displayed())
    return;
  NextUpdate = Clock::now() + std::chrono::milliseconds(100);
  IsShown = true;
  errs() << formatv("\rDecoding: {0:P0}",
                    (double(Part) + double(Done) / double(Total)) /
                        double(Parts));
}

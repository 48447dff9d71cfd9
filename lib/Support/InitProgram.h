//===- InitProgram.h - The first line of a program's main -------*- C++ -*-===//

#ifndef SQTT_LIB_SUPPORT_INITPROGRAM_H
#define SQTT_LIB_SUPPORT_INITPROGRAM_H

#include "Support/SignalCleanup.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/InitLLVM.h"
#include <optional>

namespace sqtt {

/// Does what llvm::InitLLVM does, but leaves the ending signals ignored that
/// were, as under nohup. On such a signal, LLVM's handler would remove the
/// unfinished output and let the program run on without it.
class InitProgram {
public:
  InitProgram(int &Argc, char **&Argv) {
    llvm::SmallVector<int> Ignored;
    for (int Signal : EndingSignals)
      if (struct sigaction Action = {};
          sigaction(Signal, nullptr, &Action) == 0 &&
          Action.sa_handler == SIG_IGN)
        Ignored.push_back(Signal);
    Process.emplace(Argc, Argv);
    for (int Signal : Ignored)
      std::signal(Signal, SIG_IGN);
  }

private:
  std::optional<llvm::InitLLVM> Process;
};

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_INITPROGRAM_H

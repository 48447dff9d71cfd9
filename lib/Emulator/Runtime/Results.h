//===- Results.h - The files that a run leaves ------------------*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_RUNTIME_RESULTS_H
#define SQTT_LIB_EMULATOR_RUNTIME_RESULTS_H

#include "Emulator/Runtime/Launch.h"
#include "Support/Files/OverwriteGuard.h"
#include "llvm/Support/JSON.h"

namespace sqtt::emulator {

/// Prints one line of `waves.jsonl`.
void printWave(llvm::raw_ostream &OS, const Wave &W);

/// Fills \p Folder as rocprofv3 would, and adds the buffers and \p Waves. It
/// replaces the files of an earlier run, but no others, and none that \p Guard
/// knows as an input.
llvm::Error writeResults(llvm::StringRef Folder, KernelLaunch &Launch,
                         llvm::StringRef Object, llvm::ArrayRef<uint8_t> Trace,
                         llvm::StringRef Waves, const OverwriteGuard &Guard);

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_RUNTIME_RESULTS_H

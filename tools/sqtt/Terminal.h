//===- Terminal.h - The frontend of the sqtt program ------------*- C++ -*-===//

#ifndef SQTT_TOOLS_SQTT_TERMINAL_H
#define SQTT_TOOLS_SQTT_TERMINAL_H

#include "sqtt/Command/Command.h"
#include <chrono>
#include <mutex>

namespace sqtt {

/// Writes results to standard output, and all else to standard error.
class Terminal final : public Frontend {
public:
  Terminal();
  ~Terminal() override { eraseProgress(); }

  /// The flags that choose the format of a result.
  static llvm::ArrayRef<Parameter> formatParameters();
  llvm::Error chooseFormat(const Arguments &Flags);

  llvm::Error
  show(Table Result,
       llvm::function_ref<void(TextWriter &, Cell)> PrintText) override;
  void diagnose(llvm::ArrayRef<Diagnostic> Diagnostics) override;
  void listSources(llvm::ArrayRef<std::string> Paths) override;
  /// Shows a line that appears only after a while, and is then erased.
  void onProgress(double Done) override;
  void eraseProgress();

private:
  using Clock = std::chrono::steady_clock;

  llvm::Error showCsv(const Table &Result, llvm::StringRef Path);

  bool WantsJson = false;
  std::optional<std::string> CsvTable;
  std::mutex ProgressLock;
  Clock::time_point NextProgress =
      Clock::now() + std::chrono::milliseconds(300);
  bool ShowsProgress = false;
};

} // namespace sqtt

#endif // SQTT_TOOLS_SQTT_TERMINAL_H

//===- Terminal.h - The frontend of the sqtt program ------------*- C++ -*-===//

#ifndef SQTT_TOOLS_SQTT_TERMINAL_H
#define SQTT_TOOLS_SQTT_TERMINAL_H

#include "Support/ProgressLine.h"
#include "sqtt/Command/Command.h"

namespace sqtt {

/// Writes results to standard output, and all else to standard error.
class Terminal final : public Frontend {
public:
  Terminal();

  /// The flags that choose the format of a result.
  static llvm::ArrayRef<Parameter> formatParameters();
  llvm::Error chooseFormat(const Arguments &Flags);

  llvm::Error
  show(Table Result,
       llvm::function_ref<void(TextWriter &, Cell)> PrintText) override;
  void diagnose(llvm::ArrayRef<Diagnostic> Diagnostics) override;
  void listSources(llvm::ArrayRef<std::string> Paths) override;
  void onSelection(const DispatchSelection &Selection) override;
  void onStage(llvm::StringRef Activity, double Portion) override {
    Progress.beginStage(Activity, Portion);
  }
  void onHandOver() override { Progress.endWork(); }
  void onProgress(double Done) override { Progress.advance(Done); }

private:
  llvm::Error showCsv(const Table &Result, llvm::StringRef Path);

  bool WantsJson = false;
  std::optional<std::string> CsvTable;
  ProgressLine Progress{"sqtt"};
};

} // namespace sqtt

#endif // SQTT_TOOLS_SQTT_TERMINAL_H

//===- Terminal.h - The frontend of the sqtt program ------------*- C++ -*-===//

#ifndef SQTT_TOOLS_SQTT_TERMINAL_H
#define SQTT_TOOLS_SQTT_TERMINAL_H

#include "Failure.h"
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
  /// Ends the command, whose outcome is \p Err. This reports the error, writes
  /// the JSON document if one is wanted, and returns the exit status.
  int finish(llvm::Error Err);

  llvm::Error
  show(Table Result,
       llvm::function_ref<void(TextWriter &, Cell)> PrintText) override;
  void diagnose(llvm::ArrayRef<Diagnostic> Diagnostics) override;
  void listSources(llvm::ArrayRef<std::string> Paths) override;
  void onSelection(const DispatchSelection &Selection) override;
  void onStage(llvm::StringRef Activity, double Portion) override {
    Progress.beginStage(Activity, Portion);
  }
  void onOwnDocument() override { WantsJson = false; }
  void onHandOver() override { Progress.endWork(); }
  void onProgress(double Done) override { Progress.advance(Done); }

  /// Whether finish() is to write a JSON document.
  bool WantsJson = false;

private:
  llvm::Error showCsv(const Table &Result, llvm::StringRef Path);
  void report(llvm::Error Err);
  llvm::Error writeDocument();

  /// A result in JSON waits for the command's end, so that an error can join
  /// it.
  std::optional<Table> HeldResult;
  Failure Failed;
  std::optional<std::string> CsvTable;
  ProgressLine Progress{"sqtt"};
};

} // namespace sqtt

#endif // SQTT_TOOLS_SQTT_TERMINAL_H

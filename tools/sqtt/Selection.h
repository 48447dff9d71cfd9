//===- Selection.h - From the command line to open captures -----*- C++ -*-===//

#ifndef SQTT_TOOLS_SQTT_SELECTION_H
#define SQTT_TOOLS_SQTT_SELECTION_H

#include "Support/OverwriteGuard.h"
#include "TraceAnalysis/Core/DispatchSelection.h"
#include "TraceAnalysis/Core/Slice.h"

namespace sqtt {

CaptureSelector namesFromFlags();

/// The dispatches that the flags name.
class Selection : public DispatchSelection {
public:
  static llvm::Expected<Selection> from(const CaptureSelector &Names);
  static llvm::Expected<Selection> fromFlags() {
    return from(namesFromFlags());
  }

  /// Opens each dispatch in turn. \p Passes is how often \p Visit reads the
  /// traces; with 0, no progress is shown.
  llvm::Error forEach(unsigned Passes,
                      llvm::function_ref<llvm::Error(Capture &)> Visit);
  /// For commands whose output holds a single dispatch.
  llvm::Error requireOne() const { return requireAtMost(1); }
  llvm::Error requireAtMost(size_t Count) const;
  size_t size() const { return Dispatches.size(); }

  /// Writes a report to standard output. If the capture has no wave, this fails
  /// afterwards, since the report says why.
  llvm::Error print(llvm::function_ref<void(llvm::raw_ostream &)> Write) const;
  /// For commands that write files: fails at once if the capture has no wave,
  /// and prints why.
  llvm::Error checkNotEmpty();
  /// Fails if writing \p Output would cost the user a file.
  llvm::Error checkOutput(llvm::StringRef Output,
                          llvm::ArrayRef<FileKind> Replaceable = {}) const;
  /// Knows every file that the dispatches are read from.
  OverwriteGuard guardInputs() const;

  Slice Part;
};

/// The columns that text may take.
unsigned textWidth();
/// The most rows of a ranking.
size_t topRows();

/// For commands whose output has no room for them.
void printDiagnosticsToStderr(const DispatchInfo &Info);

} // namespace sqtt

#endif // SQTT_TOOLS_SQTT_SELECTION_H

//===- Failure.h - An error, as a JSON document has it ----------*- C++ -*-===//

#ifndef SQTT_TOOLS_SQTT_FAILURE_H
#define SQTT_TOOLS_SQTT_FAILURE_H

#include "sqtt/TraceAnalysis/CommonFields.h"

namespace sqtt {

/// Why a command failed.
struct Failure {
  std::string Message;
  int ExitStatus = 1;
  /// The warnings and notes that the command gave on its way.
  std::vector<Diagnostic> Diagnostics;
};

/// The document of a command that failed, which has `schema_version` and
/// `error`.
Fields<Failure> failureFields();

} // namespace sqtt

#endif // SQTT_TOOLS_SQTT_FAILURE_H

//===- Messages.h - Diagnostics in the usual form ---------------*- C++ -*-===//

#ifndef SQTT_TOOLS_SQTT_OPT_MESSAGES_H
#define SQTT_TOOLS_SQTT_OPT_MESSAGES_H

#include "llvm/ADT/Twine.h"
#include "llvm/IR/DiagnosticHandler.h"

namespace sqtt {

/// Prints `sqtt-opt: PLACE: error: MESSAGE`, or the like.
void printError(const llvm::Twine &Place, const llvm::Twine &Message);

/// Prints LLVM's diagnostics with their source location, or else with the name
/// of the input. An error does not end the program: see HasErrors.
class MessagePrinter : public llvm::DiagnosticHandler {
public:
  explicit MessagePrinter(llvm::StringRef InputName) : InputName(InputName) {}
  bool handleDiagnostics(const llvm::DiagnosticInfo &Info) override;

private:
  std::string InputName;
};

} // namespace sqtt

#endif // SQTT_TOOLS_SQTT_OPT_MESSAGES_H

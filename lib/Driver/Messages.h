//===- Messages.h - Diagnostics as text -------------------------*- C++ -*-===//

#ifndef SQTT_LIB_DRIVER_MESSAGES_H
#define SQTT_LIB_DRIVER_MESSAGES_H

#include "llvm/IR/Module.h"

namespace sqtt {

/// Sends the context a warning about the whole of \p M.
void warn(const llvm::Module &M, const llvm::Twine &Message);

/// Its source location, or else \p InputName; and its text.
std::pair<std::string, std::string> describe(const llvm::DiagnosticInfo &Info,
                                             llvm::StringRef InputName);

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_MESSAGES_H

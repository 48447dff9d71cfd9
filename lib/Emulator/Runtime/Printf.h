//===- Printf.h - Format what a kernel prints -------------------*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_RUNTIME_PRINTF_H
#define SQTT_LIB_EMULATOR_RUNTIME_PRINTF_H

#include "llvm/ADT/StringRef.h"

namespace sqtt::emulator {

/// The text of a call of `printf`. \p Message holds the format and then each
/// argument, padded to 8 bytes; a string stands there whole. The text ends at
/// a conversion that is malformed or has no argument.
std::string formatPrintf(llvm::StringRef Message);

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_RUNTIME_PRINTF_H

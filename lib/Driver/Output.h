//===- Output.h - The bytes of a module -------------------------*- C++ -*-===//

#ifndef SQTT_LIB_DRIVER_OUTPUT_H
#define SQTT_LIB_DRIVER_OUTPUT_H

#include "Driver/Input.h"
#include "llvm/ADT/SmallString.h"

namespace sqtt {

enum class OutputKind : uint8_t { Text, Bitcode, Assembly, Object };

/// The kind that the extension of \p Path asks for; text if it says nothing.
llvm::Expected<OutputKind> outputKindFor(llvm::StringRef Path);

/// The bytes of the output. The back end may report errors to the context.
llvm::Expected<llvm::SmallString<0>> render(Input &In, OutputKind Kind);

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_OUTPUT_H

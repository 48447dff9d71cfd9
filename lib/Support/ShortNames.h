//===- ShortNames.h - Long names of functions, made to fit ------*- C++ -*-===//

#ifndef SQTT_LIB_SUPPORT_SHORTNAMES_H
#define SQTT_LIB_SUPPORT_SHORTNAMES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace sqtt {

/// Each of \p Names in at most \p Width columns, with "..." for what is left
/// out. A function keeps its own name, and what tells it from the others that
/// have that name. Its result, parameters, namespaces and other template
/// arguments go first, in that order.
std::vector<std::string> abbreviateNames(llvm::ArrayRef<std::string> Names,
                                         size_t Width);

/// How many bytes \p A and \p B share at their start.
size_t commonLength(llvm::StringRef A, llvm::StringRef B);

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_SHORTNAMES_H

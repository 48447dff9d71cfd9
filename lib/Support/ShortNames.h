//===- ShortNames.h - Long names of functions, made to fit ------*- C++ -*-===//

#ifndef SQTT_LIB_SUPPORT_SHORTNAMES_H
#define SQTT_LIB_SUPPORT_SHORTNAMES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace sqtt {

/// Shortens each of \p Names to at most \p Width columns, with "..." for what
/// is left out. A function keeps its own name, and whatever distinguishes it
/// from the other functions of that name. Its result type, parameters,
/// namespaces and other template arguments are dropped first, in that order.
std::vector<std::string> abbreviateNames(llvm::ArrayRef<std::string> Names,
                                         size_t Width);

/// Returns the length of the prefix that \p A and \p B share.
size_t commonLength(llvm::StringRef A, llvm::StringRef B);

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_SHORTNAMES_H

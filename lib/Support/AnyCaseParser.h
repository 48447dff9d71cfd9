//===- AnyCaseParser.h - A flag's named values, in any case -----*- C++ -*-===//

#ifndef SQTT_LIB_SUPPORT_ANYCASEPARSER_H
#define SQTT_LIB_SUPPORT_ANYCASEPARSER_H

#include "llvm/Support/CommandLine.h"

namespace sqtt {

/// Parses the named values of a flag in any letter case. The names in
/// `cl::values` must be in lower case.
template <typename Enum> struct AnyCaseParser : llvm::cl::parser<Enum> {
  using llvm::cl::parser<Enum>::parser;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): LLVM's way.
  bool parse(llvm::cl::Option &Flag, llvm::StringRef Name, llvm::StringRef Text,
             Enum &Value) {
    return llvm::cl::parser<Enum>::parse(Flag, Name, Text.trim().lower(),
                                         Value);
  }
};

template <typename Enum>
using EnumFlag = llvm::cl::opt<Enum, false, AnyCaseParser<Enum>>;

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_ANYCASEPARSER_H

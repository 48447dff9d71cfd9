//===- StaticScope.h - Scopes as debug information --------------*- C++ -*-===//
//
// A static scope is an artificial inlined function. Its name is one of these
// prefixes, followed by the scope's name or the function's symbol.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_FORMAT_STATICSCOPE_H
#define SQTT_FORMAT_STATICSCOPE_H

#include <string_view>

namespace sqtt {
constexpr std::string_view StaticScopePrefix = "sqtt.scope:",
                           StaticFunctionPrefix = "sqtt.function:";
} // namespace sqtt

#endif // SQTT_FORMAT_STATICSCOPE_H

//===- StaticScope.h - Scopes in debug information --------------*- C++ -*-===//

#ifndef SQTT_FORMAT_STATICSCOPE_H
#define SQTT_FORMAT_STATICSCOPE_H

#include <string_view>

namespace sqtt {
constexpr std::string_view StaticScopePrefix = "sqtt.scope:",
                           StaticFunctionPrefix = "sqtt.function:";
} // namespace sqtt

#endif // SQTT_FORMAT_STATICSCOPE_H

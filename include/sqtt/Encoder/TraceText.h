//===- TraceText.h - A trace written as text --------------------*- C++ -*-===//
//
// One token or directive to a line. docs/trace-text.md describes the syntax.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_ENCODER_TRACETEXT_H
#define SQTT_ENCODER_TRACETEXT_H

#include "sqtt/Decoder/Token.h"
#include <vector>

namespace sqtt {

struct AssembledTrace {
  std::vector<uint8_t> Bytes;
  /// If it is not empty, the text was refused at that line, counted from 1.
  std::string Error;
  size_t Line = 0;
};

/// \p MaxTokens bounds the work that repeats and waits may ask for.
AssembledTrace assembleTrace(std::string_view Text,
                             uint64_t MaxTokens = 1 << 28);

/// The line that assembles to \p T, without its end.
std::string formatToken(TraceFormat Format, const Token &T);

/// The word that stands for a value of a field, or "" if it is just a number.
std::string_view valueName(TraceFormat Format, const Token &T, Field Which);

/// The bits of \p T that lie in no field and no prefix.
Token unnamedBits(const Token &T);

} // namespace sqtt

#endif // SQTT_ENCODER_TRACETEXT_H

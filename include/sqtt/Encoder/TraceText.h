//===- TraceText.h - A trace written as text --------------------*- C++ -*-===//
//
// One token or directive to a line. docs/reference/sqtt-as.md describes the
// syntax.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_ENCODER_TRACETEXT_H
#define SQTT_ENCODER_TRACETEXT_H

#include "sqtt/Decoder/Token.h"
#include <vector>

namespace sqtt {

struct AssembledTrace {
  std::vector<uint8_t> Bytes;
  /// Unless `Error` is empty, the text was refused at `Line`, counted from 1.
  std::string Error;
  size_t Line = 0;
};

/// Turns text into a trace. \p MaxTokens bounds the work that repeats and waits
/// may ask for.
AssembledTrace assembleTrace(std::string_view Text,
                             uint64_t MaxTokens = 1 << 28);

/// Returns the line that assembles to \p T, without a line break.
std::string formatToken(TraceFormat Format, const Token &T);

/// Returns the word that stands for the value of a field, or "" if the value is
/// written as a number.
std::string_view valueName(TraceFormat Format, const Token &T, Field FieldId);

/// Returns the bits of \p T that belong neither to a field nor to the prefix.
Token unnamedBits(const Token &T);

} // namespace sqtt

#endif // SQTT_ENCODER_TRACETEXT_H

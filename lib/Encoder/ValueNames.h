//===- ValueNames.h - Words for the values of some fields -------*- C++ -*-===//

#ifndef SQTT_LIB_ENCODER_VALUENAMES_H
#define SQTT_LIB_ENCODER_VALUENAMES_H

#include "sqtt/Decoder/Token.h"

namespace sqtt {

/// Returns the value that \p Word stands for in the field \p FieldId of \p T.
std::optional<uint64_t> parseValueName(TraceFormat Format, const Token &T,
                                       Field FieldId, std::string_view Word);

} // namespace sqtt

#endif // SQTT_LIB_ENCODER_VALUENAMES_H

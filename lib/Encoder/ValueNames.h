//===- ValueNames.h - Words for the values of some fields -------*- C++ -*-===//

#ifndef SQTT_LIB_ENCODER_VALUENAMES_H
#define SQTT_LIB_ENCODER_VALUENAMES_H

#include "sqtt/Decoder/Token.h"

namespace sqtt {

/// The value that \p Word stands for in that field of \p T.
std::optional<uint64_t> parseValueName(TraceFormat Format, const Token &T,
                                       Field Which, std::string_view Word);

} // namespace sqtt

#endif // SQTT_LIB_ENCODER_VALUENAMES_H

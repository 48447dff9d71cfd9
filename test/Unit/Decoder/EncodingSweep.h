//===- EncodingSweep.h - Bits that reach every opcode -----------*- C++ -*-===//

#ifndef SQTT_TEST_UNIT_ENCODINGSWEEP_H
#define SQTT_TEST_UNIT_ENCODINGSWEEP_H

#include "sqtt/Decoder/TraceFormat.h"
#include <array>
#include <functional>

namespace sqtt::test {

/// An instruction, and whatever follows it.
using InstructionWords = std::array<uint32_t, 5>;

/// Visits every opcode of every encoding of \p Format, with operands of each
/// form. Many are no instruction. With \p OnlyWaveSized, it keeps to the
/// encodings that may name a mask of lanes or a matrix.
void sweepEncodings(TraceFormat Format, bool OnlyWaveSized,
                    const std::function<void(const InstructionWords &)> &Visit);

} // namespace sqtt::test

#endif // SQTT_TEST_UNIT_ENCODINGSWEEP_H

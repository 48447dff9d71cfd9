//===- TraceWriter.h - Tokens to bytes --------------------------*- C++ -*-===//

#ifndef SQTT_ENCODER_TRACEWRITER_H
#define SQTT_ENCODER_TRACEWRITER_H

#include "sqtt/Decoder/Records.h"
#include "sqtt/Decoder/Token.h"
#include <vector>

namespace sqtt {

/// Writes a raw trace, token by token. It checks nothing, so that it can write
/// damaged traces too.
class TraceWriter {
public:
  explicit TraceWriter(TraceFormat Format);

  TraceFormat format() const;
  /// Returns a token called \p Name with its prefix set, or nothing if the
  /// format has no such token. Its fields are 0, except those that identify a
  /// header.
  std::optional<Token> make(std::string_view Name) const;
  void write(const Token &T);
  /// Writes a token that the format has, with the given fields.
  void write(std::string_view Name,
             std::initializer_list<std::pair<Field, uint64_t>> Fields = {});
  /// Writes the low \p Count bits of \p Value. \p Count is a multiple of 4, up
  /// to 64.
  void writeBits(uint64_t Value, unsigned Count);

  /// Advances the clock. On gfx9 that is in steps of four cycles, rounded down.
  void wait(uint64_t Cycles);
  /// Writes the tokens of one instruction of the traced SIMD, one turn after
  /// the last token. Without \p Opcode, the instruction is an immediate.
  void instruction(Place Slot, std::optional<uint8_t> Opcode);
  /// Sets the address at which the waves of \p Pipe, on micro-engine 0, begin.
  void setKernel(uint64_t Address, uint8_t Pipe = 0);
  /// Writes one word of the profiler's protocol.
  void userData(uint32_t Word);
  void load(const LoadedObject &Object, bool BeforeTrace);
  void unload(uint64_t Id);
  /// Fills the last block of 32 bytes, as hardware does.
  void pad();

  /// Returns the trace so far. A last half byte is filled with zeros.
  const std::vector<uint8_t> &bytes() const { return Written; }

private:
  void writeObjectField(uint32_t Type, uint32_t Value);
  void finishPacket(uint64_t Id, uint32_t Flags);

  const class TokenSet *Set;
  std::vector<uint8_t> Written;
  uint64_t Bits = 0;
  bool HasSoftwareHeader = false;
};

} // namespace sqtt

#endif // SQTT_ENCODER_TRACEWRITER_H

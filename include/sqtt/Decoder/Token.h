//===- Token.h - The lowest layer: bytes to tokens --------------*- C++ -*-===//
//
// A trace is a string of bit-packed tokens. docs/reference/trace-format.md
// describes them.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_DECODER_TOKEN_H
#define SQTT_DECODER_TOKEN_H

#include "sqtt/Decoder/TraceFormat.h"
#include <functional>
#include <memory>

namespace sqtt {

enum class TokenKind : uint8_t {
  /// Bits that begin no token of this format.
  Unknown,
  Nop,
  Header,
  Time,
  MediumTime,
  Timestamp,
  Misc,
  WaveStart,
  WaveStartExt,
  /// A further byte of the WaveStartExt before it.
  Extension,
  WaveAlloc,
  WaveEnd,
  WaveReady,
  Issue,
  Inst,
  Valu,
  Immed,
  ImmedMask,
  AluExec,
  MemExec,
  NewPc,
  ShaderData,
  ShaderDataImm,
  Popcount,
  Reg,
  RegCompute,
  RegInit,
  Event,
  EventSync,
  Perf,
  Util,
  LdsConfig,
};

enum class Field : uint8_t {
#define SQTT_FIELD(Enumerator, Name) Enumerator,
#include "sqtt/Decoder/TokenFields.def"
};

std::string_view nameOf(Field FieldId);

struct BitRange {
  uint8_t Shift = 0;
  /// The width is 0 for a field that the token lacks.
  uint8_t Width = 0;

  constexpr uint64_t mask() const { return (uint64_t(1) << Width) - 1; }
  constexpr uint64_t in(uint64_t Bits) const { return Bits >> Shift & mask(); }
};

/// How one kind of token is laid out in one format.
struct TokenLayout {
  static constexpr size_t MaxFields = 12, MaxFieldNames = 128;

  std::string_view Name;
  TokenKind Kind = TokenKind::Unknown;
  uint8_t Prefix = 0;
  uint8_t PrefixBits = 0;
  uint8_t Bits = 0;
  /// The token's fields, followed by Field::None.
  Field Fields[MaxFields + 1] = {};
  BitRange Ranges[MaxFieldNames] = {};

  constexpr BitRange operator[](Field FieldId) const {
    return Ranges[static_cast<size_t>(FieldId)];
  }
  constexpr bool has(Field FieldId) const {
    return (*this)[FieldId].Width != 0;
  }
};

struct Token {
  const TokenLayout *Layout = nullptr;
  /// The token's first 64 bits, and the bits after them.
  uint64_t Low = 0, High = 0;
  /// Shader cycles since the trace began.
  int64_t Time = 0;
  uint64_t BitOffset = 0;

  TokenKind kind() const { return Layout->Kind; }
  uint64_t offset() const { return BitOffset / 8; }

  /// Returns the value of a field, or 0 if this token lacks it.
  uint64_t operator[](Field FieldId) const {
    BitRange Range = (*Layout)[FieldId];
    // No other field reaches past the first 64 bits.
    uint64_t HighPart =
        FieldId == Field::Pc ? High << 1 << (63 - Range.Shift) : 0;
    return (Low >> Range.Shift | HighPart) & Range.mask();
  }
  /// Stores as much of \p Value as the field holds.
  void set(Field FieldId, uint64_t Value);
};

/// Cuts a trace into timed tokens. The trace may come in chunks of any size.
class TokenReader {
public:
  /// Returns false to stop the reading.
  using Handler = std::function<bool(const Token &)>;

  explicit TokenReader(Handler OnToken);
  ~TokenReader();

  void feed(Bytes Chunk);
  /// Ends the trace, and returns the number of its bits that tokens covered.
  uint64_t finish();

private:
  struct Impl;
  std::unique_ptr<Impl> Self;
};

/// Returns the offset of the first token at or after \p Time, or the size of
/// the trace if there is none.
uint64_t offsetOfTime(Bytes Trace, int64_t Time);

} // namespace sqtt

#endif // SQTT_DECODER_TOKEN_H

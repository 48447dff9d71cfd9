//===- TokenSet.h - The tokens of one format --------------------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_TOKENS_TOKENSET_H
#define SQTT_LIB_DECODER_TOKENS_TOKENSET_H

#include "sqtt/Decoder/Token.h"
#include <iterator>

namespace sqtt {
namespace tokens {

/// Sets of formats. Some gfx10 parts have 20 wave slots, and longer masks.
enum Dialects : uint8_t {
  G9 = 1,
  G10Narrow = 2,
  G10Wide = 4,
  G11 = 8,
  G12 = 16,
  G125 = 32,
  G10 = G10Narrow | G10Wide,
  Rdna = G10 | G11 | G12 | G125,
};

#define SQTT_FIELD(Enumerator, Name)                                           \
  constexpr Field Enumerator = Field::Enumerator;
#include "sqtt/Decoder/TokenFields.def"

struct FieldSpec {
  Field FieldId = Field::None;
  uint8_t High = 0, Low = High;
};

struct Row {
  unsigned Formats = 0;
  TokenLayout Layout;

  constexpr Row(unsigned Formats, std::string_view Name, TokenKind TheKind,
                uint8_t Prefix, uint8_t PrefixBits, uint8_t Bits,
                std::initializer_list<FieldSpec> Specs)
      : Formats(Formats),
        Layout{Name, TheKind, Prefix, PrefixBits, Bits, {}, {}} {
    size_t Next = 0;
    for (FieldSpec Spec : Specs)
      if (Spec.FieldId != Field::None) {
        Layout.Fields[Next++] = Spec.FieldId;
        Layout.Ranges[static_cast<size_t>(Spec.FieldId)] = {
            Spec.Low, static_cast<uint8_t>(Spec.High - Spec.Low + 1)};
      }
  }
};

inline constexpr Row Rows[] = {
#define TOKEN(Formats, Name, Kind, Prefix, PrefixBits, Bits, ...)              \
  {Formats, Name, TokenKind::Kind, Prefix, PrefixBits, Bits, {__VA_ARGS__}},
#include "Decoder/Tokens/Tokens.def"
};

} // namespace tokens

class TokenSet {
public:
  constexpr TokenSet(TraceFormat Format, unsigned Dialect)
      : Format(Format), Dialect(Dialect) {
    // The longest prefix wins; "unknown" has the empty one.
    for (const tokens::Row &Row : tokens::Rows) {
      const TokenLayout &Layout = Row.Layout;
      if (!(Row.Formats & Dialect) || Layout.Kind == TokenKind::Extension)
        continue;
      for (unsigned Byte = Layout.Prefix; Byte < 256;
           Byte += 1U << Layout.PrefixBits)
        if (!ByFirstByte[Byte] ||
            ByFirstByte[Byte]->PrefixBits < Layout.PrefixBits)
          ByFirstByte[Byte] = &Layout;
    }
  }

  static const TokenSet &of(TraceFormat Format);
  /// Returns the set that applies after \p Header.
  const TokenSet &after(const Token &Header) const;

  constexpr TraceFormat format() const { return Format; }
  /// Returns the layout of the token that begins with the low byte of \p Bits.
  constexpr const TokenLayout &at(uint64_t Bits) const {
    return *ByFirstByte[Bits & 0xFF];
  }
  /// Returns the usual layout of \p Kind, or null if this format has none.
  constexpr const TokenLayout *find(TokenKind Kind) const {
    for (const tokens::Row &Row : tokens::Rows)
      if (Row.Formats & Dialect && Row.Layout.Kind == Kind)
        return &Row.Layout;
    return nullptr;
  }
  const TokenLayout *find(std::string_view Name) const;
  /// Returns a token whose fields are 0, except those that identify a header.
  Token blank(const TokenLayout &Layout) const;

private:
  TraceFormat Format;
  unsigned Dialect;
  const TokenLayout *ByFirstByte[256] = {};
};

/// The tokens of each TraceFormat.
inline constexpr TokenSet TokenSets[] = {
    {TraceFormat::Gfx9, tokens::G9},
    {TraceFormat::Gfx10, tokens::G10Narrow},
    {TraceFormat::Gfx11, tokens::G11},
    {TraceFormat::Gfx12, tokens::G12},
    {TraceFormat::Gfx1250, tokens::G125}};

inline const TokenSet &TokenSet::of(TraceFormat Format) {
  return TokenSets[static_cast<size_t>(Format)];
}

/// The `kind` of a gfx9 misc token.
enum class MiscKind : uint8_t {
  Time,
  TimeReset,
  PacketLost,
  SurfaceSync,
  StallBegin,
  StallEnd,
  SaveContext,
  ShootDown,
};

/// Kind a gfx9 issue token says of one slot.
enum class IssueCode : uint8_t { None, Stall, Inst, Immed };

constexpr unsigned Gfx9Slots = 10;
constexpr uint32_t UnusedIssueBits = 0xF0000080;

/// Returns the field of a gfx9 issue token that describes \p Slot.
constexpr Field issueField(unsigned Slot) {
  return static_cast<Field>(static_cast<unsigned>(Field::Slot0) + Slot);
}

/// Whether a gfx9 token has bits that hardware never writes.
bool isImpossibleOnGfx9(const Token &T);
/// Whether a gfx9 token is of a kind that is never turned on by a profiler that
/// writes a header.
bool isUnusedOnGfx9(const Token &T);

} // namespace sqtt

#endif // SQTT_LIB_DECODER_TOKENS_TOKENSET_H

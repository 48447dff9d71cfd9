//===- TokenSet.cpp - The tokens of one format ----------------------------===//

#include "Decoder/Tokens/TokenSet.h"

using namespace sqtt;

constexpr std::string_view FieldNames[] = {
#define SQTT_FIELD(Enumerator, Name) Name,
#include "sqtt/Decoder/TokenFields.def"
};
static_assert(std::size(FieldNames) <= TokenLayout::MaxFieldNames);

std::string_view sqtt::nameOf(Field FieldId) {
  return FieldNames[static_cast<size_t>(FieldId)];
}

void Token::set(Field FieldId, uint64_t Value) {
  BitRange Range = (*Layout)[FieldId];
  uint64_t Flipped = (Value ^ (*this)[FieldId]) & Range.mask();
  Low ^= Flipped << Range.Shift;
  High ^= Flipped >> 1 >> (63 - Range.Shift);
}

const TokenSet &TokenSet::after(const Token &Header) const {
  static constexpr TokenSet Wide(TraceFormat::Gfx10, tokens::G10Wide);
  if (Format == TraceFormat::Gfx10 && Header[Field::Slots20])
    return Wide;
  return of(Format);
}

const TokenLayout *TokenSet::find(std::string_view Name) const {
  for (const tokens::Row &Row : tokens::Rows)
    if (Row.Formats & Dialect && Row.Layout.Name == Name)
      return &Row.Layout;
  return nullptr;
}

Token TokenSet::blank(const TokenLayout &Layout) const {
  Token T{&Layout, Layout.Prefix};
  if (Layout.Kind == TokenKind::Header) {
    T.set(Field::Signature, 0x11);
    T.set(Field::Family, 5);
    T.set(Field::Simds, 0xF);
    T.set(Field::Version, static_cast<unsigned>(Format) + 1);
  }
  return T;
}

bool sqtt::isImpossibleOnGfx9(const Token &T) {
  if (T.kind() == TokenKind::Timestamp)
    return (T.Low & 0xFFF0) != 0;
  if (T.kind() == TokenKind::Issue)
    return (T.Low & UnusedIssueBits) != 0;
  return T[Field::Slot] >= Gfx9Slots;
}

bool sqtt::isUnusedOnGfx9(const Token &T) {
  return T.kind() == TokenKind::WaveAlloc || T.kind() == TokenKind::Event;
}

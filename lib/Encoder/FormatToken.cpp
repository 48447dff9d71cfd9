//===- FormatToken.cpp - Tokens to text -----------------------------------===//

#include "Decoder/Tokens/Opcodes.h"
#include "Encoder/ValueNames.h"
#include "sqtt/Encoder/TraceText.h"
#include <charconv>

using namespace sqtt;

std::string_view sqtt::valueName(TraceFormat Format, const Token &T,
                                 Field FieldId) {
  constexpr std::string_view MiscKinds[] = {
      "time",        "time_reset", "packet_lost",  "surface_sync",
      "stall_begin", "stall_end",  "save_context", "shoot_down"};
  constexpr std::string_view IssueCodes[] = {"none", "stall", "inst", "immed"};
  uint64_t Value = T[FieldId];
  if (FieldId == Field::Kind)
    return MiscKinds[Value];
  if (T.kind() == TokenKind::Issue && FieldId >= Field::Slot0 &&
      FieldId <= Field::Slot9)
    return IssueCodes[Value];
  // Opcodes that share a name are told apart by number.
  if (FieldId == Field::Op && Value < 256) {
    const OpcodeTable &Table = opcodesOf(Format);
    std::string_view Name = Table[Value].Name;
    if (findOpcode(Format, Name) == Value)
      return Name;
  }
  return "";
}

std::optional<uint64_t> sqtt::parseValueName(TraceFormat Format, const Token &T,
                                             Field FieldId,
                                             std::string_view Word) {
  constexpr uint64_t MaxNames = 8;
  if (FieldId == Field::Op)
    return findOpcode(Format, Word);
  Token Candidate = T;
  for (uint64_t Value = 0; Value < MaxNames && !Word.empty(); ++Value) {
    Candidate.set(FieldId, Value);
    if (valueName(Format, Candidate, FieldId) == Word)
      return Value;
  }
  return std::nullopt;
}

Token sqtt::unnamedBits(const Token &T) {
  Token Rest = T;
  for (const Field *FieldId = T.Layout->Fields; *FieldId != Field::None;
       ++FieldId)
    Rest.set(*FieldId, 0);
  Rest.Low &= ~uint64_t(0) << T.Layout->PrefixBits;
  return Rest;
}

static void append(std::string &Line, std::string_view Name,
                   std::string_view Value) {
  Line.append(" ").append(Name).append("=").append(Value);
}

static void append(std::string &Line, std::string_view Name, uint64_t Value,
                   bool InHex) {
  char Digits[24] = "0x";
  char *End = std::to_chars(Digits + (InHex ? 2 : 0), std::end(Digits), Value,
                            InHex ? 16 : 10)
                  .ptr;
  append(Line, Name, std::string_view(Digits, End - Digits));
}

std::string sqtt::formatToken(TraceFormat Format, const Token &T) {
  std::string Line(T.Layout->Name);
  Token Blank = TokenSet::of(Format).blank(*T.Layout);
  for (const Field *Next = T.Layout->Fields; *Next != Field::None; ++Next) {
    Field FieldId = *Next;
    bool IsAlwaysShown = FieldId == Field::Op || FieldId == Field::Slot;
    if (T[FieldId] == Blank[FieldId] && !IsAlwaysShown)
      continue;
    if (std::string_view Word = valueName(Format, T, FieldId); !Word.empty())
      append(Line, nameOf(FieldId), Word);
    else
      append(Line, nameOf(FieldId), T[FieldId],
             FieldId == Field::Address || FieldId == Field::Data ||
                 FieldId == Field::Pc || FieldId == Field::Mask ||
                 FieldId == Field::Simds);
  }
  Token Rest = unnamedBits(T);
  if (Rest.Low)
    append(Line, "rest", Rest.Low, true);
  if (Rest.High)
    append(Line, "rest_high", Rest.High, true);
  return Line;
}

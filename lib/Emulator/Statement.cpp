//===- Statement.cpp - An instruction, read from LLVM's text --------------===//

#include "Emulator/Statement.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace sqtt::emulator;

/// Splits at commas and spaces outside brackets.
static SmallVector<StringRef, 8> wordsOf(StringRef Text) {
  SmallVector<StringRef, 8> Words;
  while (!(Text = Text.ltrim(", \t")).empty()) {
    size_t End = 0;
    for (int Depth = 0;
         End < Text.size() && (Depth || (Text[End] != ',' && Text[End] != ' '));
         ++End)
      Depth += is_contained({'(', '['}, Text[End]) -
               is_contained({')', ']'}, Text[End]);
    Words.push_back(Text.take_front(End));
    Text = Text.drop_front(End);
  }
  return Words;
}

static std::optional<Operand> namedOperand(StringRef Name) {
  auto Constant = [](uint64_t Value) {
    Operand Own{Operand::Integer};
    Own.Number = Value;
    return Own;
  };
  return StringSwitch<std::optional<Operand>>(Name)
      .Case("off", Operand())
      .Case("null", Operand::scalar(Null))
      .Case("m0", Operand::scalar(M0))
      .Case("vcc", Operand::scalar(Vcc, 2))
      .Case("vcc_lo", Operand::scalar(Vcc))
      .Case("vcc_hi", Operand::scalar(Vcc + 1))
      .Case("exec", Operand::scalar(Exec, 2))
      .Case("exec_lo", Operand::scalar(Exec))
      .Case("exec_hi", Operand::scalar(Exec + 1))
      .Case("src_scc", Operand{Operand::Scc})
      .Case("src_shared_base", Constant(SharedAperture))
      .Case("src_private_base", Constant(PrivateAperture))
      .Default(std::nullopt);
}

static std::optional<Operand> registerOperand(StringRef Text) {
  Operand Own{Operand::Vector};
  Own.IsHighHalf = Text.consume_back(".h");
  Text.consume_back(".l");
  unsigned Base = 0, Limit = FirstAccumulator;
  if (Text.consume_front("a"))
    Base = FirstAccumulator;
  else if (Text.consume_front("s"))
    std::tie(Own.Kind, Limit) = std::pair(Operand::Scalar, Vcc);
  else if (Text.consume_front("ttmp"))
    std::tie(Own.Kind, Base, Limit) =
        std::tuple(Operand::Scalar, Ttmp, Null - Ttmp);
  else if (!Text.consume_front("v"))
    return std::nullopt;
  auto [FirstText, LastText] = Text.trim("[]").split(':');
  unsigned First = 0, Last = 0;
  if (!to_integer(FirstText, First, 10) ||
      !to_integer(LastText.empty() ? FirstText : LastText, Last, 10) ||
      Last < First || Last >= Limit)
    return std::nullopt;
  Own.Register = Base + First;
  Own.Count = Last - First + 1;
  return Own;
}

static std::optional<Operand> parseOperand(StringRef Text) {
  auto Unwrap = [&](StringRef Before, StringRef After) {
    return Text.consume_front(Before) && Text.consume_back(After);
  };
  bool IsNegated =
      Unwrap("neg(", ")") ||
      (Text.size() > 1 && !isDigit(Text[1]) && Text.consume_front("-"));
  bool IsAbsolute = Unwrap("|", "|"), IsSignExtended = Unwrap("sext(", ")");
  Unwrap("lit(", ")");
  std::optional<Operand> Own = namedOperand(Text);
  if (!Own)
    Own = registerOperand(Text);
  if (!Own) {
    Own = Operand{Operand::Integer};
    Own->IsLiteral = Text.starts_with("0x");
    if (!to_integer(Text, Own->Number)) {
      Own->Kind = Operand::Real;
      if (!Text.contains('.') || !to_float(Text, Own->Fraction))
        return std::nullopt;
    }
  }
  Own->IsNegated = IsNegated;
  Own->IsAbsolute = IsAbsolute;
  Own->IsSignExtended = IsSignExtended;
  return Own;
}

Statement::Statement(StringRef Text, uint32_t Word) : Word(Word) {
  SmallVector<StringRef, 8> Words = wordsOf(Text);
  StringRef Name = Words.front();
  for (StringRef Encoding : {"_dpp", "_sdwa", "_e32", "_e64"})
    Name.consume_back(Encoding);
  Mnemonic = Name;
  for (StringRef Own : drop_begin(Words)) {
    StringRef Key = Own.take_until([](char C) { return C == ':' || C == '('; });
    if (std::optional<Operand> Parsed = parseOperand(Own))
      Operands.push_back(*Parsed);
    else
      Modifiers[Key.str()] = Own.drop_front(Key.size()).trim(":()[]");
  }
}

std::optional<std::string> Statement::take(StringRef Name) {
  auto Found = Modifiers.find(Name);
  if (Found == Modifiers.end())
    return std::nullopt;
  return std::move(Modifiers.extract(Found).mapped());
}

int64_t Statement::takeNumber(StringRef Name, int64_t Default) {
  to_integer(take(Name).value_or(""), Default);
  return Default;
}

SmallVector<unsigned, 8> Statement::takeList(StringRef Name) {
  SmallVector<unsigned, 8> Numbers;
  if (std::optional<std::string> List = take(Name))
    for (StringRef Item : split(*List, ','))
      to_integer(Item, Numbers.emplace_back());
  return Numbers;
}

unsigned Statement::takeBits(StringRef Name, unsigned Default) {
  SmallVector<unsigned, 8> Flags = takeList(Name);
  unsigned Bits = 0;
  for (auto [Index, Flag] : enumerate(Flags))
    Bits |= Flag << Index;
  return Flags.empty() ? Default : Bits;
}

bool Statement::isUnderstood() const {
  // There are no caches.
  constexpr StringLiteral CachePolicies[] = {
      "glc", "slc", "dlc", "sc0", "sc1", "nt", "th", "scope", "nv"};
  return all_of(Modifiers, [&](const auto &Own) {
    return is_contained(CachePolicies, Own.first);
  });
}

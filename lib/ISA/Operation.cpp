//===- Operation.cpp - The parser of LLVM's syntax for instructions -------===//

#include "sqtt/ISA/Operation.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace sqtt;

static std::optional<AsmOperand> parseName(StringRef Name) {
  return StringSwitch<std::optional<AsmOperand>>(Name)
      .Case("off", AsmOperand())
      .Case("null", AsmOperand::scalar(reg::Null))
      .Case("m0", AsmOperand::scalar(reg::M0))
      .Case("vcc", AsmOperand::scalar(reg::Vcc, 2))
      .Case("vcc_lo", AsmOperand::scalar(reg::Vcc))
      .Case("vcc_hi", AsmOperand::scalar(reg::Vcc + 1))
      .Case("exec", AsmOperand::scalar(reg::Exec, 2))
      .Case("exec_lo", AsmOperand::scalar(reg::Exec))
      .Case("exec_hi", AsmOperand::scalar(reg::Exec + 1))
      .Case("src_scc", AsmOperand{AsmOperand::Scc, reg::Scc})
      .Case("src_shared_base", AsmOperand{AsmOperand::SharedBase})
      .Case("src_private_base", AsmOperand{AsmOperand::PrivateBase})
      .Default(std::nullopt);
}

/// Parses numbered registers, such as `v3.h` or `s[4:7]`.
static std::optional<AsmOperand> parseRegisters(StringRef Text) {
  constexpr struct {
    StringLiteral Prefix;
    AsmOperand::Kinds Kind;
    unsigned Begin, End;
  } Files[] = {{"v", AsmOperand::Vector, reg::FirstVgpr, reg::FirstAgpr},
               {"s", AsmOperand::Scalar, 0, reg::Vcc},
               {"a", AsmOperand::Vector, reg::FirstAgpr, reg::Scc},
               {"ttmp", AsmOperand::Scalar, reg::FirstTtmp, reg::Null}};
  for (const auto &File : Files) {
    if (!Text.consume_front(File.Prefix))
      continue;
    AsmOperand Operand{File.Kind};
    Operand.IsHighHalf = Text.consume_back(".h");
    Operand.IsLowHalf = Text.consume_back(".l");
    auto [FirstText, LastText] = Text.trim("[]").split(':');
    unsigned First = 0, Last = 0;
    if (!to_integer(FirstText, First, 10) ||
        !to_integer(LastText.empty() ? FirstText : LastText, Last, 10) ||
        Last < First || Last >= File.End - File.Begin)
      break;
    Operand.Register = File.Begin + First;
    Operand.Count = Last - First + 1;
    return Operand;
  }
  return std::nullopt;
}

static std::optional<AsmOperand> parseNumber(StringRef Text) {
  AsmOperand Operand{AsmOperand::Integer};
  Operand.IsLiteral = Text.starts_with("0x");
  if (to_integer(Text, Operand.IntegerValue))
    return Operand;
  Operand.Kind = AsmOperand::Real;
  if (Text.contains('.') && to_float(Text, Operand.RealValue))
    return Operand;
  return std::nullopt;
}

static std::optional<AsmOperand> parseOperand(StringRef Text) {
  auto Unwrap = [&](StringRef Before, StringRef After) {
    return Text.consume_front(Before) && Text.consume_back(After);
  };
  bool IsNegated =
      Unwrap("neg(", ")") ||
      (Text.size() > 1 && !isDigit(Text[1]) && Text.consume_front("-"));
  bool IsAbsolute = Unwrap("|", "|"), IsSignExtended = Unwrap("sext(", ")");
  Unwrap("lit(", ")");
  for (auto Parse : {parseRegisters, parseNumber, parseName})
    if (std::optional<AsmOperand> Operand = Parse(Text)) {
      Operand->IsNegated = IsNegated;
      Operand->IsAbsolute = IsAbsolute;
      Operand->IsSignExtended = IsSignExtended;
      return Operand;
    }
  return std::nullopt;
}

/// Removes the first word from \p Text. A word ends at a comma, a space or a
/// closing bracket that is not inside its own brackets.
static StringRef takeWord(StringRef &Text) {
  size_t End = 0;
  for (int Depth = 0; End < Text.size(); ++End) {
    char C = Text[End];
    if (!Depth && (C == ',' || C == ']' || isSpace(C)))
      break;
    Depth += (C == '(' || C == '[') - (C == ')' || C == ']');
  }
  StringRef Word = Text.take_front(End);
  Text = Text.drop_front(End);
  return Word;
}

static AsmOperation parseOperation(StringRef Text) {
  // An image instruction lists its addresses in brackets, as `[v0, v4]`. Each
  // becomes an operand.
  constexpr StringLiteral Separators = ", \t\r\n\v\f[]";
  AsmOperation Operation;
  Text = Text.ltrim();
  Operation.Mnemonic = takeWord(Text);
  while (!Text.ltrim(Separators).empty()) {
    bool FollowsComma = Text.starts_with(",");
    Text = Text.ltrim(Separators);
    StringRef Word = takeWord(Text);
    StringRef Name = Word.take_front(Word.find_first_of(":("));
    if (std::optional<AsmOperand> Operand = parseOperand(Word))
      Operation.Operands.push_back(*Operand);
    else if (Name == Word && (FollowsComma || Text.starts_with(",")))
      Operation.Operands.push_back({AsmOperand::Unknown});
    else
      Operation.Modifiers.push_back(
          {Name.str(), Word.drop_front(Name.size()).trim(":()[]").str()});
  }
  return Operation;
}

SmallVector<AsmOperation, 1> AsmOperation::parse(StringRef Text) {
  auto [First, Second] = Text.split(';').first.split(" :: ");
  SmallVector<AsmOperation, 1> Operations;
  Operations.push_back(parseOperation(First));
  if (!Second.empty())
    Operations.push_back(parseOperation(Second));
  return Operations;
}

bool AsmOperation::startsWith(ArrayRef<StringRef> Prefixes) const {
  return any_of(Prefixes, [&](StringRef Prefix) {
    return StringRef(Mnemonic).starts_with(Prefix);
  });
}

bool AsmOperation::contains(ArrayRef<StringRef> Parts) const {
  return any_of(Parts, [&](StringRef Part) {
    return StringRef(Mnemonic).contains(Part);
  });
}

std::optional<StringRef> AsmOperation::modifier(StringRef Name) const {
  for (const AsmModifier &Modifier : Modifiers)
    if (Modifier.Name == Name)
      return Modifier.Value;
  return std::nullopt;
}

std::optional<int64_t> AsmOperation::integerModifier(StringRef Name) const {
  if (int64_t Value = 0; to_integer(modifier(Name).value_or(""), Value))
    return Value;
  return std::nullopt;
}

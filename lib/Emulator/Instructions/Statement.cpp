//===- Statement.cpp - An operation that is being bound -------------------===//

#include "Emulator/Instructions/Statement.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

Statement::Statement(const AsmOperation &Operation, uint32_t Word,
                     unsigned WaveSize)
    : AsmOperation(Operation), Word(Word), WaveSize(WaveSize) {
  StringRef Name = Operation.Mnemonic;
  for (StringRef Encoding : {"_dpp", "_sdwa", "_e32", "_e64"})
    Name.consume_back(Encoding);
  Mnemonic = Name;
}

std::optional<std::string> Statement::take(StringRef Name) {
  std::optional<std::string> Value(modifier(Name));
  erase_if(Modifiers,
           [&](const AsmModifier &Modifier) { return Modifier.Name == Name; });
  return Value;
}

int64_t Statement::takeNumber(StringRef Name, int64_t Default) {
  to_integer(take(Name).value_or(""), Default);
  return Default;
}

SmallVector<unsigned, 8> Statement::takeList(StringRef Name) {
  SmallVector<unsigned, 8> Numbers;
  if (std::optional<std::string> List = take(Name))
    for (StringRef Number : split(*List, ','))
      to_integer(Number, Numbers.emplace_back());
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
  // The emulator has no caches, so these change nothing.
  constexpr StringLiteral CachePolicies[] = {
      "glc", "slc", "dlc", "sc0", "sc1", "nt", "th", "scope", "nv"};
  return all_of(Modifiers,
                [&](const AsmModifier &Modifier) {
                  return is_contained(CachePolicies, Modifier.Name);
                }) &&
         none_of(Operands, [](const AsmOperand &Operand) {
           return Operand.Kind == AsmOperand::Unknown;
         });
}

Action sqtt::emulator::bindInstruction(const ParsedInstruction &Inst,
                                       uint32_t Word, const Gpu &Chip,
                                       unsigned WaveSize) {
  if (Inst.Operations.size() == 2)
    return bindDual({Inst.Operations[0], Word, WaveSize},
                    {Inst.Operations[1], Word, WaveSize}, Chip);
  if (Action Run = bindWait(Inst, Word))
    return Run;
  for (auto Bind : {bindControl, bindCrossLane, bindMatrix, bindMemory,
                    bindConversion, bindArithmetic}) {
    Statement Stmt(Inst.operation(), Word, WaveSize);
    if (Action Run = Bind(Stmt, Chip))
      return Stmt.isUnderstood() ? Run : nullptr;
  }
  return nullptr;
}

//===- RegisterValues.cpp - Where a register's value was made -------------===//

#include "TraceAnalysis/Memory/RegisterValues.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

static SmallVector<StringRef> operandsOfText(StringRef Operation) {
  SmallVector<StringRef> Operands;
  for (StringRef Operand : split(Operation.trim().split(' ').second, ','))
    Operands.push_back(Operand.trim().split(' ').first);
  return Operands;
}

SmallVector<StringRef> sqtt::operandsOf(const StaticInstruction &Code) {
  return operandsOfText(Code.Text);
}

RegisterValues::RegisterValues(CodeModel &Model, const ControlFlow &Function) {
  static const StaticInstruction Missing;
  for (auto [Index, Node] : enumerate(Function.Nodes)) {
    const StaticInstruction *Known = Model.at(Node.Where);
    Code.push_back(Known ? Known : &Missing);
    for (unsigned Register = 0; Register < RegisterUse::Count; ++Register)
      if (Code.back()->Registers.Writes[Register])
        Writers[Register].push_back(Index);
  }
}

/// The register that \p Code copies to \p Register, if it is a copy.
static std::optional<unsigned> sourceOfCopy(const StaticInstruction &Code,
                                            unsigned Register) {
  for (StringRef Operation : split(Code.Text, "::")) {
    StringRef Mnemonic = Operation.trim().split(' ').first;
    SmallVector<StringRef> Operands = operandsOfText(Operation);
    if (Operands.size() != 2 || Mnemonic.contains("dpp") ||
        !(Mnemonic.contains("_mov_b") || Mnemonic.contains("readfirstlane")))
      continue;
    std::optional<unsigned> To = RegisterUse::firstOf(Operands[0]),
                            From = RegisterUse::firstOf(Operands[1]);
    unsigned Count = Mnemonic.contains("b64") ? 2 : 1;
    if (To && From && Register - *To < Count &&
        *From + Count <= RegisterUse::Count)
      return *From + (Register - *To);
  }
  return std::nullopt;
}

RegisterValue RegisterValues::before(uint32_t Index, unsigned Register) const {
  constexpr unsigned MaxCopies = 8;
  for (unsigned Copies = 0;; ++Copies) {
    auto After = lower_bound(Writers[Register], Index);
    if (After == Writers[Register].begin())
      return {Register, std::nullopt};
    Index = After[-1];
    std::optional<unsigned> Source = sourceOfCopy(at(Index), Register);
    // Which value EXEC or VCC has does not matter to anyone who asks.
    if (!Source || Copies == MaxCopies || Register >= RegisterUse::VccLow)
      return {Register, Index};
    Register = *Source;
  }
}

std::optional<RegisterValue> RegisterValues::before(uint32_t Index,
                                                    StringRef Operand) const {
  std::optional<unsigned> Register = RegisterUse::firstOf(Operand);
  return Register ? std::optional(before(Index, *Register)) : std::nullopt;
}

bool RegisterValues::isMadeFrom(RegisterValue Value, RegisterValue Source,
                                unsigned Steps) const {
  if (Value == Source)
    return true;
  if (!Steps || !Value.Writer || isMemory(at(*Value.Writer).Kind))
    return false;
  uint32_t Writer = *Value.Writer;
  for (unsigned Register = 0; Register < RegisterUse::Agpr; ++Register)
    if (at(Writer).Registers.Reads[Register] &&
        isMadeFrom(before(Writer, Register), Source, Steps - 1))
      return true;
  return false;
}

//===- Opcodes.cpp - The opcodes of instruction tokens --------------------===//

#include "Decoder/Tokens/Opcodes.h"
#include "sqtt/Decoder/Wave.h"

using namespace sqtt;

std::optional<uint8_t> sqtt::findOpcode(TraceFormat Format,
                                        std::string_view Name) {
  const OpcodeTable &Table = opcodesOf(Format);
  for (size_t Op = 0; Op < Table.size(); ++Op)
    if (Table[Op].Effect != OpcodeEffect::Unknown && Table[Op].Name == Name)
      return Op;
  return std::nullopt;
}

std::string_view sqtt::opcodeName(TraceFormat Format, const Instruction &I) {
  const OpcodeInfo &Info = opcodesOf(Format)[I.opcode()];
  // The two opcodes that stand for none are also those of block stores.
  if (I.opcode() < Instruction::MadeUp || Info.Kind == I.category())
    return Info.Name;
  return I.opcode() == Instruction::MadeUp ? "made_up" : nameOf(I.category());
}

//===- ProgramControl.h - Special scalar instructions -----------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_STITCH_PROGRAMCONTROL_H
#define SQTT_LIB_DECODER_STITCH_PROGRAMCONTROL_H

#include "sqtt/Decoder/Code.h"

namespace sqtt {

enum class ScalarEncoding : uint8_t { Sop1, Sop2, Sopc, Sopk, Sopp };

struct ControlInstruction {
  std::string_view Mnemonic;
  ScalarEncoding Encoding;
  InstClass Class;
  /// The opcode in each TraceFormat, or -1 where the instruction does not
  /// exist.
  int16_t Opcodes[5];

  int opcode(TraceFormat Format) const {
    return Opcodes[static_cast<size_t>(Format)];
  }
  PcArithmetic role() const {
    if (Class != InstClass::Scalar)
      return PcArithmetic::None;
    return Encoding == ScalarEncoding::Sop1 ? PcArithmetic::GetPc
                                            : PcArithmetic::AddLiteral;
  }
  /// Whether it has a 16-bit count of words to its target.
  bool hasTarget() const {
    return Class == InstClass::Branch || Class == InstClass::DirectCall ||
           Class == InstClass::ConditionalBranch ||
           Class == InstClass::SubvectorLoop;
  }
  bool isIndirect() const {
    return Class == InstClass::IndirectJump || Class == InstClass::IndirectCall;
  }
  /// Whether it jumps to the address in its source register.
  bool readsTarget() const {
    return Class == InstClass::IndirectCall || Mnemonic.substr(0, 5) == "s_set";
  }
};

/// The register of a jump that reads none.
constexpr uint8_t NoRegister = 0xFF;
/// Registers below this number are SGPRs in every format.
constexpr unsigned SgprCount = 102;

inline constexpr ControlInstruction ControlInstructions[] = {
#define NO (-1)
#define CONTROL(Mnemonic, Encoding, Class, ...)                                \
  {Mnemonic, ScalarEncoding::Encoding, InstClass::Class, {__VA_ARGS__}},
#include "Decoder/Stitch/ProgramControl.def"
#undef NO
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_STITCH_PROGRAMCONTROL_H

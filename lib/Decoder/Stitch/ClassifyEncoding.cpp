//===- ClassifyEncoding.cpp - Classify an instruction by its bits ---------===//

#include "Decoder/Stitch/ProgramControl.h"
#include "Decoder/Tokens/Window.h"

using namespace sqtt;

namespace {

/// Values of a source operand that make an instruction longer.
enum Source : uint8_t {
  Dpp8 = 0xE9,
  Dpp8FetchInactive = 0xEA,
  Sdwa = 0xF9,
  Dpp16 = 0xFA,
  Literal64 = 0xFE,
  Literal = 0xFF,
};

class Classifier {
public:
  Classifier(TraceFormat Format, Bytes Code) : Format(Format) {
    std::memcpy(Words, Code.Data, std::min(Code.Size, sizeof Words));
  }

  CodeInfo classify() const {
    if (!bits(31, 31))
      return shortVector();
    if (bits(31, 30) == 0b10)
      return scalar();
    return Format == TraceFormat::Gfx9 ? longOfGfx9() : longOfRdna();
  }

private:
  uint32_t bits(unsigned High, unsigned Low) const {
    return Words[Low / 32] >> Low % 32 & ((2U << (High - Low)) - 1);
  }
  static CodeInfo of(InstClass Class, unsigned Size) {
    return {Class, static_cast<uint8_t>(Size)};
  }
  unsigned literalBytes(uint32_t Operand) const {
    if (Operand == Literal64 && Format == TraceFormat::Gfx1250)
      return 8;
    return Operand == Literal ? 4 : 0;
  }
  bool isDpp(uint32_t Operand) const {
    return Operand == Dpp16 ||
           (Format != TraceFormat::Gfx9 &&
            (Operand == Dpp8 || Operand == Dpp8FetchInactive));
  }

  CodeInfo scalar() const;
  unsigned scalarSize(ScalarEncoding Encoding, unsigned Op) const;
  void addOperands(const ControlInstruction &Control, CodeInfo &Info) const;
  CodeInfo shortVector() const;
  CodeInfo packedOfGfx9() const;
  CodeInfo longOfGfx9() const;
  unsigned vop3Size() const;
  CodeInfo packedOfRdna() const;
  CodeInfo dual() const;
  CodeInfo longOfRdna() const;

  TraceFormat Format;
  uint32_t Words[3] = {};
};

} // namespace

unsigned Classifier::scalarSize(ScalarEncoding Encoding, unsigned Op) const {
  unsigned First = literalBytes(bits(7, 0)), Second = literalBytes(bits(15, 8));
  switch (Encoding) {
  case ScalarEncoding::Sopp:
    return 4;
  case ScalarEncoding::Sopk: {
    constexpr unsigned SetRegImmediate[] = {20, 21, 19, 19, 19};
    return Op == SetRegImmediate[static_cast<size_t>(Format)] ? 8 : 4;
  }
  case ScalarEncoding::Sop1:
    // The operand of s_sendmsg_rtn is a message, not a source.
    return Format >= TraceFormat::Gfx11 && (Op == 76 || Op == 77) ? 4
                                                                  : 4 + First;
  case ScalarEncoding::Sop2:
    // s_fmaak_f32 and s_fmamk_f32.
    if (Format >= TraceFormat::Gfx11 && (Op == 69 || Op == 70))
      return 8;
    break;
  case ScalarEncoding::Sopc:
    // The second operand of s_set_gpr_idx_on is a mode, not a source.
    if (Format == TraceFormat::Gfx9 && Op == 17)
      return 4 + First;
    break;
  }
  return 4 + std::max(First, Second);
}

void Classifier::addOperands(const ControlInstruction &Control,
                             CodeInfo &Info) const {
  unsigned Destination = bits(22, 16), First = bits(7, 0);
  if (Control.hasTarget())
    Info.Operand = 4 * static_cast<int16_t>(bits(15, 0));
  if (Control.isIndirect())
    Info.Register =
        Control.readsTarget() && First < SgprCount ? First : NoRegister;
  bool AddsToItself = First == Destination && literalBytes(bits(15, 8));
  if (Destination >= SgprCount || Control.role() == PcArithmetic::None ||
      (Control.role() == PcArithmetic::AddLiteral && !AddsToItself))
    return;
  Info.Role = Control.role();
  Info.Register = Destination;
  if (Info.Role == PcArithmetic::AddLiteral)
    Info.Operand = static_cast<int32_t>(Words[1]);
}

CodeInfo Classifier::scalar() const {
  ScalarEncoding Encoding = ScalarEncoding::Sop2;
  unsigned Op = bits(29, 23);
  if (Op == 0x7D) {
    Encoding = ScalarEncoding::Sop1;
    Op = bits(15, 8);
  } else if (Op >= 0x7E) {
    Encoding = Op == 0x7E ? ScalarEncoding::Sopc : ScalarEncoding::Sopp;
    Op = bits(22, 16);
  } else if (Op >= 0x60) {
    Encoding = ScalarEncoding::Sopk;
    Op = bits(27, 23);
  }
  CodeInfo Info = of(Encoding == ScalarEncoding::Sopp ? InstClass::Unknown
                                                      : InstClass::Scalar,
                     scalarSize(Encoding, Op));
  for (const ControlInstruction &Control : ControlInstructions)
    if (Control.Encoding == Encoding && Control.opcode(Format) == int(Op)) {
      Info.Class = Control.Class;
      addOperands(Control, Info);
      break;
    }
  return Info;
}

/// Classifies the encodings VOP1, VOP2 and VOPC.
CodeInfo Classifier::shortVector() const {
  unsigned Op = bits(30, 25), First = bits(8, 0);
  bool IsVop1 = Op == 0x3F;
  InstClass Class = InstClass::Vector;
  if (IsVop1 && Format == TraceFormat::Gfx9 && bits(16, 9) == 0x52)
    Class = InstClass::Accumulator;
  if (IsVop1 && Format >= TraceFormat::Gfx12 && bits(16, 9) == 0x1D)
    Class = InstClass::VectorMove64;

  // The multiply-adds with a constant always have a literal.
  bool HasConstant = Format == TraceFormat::Gfx9
                         ? Op == 23 || Op == 24 || Op == 36 || Op == 37
                         : Op == 44 || Op == 45 || Op == 55 || Op == 56;
  if (Format == TraceFormat::Gfx10 && (Op == 32 || Op == 33))
    HasConstant = true;
  if (Format == TraceFormat::Gfx1250 && (Op == 35 || Op == 36))
    return of(Class, 12);
  if (HasConstant || isDpp(First) ||
      (First == Sdwa && Format <= TraceFormat::Gfx10))
    return of(Class, 8);
  return of(Class, 4 + literalBytes(First));
}

CodeInfo Classifier::packedOfGfx9() const {
  constexpr unsigned LoadScale = 0x2C;
  unsigned Op = bits(22, 16);
  if (Op == 0x58 || Op == 0x59)
    return of(InstClass::Accumulator, 8);
  auto TakesScales = [](unsigned Next) { return Next == 0x2D || Next == 0x2E; };
  // The lowest bit of `abid` says that the matrix instruction uses the scales.
  if (Op == LoadScale && bits(95, 87) == bits(31, 23) &&
      TakesScales(bits(86, 80)) && bits(75, 75))
    return of(InstClass::ScaledMatrix, 16);
  bool IsMatrix = Op == LoadScale || TakesScales(Op) || Op >= 0x35;
  return of(IsMatrix ? InstClass::Matrix : InstClass::Vector, 8);
}

CodeInfo Classifier::longOfGfx9() const {
  switch (bits(31, 26)) {
  case 0x30:
    return of(InstClass::ScalarMemory, 8);
  case 0x31: // An export.
    return of(InstClass::Silent, 8);
  case 0x34:
    return bits(25, 23) == 7 ? packedOfGfx9() : of(InstClass::Vector, 8);
  case 0x35: // Interpolation.
    return of(InstClass::Vector, 4);
  case 0x36: // An access to GDS is traced like an export.
    return of(bits(16, 16) ? InstClass::Silent : InstClass::Lds, 8);
  case 0x37:
    return of(InstClass::Flat, 8);
  case 0x38:
  case 0x3A:
  case 0x3C:
    return of(InstClass::VectorMemory, 8);
  default:
    return {};
  }
}

unsigned Classifier::vop3Size() const {
  unsigned First = bits(40, 32);
  // The first operand of an interpolation is an attribute, not a source.
  if (Format == TraceFormat::Gfx10)
    for (unsigned Op : {0x200, 0x201, 0x202, 0x342, 0x343, 0x35A})
      if (bits(31, 16) == (0xD400 | Op))
        First = 0;
  bool IsLonger = First == Literal || bits(49, 41) == Literal ||
                  bits(58, 50) == Literal ||
                  (Format >= TraceFormat::Gfx11 && isDpp(First));
  return IsLonger ? 12 : 8;
}

CodeInfo Classifier::packedOfRdna() const {
  if (Format == TraceFormat::Gfx1250) {
    unsigned Op = bits(23, 16);
    bool LoadsScales = Op == 0x35 || Op == 0x3A;
    bool NextTakesScales = bits(95, 80) == 0xCC33 || bits(95, 80) == 0xCC88;
    if (LoadsScales && NextTakesScales)
      return of(InstClass::ScaledMatrix, 16);
    bool IsMatrix =
        LoadsScales || Op == 0x33 || (Op >= 0x40 && Op <= 0x4A) || Op >= 0x50;
    return of(IsMatrix ? InstClass::Matrix : InstClass::Vector, vop3Size());
  }
  bool IsMatrix = Format != TraceFormat::Gfx10 && bits(22, 16) >= 0x40;
  return of(IsMatrix ? InstClass::Matrix : InstClass::Vector, vop3Size());
}

CodeInfo Classifier::dual() const {
  auto HasConstant = [](unsigned Op) { return Op == 1 || Op == 2; };
  bool IsLonger = bits(8, 0) == Literal || bits(40, 32) == Literal ||
                  HasConstant(bits(25, 22)) || HasConstant(bits(21, 17));
  return of(InstClass::Vector, IsLonger ? 12 : 8);
}

CodeInfo Classifier::longOfRdna() const {
  constexpr unsigned Move64 = 0x19D;
  bool IsGfx10 = Format == TraceFormat::Gfx10,
       IsOld = Format <= TraceFormat::Gfx11;
  switch (bits(31, 26)) {
  case 0x32:
    return IsGfx10 ? of(InstClass::Vector, 4) : dual();
  case 0x33:
    if (IsGfx10 || bits(25, 24) == 0)
      return packedOfRdna();
    if (bits(25, 24) == 3)
      return Format == TraceFormat::Gfx1250 ? of(InstClass::Vector, 12)
                                            : CodeInfo();
    return bits(25, 24) == 1 ? of(InstClass::Vector, 8) : of(InstClass::Lds, 4);
  case 0x35:
    return of(!IsOld && bits(25, 16) == Move64 ? InstClass::VectorMove64
                                               : InstClass::Vector,
              vop3Size());
  case 0x36:
    return of(InstClass::Lds, 8);
  case 0x3D:
    return of(InstClass::ScalarMemory, 8);
  case 0x3E: // An export.
    return of(InstClass::Silent, 8);
  case 0x37:
    return IsOld ? of(InstClass::Flat, 8) : CodeInfo();
  case 0x38:
  case 0x3A:
    return IsOld ? of(InstClass::VectorMemory, 8) : CodeInfo();
  case 0x3C: // An image instruction may list its addresses in further words.
    return IsOld ? of(InstClass::VectorMemory,
                      8 + 4 * (IsGfx10 ? bits(2, 1) : bits(0, 0)))
                 : CodeInfo();
  case 0x3B:
    return IsOld ? CodeInfo() : of(InstClass::Flat, 12);
  case 0x31:
  case 0x34:
  case 0x39:
    return IsOld ? CodeInfo() : of(InstClass::VectorMemory, 12);
  default:
    return {};
  }
}

std::optional<CodeInfo> sqtt::classifyEncoding(TraceFormat Format, Bytes Code) {
  if (Code.Size < 4)
    return std::nullopt;
  CodeInfo Info = Classifier(Format, Code).classify();
  if (Info.Size > Code.Size)
    return std::nullopt;
  return Info;
}

//===- ClassifyText.cpp - Classify an instruction by its text -------------===//

#include "Decoder/Stitch/ProgramControl.h"
#include <charconv>

using namespace sqtt;

namespace {

/// The first words of an instruction, without commas or a comment.
struct Words {
  std::string_view Mnemonic, Operands[2], Last;

  explicit Words(std::string_view Text) {
    constexpr std::string_view Separators = " \t\r\n,";
    Text = Text.substr(0, std::min(Text.find(';'), Text.find("//")));
    size_t Position = Text.find_first_not_of(Separators);
    for (size_t Count = 0; Position != std::string_view::npos; ++Count) {
      Last = Text.substr(Position,
                         Text.find_first_of(Separators, Position) - Position);
      Position = Text.find_first_not_of(Separators, Position + Last.size());
      if (Count == 0)
        Mnemonic = Last;
      else if (Count <= std::size(Operands))
        Operands[Count - 1] = Last;
    }
  }
};

struct Family {
  std::string_view Prefix;
  InstClass Class;
};

} // namespace

/// The first family whose prefix matches decides the class.
constexpr Family Families[] = {
    {"v_mfma_scale_", InstClass::ScaledMatrix},
    {"v_wmma_scale", InstClass::ScaledMatrix},
    {"v_mfma_", InstClass::Matrix},
    {"v_smfmac_", InstClass::Matrix},
    {"v_wmma_", InstClass::Matrix},
    {"v_swmmac_", InstClass::Matrix},
    {"v_accvgpr_", InstClass::Accumulator},
    {"v_mov_b64", InstClass::VectorMove64},
    {"v_", InstClass::Vector},
    {"s_load_", InstClass::ScalarMemory},
    {"s_store_", InstClass::ScalarMemory},
    {"s_buffer_", InstClass::ScalarMemory},
    {"s_scratch_", InstClass::ScalarMemory},
    {"s_atomic_", InstClass::ScalarMemory},
    {"s_atc_probe", InstClass::ScalarMemory},
    {"s_dcache_", InstClass::ScalarMemory},
    {"s_gl1_inv", InstClass::ScalarMemory},
    {"s_memtime", InstClass::ScalarMemory},
    {"s_memrealtime", InstClass::ScalarMemory},
    {"s_prefetch_", InstClass::ScalarMemory},
    {"s_get_waveid_in_workgroup", InstClass::ScalarMemory},
    {"s_", InstClass::Scalar},
    {"ds_", InstClass::Lds},
    {"lds_", InstClass::Lds},
    {"global_", InstClass::Flat},
    {"scratch_", InstClass::Flat},
    {"flat_", InstClass::Flat},
    {"cluster_", InstClass::Flat},
    {"tensor_save", InstClass::Flat},
    {"tensor_stop", InstClass::Flat},
    {"buffer_nop", InstClass::Silent},
    {"buffer_", InstClass::VectorMemory},
    {"tbuffer_", InstClass::VectorMemory},
    {"image_", InstClass::VectorMemory},
    {"tensor_", InstClass::VectorMemory},
    {"exp", InstClass::Silent},
};

static bool consume(std::string_view &Text, std::string_view Prefix) {
  if (Text.substr(0, Prefix.size()) != Prefix)
    return false;
  Text.remove_prefix(Prefix.size());
  return true;
}

static std::optional<int64_t> parseNumber(std::string_view Text) {
  // LLVM marks a literal that could have been shorter.
  if (consume(Text, "lit(") || consume(Text, "lit64("))
    Text = Text.substr(0, Text.find(')'));
  bool IsNegative = consume(Text, "-");
  int Base = consume(Text, "0x") ? 16 : 10;
  uint64_t Value = 0;
  const char *First = Text.data(), *Last = First + Text.size();
  auto [End, Error] = std::from_chars(First, Last, Value, Base);
  if (Error != std::errc() || End != Last)
    return std::nullopt;
  return static_cast<int64_t>(IsNegative ? 0 - Value : Value);
}

/// The number of `s4`, or of the first register of `s[4:5]`.
static uint8_t parseSgpr(std::string_view Text) {
  if (!consume(Text, "s[") && !consume(Text, "s"))
    return NoRegister;
  std::optional<int64_t> Number = parseNumber(Text.substr(0, Text.find(':')));
  return Number && *Number >= 0 && *Number < SgprCount ? *Number : NoRegister;
}

static void addOperands(const ControlInstruction &Control, const Words &Text,
                        CodeInfo &Info) {
  std::optional<int64_t> Number = parseNumber(Text.Last);
  if (Control.hasTarget() && Number)
    Info.Operand = 4 * static_cast<int16_t>(*Number);
  else if (Control.hasTarget())
    Info.Class = InstClass::Unknown;
  if (Control.isIndirect())
    Info.Register = Control.readsTarget() ? parseSgpr(Text.Last) : NoRegister;

  uint8_t Destination = parseSgpr(Text.Operands[0]);
  bool AddsToItself =
      Text.Operands[0] == Text.Operands[1] && Info.Size > 4 && Number;
  if (Destination == NoRegister || Control.role() == PcArithmetic::None ||
      (Control.role() == PcArithmetic::AddLiteral && !AddsToItself))
    return;
  Info.Role = Control.role();
  Info.Register = Destination;
  if (Info.Role == PcArithmetic::AddLiteral)
    Info.Operand = static_cast<int32_t>(Number.value_or(0));
}

CodeInfo sqtt::classifyText(TraceFormat Format, std::string_view Text,
                            unsigned Size) {
  constexpr unsigned MaxSize = 32;
  Words Parts(Text);
  CodeInfo Info{InstClass::Unknown,
                static_cast<uint8_t>(Size > MaxSize ? 0 : Size)};
  for (const Family &Candidate : Families)
    if (Parts.Mnemonic.substr(0, Candidate.Prefix.size()) == Candidate.Prefix) {
      Info.Class = Candidate.Class;
      break;
    }
  if (Info.Class == InstClass::VectorMove64 && Format < TraceFormat::Gfx12)
    Info.Class = InstClass::Vector;
  if (Info.Class == InstClass::Lds && Format == TraceFormat::Gfx9 &&
      Parts.Last == "gds")
    Info.Class = InstClass::Silent;
  if (Info.Class != InstClass::Scalar)
    return Info;

  for (const ControlInstruction &Control : ControlInstructions)
    if (Control.Mnemonic == Parts.Mnemonic && Control.opcode(Format) >= 0) {
      Info.Class = Control.Class;
      addOperands(Control, Parts, Info);
      break;
    }
  return Info;
}

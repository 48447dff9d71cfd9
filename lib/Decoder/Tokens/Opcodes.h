//===- Opcodes.h - The opcodes of instruction tokens ------------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_TOKENS_OPCODES_H
#define SQTT_LIB_DECODER_TOKENS_OPCODES_H

#include "Decoder/Tokens/TokenSet.h"
#include "sqtt/Decoder/Records.h"
#include <array>

namespace sqtt {

/// Kind an opcode does to its wave.
enum class OpcodeEffect : uint8_t {
  Unknown,
  /// Makes a record, and nothing else.
  Plain,
  /// Makes a record; a token with the new pc follows.
  PcWrite,
  Barrier,
  TrapEntry,
  TrapReturn,
  Replay,
  /// The first half of a scaled matrix instruction.
  ScaleLoad,
  OtherSimd,
  NoRecord,
};

/// The factor by which an opcode's cycles are multiplied. The trace's header
/// sets all but the first.
enum class CycleUnit : uint8_t { One, Double, Derated, Transcendental };

struct OpcodeInfo {
  const char *Name = "unknown";
  OpcodeEffect Effect = OpcodeEffect::Unknown;
  Category Kind = Category::None;
  uint8_t Cycles = 0;
  CycleUnit Unit = CycleUnit::One;
};

using OpcodeTable = std::array<OpcodeInfo, 256>;

constexpr OpcodeTable makeOpcodeTable(unsigned Dialect) {
  using namespace tokens;
  struct Row {
    unsigned Formats;
    int First, Last, Step;
    OpcodeInfo Info;
  };
  constexpr Row Ranges[] = {
#define OPCODE(Formats, First, Last, Name, Effect, Kind, Cycles, Step, Unit)   \
  {Formats,                                                                    \
   First,                                                                      \
   Last,                                                                       \
   Step,                                                                       \
   {Name, OpcodeEffect::Effect, Category::Kind, Cycles, CycleUnit::Unit}},
#include "Decoder/Tokens/Opcodes.def"
  };
  OpcodeTable Table{};
  for (const Row &Range : Ranges)
    for (int I = Range.First; Range.Formats & Dialect && I <= Range.Last; ++I) {
      Table[I] = Range.Info;
      Table[I].Cycles += (I - Range.First) * Range.Step;
    }
  return Table;
}

/// The opcodes of each TraceFormat.
inline constexpr OpcodeTable OpcodeTables[] = {
    makeOpcodeTable(tokens::G9), makeOpcodeTable(tokens::G10),
    makeOpcodeTable(tokens::G11), makeOpcodeTable(tokens::G12),
    makeOpcodeTable(tokens::G125)};

constexpr const OpcodeTable &opcodesOf(TraceFormat Format) {
  return OpcodeTables[static_cast<size_t>(Format)];
}

/// Returns the lowest opcode that is called \p Name.
std::optional<uint8_t> findOpcode(TraceFormat Format, std::string_view Name);

/// gfx9 opcodes that the decoder singles out.
namespace gfx9 {
constexpr uint8_t ShortScalar = 1, LongScalar = 17, ShortVector = 5,
                  LongVector = 18, Matrix = 28, Message = 15;
} // namespace gfx9

} // namespace sqtt

#endif // SQTT_LIB_DECODER_TOKENS_OPCODES_H

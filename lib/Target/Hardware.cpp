//===- Hardware.cpp - Matrix costs, register files and counters -----------===//

#include "Target/Hardware.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <array>
#include <tuple>

using namespace llvm;
using namespace sqtt;

namespace {

/// Processors that share a column of the table of matrix instructions.
enum MatrixCore : uint8_t {
  Gfx908,
  Gfx90a,
  Gfx942,
  Gfx950,
  Gfx11,
  Gfx12,
  Gfx1250,
  MatrixCores
};

/// What a mnemonic says. The type of the result makes no difference to costs.
struct MatrixName {
  StringRef Kind;
  unsigned M = 0, N = 0, K = 0;
  StringRef Input;

  auto key() const { return std::tie(M, N, K, Kind, Input); }
};

struct MatrixRow {
  MatrixName Name;
  unsigned Blocks = 1;
  std::array<unsigned, MatrixCores> Cycles = {};
};

struct CounterRow {
  StringRef Name;
  /// By TraceFormat.
  std::array<unsigned, 5> Bits;
};

} // namespace

constexpr MatrixRow MatrixRows[] = {
#define MFMA(Kind, M, N, K, Input, Blocks, ...)                                \
  {{Kind, M, N, K, Input}, Blocks, {__VA_ARGS__}},
#define WMMA(Kind, M, N, K, Input, ...)                                        \
  {{Kind, M, N, K, Input}, 1, {0, 0, 0, 0, __VA_ARGS__}},
#include "Target/Hardware.def"
};

constexpr UnitHardware Units[] = {
#define UNIT(...) {__VA_ARGS__},
#include "Target/Hardware.def"
};

constexpr CounterRow Counters[] = {
#define COUNTER(Name, ...) {Name, {__VA_ARGS__}},
#include "Target/Hardware.def"
};

/// Reads `v_KIND_RESULT_MxNxK_INPUT`, and its older and multi-block forms.
static std::optional<MatrixName> parseMatrixName(StringRef Mnemonic) {
  MatrixName Name;
  if (!Mnemonic.consume_front("v_"))
    return std::nullopt;
  std::tie(Name.Kind, Mnemonic) = Mnemonic.split('_');
  if (Mnemonic.starts_with("scale"))
    Mnemonic = Mnemonic.split('_').second;
  Mnemonic = Mnemonic.split('_').second;
  if (Mnemonic.consumeInteger(10, Name.M) || !Mnemonic.consume_front("x") ||
      Mnemonic.consumeInteger(10, Name.N) || !Mnemonic.consume_front("x") ||
      Mnemonic.consumeInteger(10, Name.K))
    return std::nullopt;
  Mnemonic.consume_front("_");
  if (!Mnemonic.empty() && isDigit(Mnemonic.front()))
    Mnemonic = Mnemonic.split('_').second;
  Mnemonic.consume_back("_e64");
  bool IsF8 = Mnemonic.starts_with("fp8_") || Mnemonic.starts_with("bf8_");
  Name.Input = IsF8 ? "f8" : Mnemonic;
  return Name;
}

/// The columns that may apply, the likeliest first.
static SmallVector<MatrixCore, 3>
coresOf(StringRef Processor, TraceFormat Format, bool HasOldSpelling) {
  switch (Format) {
  case TraceFormat::Gfx9:
    break;
  case TraceFormat::Gfx10:
    return {};
  case TraceFormat::Gfx11:
    return {Gfx11};
  case TraceFormat::Gfx12:
    return {Gfx12};
  case TraceFormat::Gfx1250:
    // The table's figures are not known to hold for its relatives.
    if (Processor == "gfx1251")
      return {};
    return {Gfx1250};
  }
  if (traceFormatOf(Processor) != Format)
    return {HasOldSpelling ? Gfx90a : Gfx942, Gfx942, Gfx950};
  return StringSwitch<SmallVector<MatrixCore, 3>>(Processor)
      .Case("gfx908", {Gfx908})
      .Case("gfx90a", {Gfx90a})
      .Case("gfx942", {Gfx942})
      .Case("gfx9-4-generic", {Gfx942})
      .Case("gfx950", {Gfx950})
      .Default({});
}

/// Whether the format that \p Modifier gives an input of f8f6f4 has 8 bits.
/// Formats 0 and 1 do, and LLVM does not print a modifier that is 0.
static bool hasEightBits(StringRef Operands, StringRef Modifier) {
  unsigned Format = 0;
  return Operands.split(Modifier).second.consumeInteger(0, Format) ||
         Format < 2;
}

std::optional<MatrixCost> sqtt::matrixCost(StringRef Processor,
                                           TraceFormat Format, StringRef Text) {
  auto [Mnemonic, Operands] = getToken(Text);
  std::optional<MatrixName> Name = parseMatrixName(Mnemonic);
  if (!Name)
    return std::nullopt;
  // Before gfx942, no underscore follows the shape.
  bool HasOldSpelling =
      Name->Input != "f8" && !Mnemonic.contains(("_" + Name->Input).str());
  bool IsDoubled =
      Name->Input == "f8f6f4" &&
      (hasEightBits(Operands, "cbsz:") || hasEightBits(Operands, "blgp:"));
  for (MatrixCore Core : coresOf(Processor, Format, HasOldSpelling))
    for (const MatrixRow &Row : MatrixRows)
      if (Row.Cycles[Core] && Row.Name.key() == Name->key())
        return MatrixCost{Row.Cycles[Core] * (IsDoubled ? 2 : 1),
                          uint64_t(2) * Name->M * Name->N * Name->K *
                              Row.Blocks};
  return std::nullopt;
}

std::optional<unsigned> sqtt::counterLimit(TraceFormat Format,
                                           StringRef Counter) {
  for (const CounterRow &Row : Counters)
    if (unsigned Bits = Row.Bits[static_cast<size_t>(Format)];
        Bits && Row.Name == Counter)
      return (1U << Bits) - 1;
  return std::nullopt;
}

StringRef sqtt::usualProcessor(TraceFormat Format) {
  constexpr StringRef Names[] = {"gfx942", "gfx1030", "gfx1100", "gfx1201",
                                 "gfx1250"};
  return Names[static_cast<size_t>(Format)];
}

const UnitHardware &UnitHardware::of(StringRef Processor, TraceFormat Format) {
  if (traceFormatOf(Processor) != Format)
    Processor = usualProcessor(Format);
  return *std::find_if(std::begin(Units), std::end(Units) - 1,
                       [&](const UnitHardware &Row) {
                         return Processor.starts_with(Row.Prefix);
                       });
}

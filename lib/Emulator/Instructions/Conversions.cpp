//===- Conversions.cpp - To and from floats of 8 and 4 bits ---------------===//
//
// These are `v_cvt_[scalef32_][pk_]TO_FROM`. The narrow numbers, one or a pair,
// fill a field of their register, and modifiers say which field that is.
//
//===----------------------------------------------------------------------===//

#include "Emulator/Instructions/NumberFormat.h"
#include "Emulator/Instructions/Statement.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

namespace {
struct Conversion {
  NumberFormat To, From;
  unsigned Count = 1;
  /// The first bit of the field of narrow numbers.
  unsigned Shift = 0;
  AsmOperand Result;
  /// A pair of floats comes in two operands, and any other pair in one.
  SmallVector<AsmOperand, 2> Sources;
  /// A float of which only the exponent counts. It may be off.
  AsmOperand Scale;

  bool widens() const { return To.Bits > From.Bits; }
  unsigned fieldBits() const { return Count * std::min(To.Bits, From.Bits); }
  /// The halves of the narrow numbers' register that hold the field.
  Halves fieldHalves() const { return Shift < 16 ? LowHalf : HighHalf; }
  double source(ArrayRef<Lanes> Raw, unsigned Lane, unsigned Index) const;
  void operator()(Wave &W) const;
};
} // namespace

double Conversion::source(ArrayRef<Lanes> Raw, unsigned Lane,
                          unsigned Index) const {
  if (From.Bits != 32)
    return From.decode(Raw[0][Lane] >>
                       (Index * From.Bits + (widens() ? Shift : 0)));
  double Number = From.decode(Raw[Index][Lane]);
  Number = Sources[Index].IsAbsolute ? std::abs(Number) : Number;
  return Sources[Index].IsNegated ? -Number : Number;
}

void Conversion::operator()(Wave &W) const {
  Lanes Raw[2], Scales, Results;
  for (auto [Index, Source] : enumerate(Sources))
    W.read(Source, Raw[Index], ReadPurpose::Vector, 32, /*IsFloat=*/true,
           widens() ? fieldHalves() : BothHalves);
  W.read(Scale, Scales, ReadPurpose::Vector, 32, /*IsFloat=*/true);
  forEachLane(W.exec(), [&](unsigned Lane) {
    double Factor =
        Scale.Kind == AsmOperand::Off ? 1 : decodeScale(Scales[Lane] >> 23);
    uint64_t Packed = 0;
    for (unsigned Index = 0; Index < Count; ++Index) {
      double Number = source(Raw, Lane, Index);
      Packed |= To.encode(widens() ? Number * Factor : Number / Factor)
                << Index * To.Bits;
    }
    uint64_t Rest =
        W.vector(Result.Register)[Lane] & ~(maxUIntN(fieldBits()) << Shift);
    Results[Lane] = widens() ? Packed : Rest | Packed << Shift;
  });
  W.write(Result, Results, W.exec(), widens() ? BothHalves : fieldHalves());
}

/// The number of the field, which each generation spells in its own way.
static unsigned takeField(Statement &Stmt, const Conversion &Cvt) {
  unsigned Selects = Stmt.takeBits("op_sel");
  if (!Cvt.widens()) {
    // The bits for the result are the last two of the list, or the last one.
    if (Cvt.fieldBits() == 8)
      return Selects >> 2;
    return Cvt.Result.IsHighHalf || Selects >> (Stmt.Operands.size() - 1);
  }
  if (std::optional<std::string> Part = Stmt.take("src0_sel"))
    return *Part == "DWORD" ? 0 : Part->back() - '0';
  return Stmt.takeNumber("byte_sel", Cvt.Sources[0].IsHighHalf ? 1 : Selects);
}

Action sqtt::emulator::bindConversion(Statement &Stmt, const Gpu &Chip) {
  StringRef Name = Stmt.Mnemonic;
  if (!Name.consume_front("v_cvt_"))
    return nullptr;
  bool IsScaled = Name.consume_front("scalef32_"),
       IsPair = Name.consume_front("pk_");
  auto [ToName, FromName] = Name.split('_');
  std::optional<NumberFormat> To = NumberFormat::parse(ToName, Chip),
                              From = NumberFormat::parse(FromName, Chip);
  if (!To || !From || !To->Semantics || !From->Semantics ||
      std::min(To->Bits, From->Bits) > 8 || (!IsPair && To->Bits != 32))
    return nullptr;
  size_t Sources = From->Bits == 32 ? 2 : 1;
  if (Stmt.Operands.size() != 1 + Sources + IsScaled)
    return nullptr;
  Conversion Cvt;
  Cvt.To = *To;
  Cvt.From = *From;
  Cvt.Count = IsPair ? 2 : 1;
  Cvt.Result = Stmt.Operands[0];
  Cvt.Sources.assign(ArrayRef(Stmt.Operands).slice(1, Sources));
  Cvt.Scale = IsScaled ? Stmt.Operands.back() : AsmOperand();
  Cvt.Shift = takeField(Stmt, Cvt) * Cvt.fieldBits();
  if (Cvt.Shift >= 32 || Cvt.Result.Kind != AsmOperand::Vector)
    return nullptr;
  return Cvt;
}

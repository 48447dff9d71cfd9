//===- NumberFormat.cpp - The numbers that matrices hold ------------------===//

#include "Emulator/Instructions/NumberFormat.h"
#include "llvm/ADT/StringSwitch.h"
#include <cmath>

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

std::optional<NumberFormat> NumberFormat::parse(StringRef Name,
                                                const Gpu &Chip) {
  // The 8-bit floats of gfx942 have no infinity and no negative zero, and their
  // bias is one higher than that of the OCP formats which came after them.
  bool IsFnuz = Chip.Matrix == MatrixCore::Gfx942;
  auto Real = [](const fltSemantics &Semantics) {
    return NumberFormat{APFloat::getSizeInBits(Semantics), &Semantics};
  };
  return StringSwitch<std::optional<NumberFormat>>(Name)
      .Case("f64", Real(APFloat::IEEEdouble()))
      .Case("f32", Real(APFloat::IEEEsingle()))
      .Case("xf32", NumberFormat{32, &APFloat::IEEEsingle(), /*IsSigned=*/true,
                                 /*IgnoredBits=*/13})
      .Case("f16", Real(APFloat::IEEEhalf()))
      .Cases({"bf16", "bf16_1k"}, Real(APFloat::BFloat()))
      .Case("fp8",
            Real(IsFnuz ? APFloat::Float8E4M3FNUZ() : APFloat::Float8E4M3FN()))
      .Case("bf8",
            Real(IsFnuz ? APFloat::Float8E5M2FNUZ() : APFloat::Float8E5M2()))
      .Case("fp6", Real(APFloat::Float6E2M3FN()))
      .Case("bf6", Real(APFloat::Float6E3M2FN()))
      .Case("fp4", Real(APFloat::Float4E2M1FN()))
      .Case("i32", NumberFormat{32})
      .Cases({"i8", "iu8"}, NumberFormat{8})
      .Case("iu4", NumberFormat{4})
      .Default(std::nullopt);
}

double NumberFormat::decode(uint64_t Raw) const {
  Raw &= maxUIntN(Bits) << IgnoredBits & maxUIntN(Bits);
  if (!Semantics)
    return IsSigned ? double(SignExtend64(Raw, Bits)) : double(Raw);
  if (Bits >= 32)
    return Bits == 64 ? bit_cast<double>(Raw) : bit_cast<float>(uint32_t(Raw));
  return APFloat(*Semantics, APInt(Bits, Raw)).convertToDouble();
}

uint64_t NumberFormat::encode(double Number) const {
  if (!Semantics)
    return int64_t(Number) & maxUIntN(Bits);
  if (Bits >= 32)
    return Bits == 64 ? bit_cast<uint64_t>(Number)
                      : bit_cast<uint32_t>(float(Number));
  // Formats of under 8 bits have only finite numbers.
  if (Bits < 8 && !std::isfinite(Number))
    return APFloat::getLargest(*Semantics, std::signbit(Number))
        .bitcastToAPInt()
        .getZExtValue();
  APFloat Narrow(Number);
  bool IsInexact = false;
  Narrow.convert(*Semantics, APFloat::rmNearestTiesToEven, &IsInexact);
  return Narrow.bitcastToAPInt().getZExtValue();
}

double sqtt::emulator::decodeScale(uint8_t Exponent) {
  return Exponent == 0xFF ? NAN : std::ldexp(1.0, Exponent - 127);
}

//===- Operations.cpp - What arithmetic does in one lane ------------------===//

#include "Emulator/Instructions/Operations.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>

using namespace llvm;
using namespace sqtt::emulator;

std::optional<Type> Type::parse(StringRef Suffix) {
  Type Parsed{0, Suffix.starts_with("f")   ? Float
                 : Suffix.starts_with("i") ? Signed
                                           : Unsigned};
  if (Suffix.empty() || !StringRef("buif").contains(Suffix[0]) ||
      !to_integer(Suffix.drop_front(), Parsed.Bits, 10) || !Parsed.Bits)
    return std::nullopt;
  return Parsed;
}

Value Type::decode(uint64_t Raw) const {
  if (Kind != Float)
    return Kind == Signed ? SignExtend64(Raw, Bits) : Raw & maxUIntN(Bits);
  Value Number = Bits == 64 ? bit_cast<double>(Raw)
                 : Bits == 32
                     ? bit_cast<float>(static_cast<uint32_t>(Raw))
                     : APFloat(APFloat::IEEEhalf(), APInt(16, Raw & 0xFFFF))
                           .convertToDouble();
  Number.U = Raw & maxUIntN(Bits);
  return Number;
}

static uint64_t narrowed(double Real, const fltSemantics &Semantics,
                         RoundingMode Rounding) {
  APFloat Number(Real);
  bool IsInexact = false;
  Number.convert(Semantics, Rounding, &IsInexact);
  return Number.bitcastToAPInt().getZExtValue();
}
static uint64_t halfOf(double Real,
                       RoundingMode Rounding = APFloat::rmNearestTiesToEven) {
  return narrowed(Real, APFloat::IEEEhalf(), Rounding);
}
static uint64_t bfloatOf(double Real) {
  return narrowed(Real, APFloat::BFloat(), APFloat::rmNearestTiesToEven);
}

/// These read the low 16 bits.
static double realOfHalf(uint64_t Raw) {
  return Type{16, Type::Float}.decode(Raw).F;
}
static double realOfBfloat(uint64_t Raw) {
  return bit_cast<float>(static_cast<uint32_t>(Raw << 16));
}

static double dotOfPairs(uint64_t A, uint64_t B, double (*RealOf)(uint64_t)) {
  return RealOf(A) * RealOf(B) + RealOf(A >> 16) * RealOf(B >> 16);
}

uint64_t Type::encode(Value Number) const {
  if (Kind != Float)
    return Number.U & maxUIntN(Bits);
  if (Bits != 16)
    return Bits == 64 ? bit_cast<uint64_t>(Number.F)
                      : bit_cast<uint32_t>(static_cast<float>(Number.F));
  return halfOf(Number.F);
}

uint64_t Type::flushed(uint64_t Raw) const {
  return Kind == Float && Bits == 32 && !(Raw & 0x7F800000) ? Raw & 0x80000000
                                                            : Raw;
}

static uint64_t saturated(__int128 Exact, Type Ty) {
  bool IsSigned = Ty.Kind == Type::Signed;
  return std::clamp<__int128>(Exact, IsSigned ? minIntN(Ty.Bits) : 0,
                              IsSigned ? __int128(maxIntN(Ty.Bits))
                                       : maxUIntN(Ty.Bits));
}

static __int128 exact(Value Number, Type Ty) {
  return Ty.Kind == Type::Signed ? __int128(Number.i()) : Number.U;
}

/// Sets the flag if \p Exact does not fit.
static uint64_t carried(LaneOperands &L, __int128 Exact) {
  uint64_t Nearest = saturated(Exact, L.Suffix);
  L.Flag = exact(Nearest, L.Suffix) != Exact;
  return L.Clamps ? Nearest : static_cast<uint64_t>(Exact);
}

static uint64_t truncated(double Real, Type Ty) {
  return std::isnan(Real) ? 0
                          : saturated(static_cast<__int128>(
                                          std::clamp(Real, -0x1p64, 0x1p64)),
                                      Ty);
}

static uint64_t field(uint64_t Word, unsigned Offset, unsigned Width, Type Ty) {
  Word = Ty.Kind == Type::Signed ? int64_t(Word) >> Offset : Word >> Offset;
  return Width ? Type{std::min(Width, Ty.Bits), Ty.Kind}.decode(Word).U : 0;
}

static int64_t leadingZeros(uint64_t Word, unsigned Bits) {
  Word &= maxUIntN(Bits);
  return Word ? countl_zero(Word) - (64 - Bits) : -1;
}

static uint32_t permuteBytes(uint64_t Bytes, uint32_t Selectors) {
  uint32_t Result = 0;
  for (unsigned Shift = 0; Shift < 32; Shift += 8) {
    unsigned Pick = Selectors >> Shift & 0xFF;
    uint8_t Byte = Pick < 8     ? Bytes >> 8 * Pick
                   : Pick < 12  ? -(Bytes >> (16 * (Pick - 8) + 15) & 1)
                   : Pick == 12 ? 0
                                : 0xFF;
    Result |= uint32_t(Byte) << Shift;
  }
  return Result;
}

/// Applies the truth table of `v_bitop3`.
static uint64_t lookUpBits(const LaneOperands &L) {
  uint64_t Result = 0;
  for (unsigned Row = 0; Row < 8; ++Row)
    if (L.TruthTable >> Row & 1)
      Result |= (Row & 4 ? L.A.U : ~L.A.U) & (Row & 2 ? L.B.U : ~L.B.U) &
                (Row & 1 ? L.C.U : ~L.C.U);
  return Result;
}

static double fused(const LaneOperands &L, double A, double B, double C) {
  return L.Suffix.Bits == 32 ? std::fma(float(A), float(B), float(C))
                             : std::fma(A, B, C);
}

/// The minimum, with -0 below +0 and a NaN ignored.
static double least(double A, double B) {
  return A == B ? (std::signbit(A) ? A : B) : std::fmin(A, B);
}
static double most(double A, double B) { return -least(-A, -B); }
static double unlessNan(const LaneOperands &L, double Result) {
  return std::isunordered(L.A.F, L.B.F) ? NAN : Result;
}

// This is v_div_fixup. The emulator's v_div_scale does not scale, so the
// quotient that the kernel computed in A is right only for moderate exponents.
static double fixedQuotient(const LaneOperands &L) {
  double Quotient = L.C.F / L.B.F;
  bool IsModerate = all_of(ArrayRef{L.B.F, L.C.F, Quotient}, [](double Number) {
    return std::abs(Number) > 0x1p-60 && std::abs(Number) < 0x1p60;
  });
  return IsModerate ? std::copysign(L.A.F, Quotient) : Quotient;
}

/// The number of the bit that `v_cmp_class` tests.
static unsigned classOf(Value Number, Type Ty) {
  unsigned Fraction = Ty.Bits == 64 ? 52 : Ty.Bits == 32 ? 23 : 10;
  if (std::isnan(Number.F))
    return Number.U >> (Fraction - 1) & 1;
  bool IsNormal = (Number.U & maxUIntN(Ty.Bits - 1)) >> Fraction;
  unsigned Magnitude = std::isinf(Number.F) ? 3 : IsNormal ? 2 : Number.F != 0;
  return std::signbit(Number.F) ? 5 - Magnitude : 6 + Magnitude;
}

static double exponentOf(double Real, int &Exponent) {
  return std::isfinite(Real) ? std::frexp(Real, &Exponent) : Real;
}

namespace {
struct Row {
  enum Suffixes : uint8_t { Int, Real, Any } SuffixKind;
  StringLiteral Names, Signature;
  Value (*Compute)(LaneOperands &);
};
} // namespace

constexpr Row Rows[] = {
#define OPERATION(SuffixKind, Names, Signature, ...)                           \
  {Row::SuffixKind, Names, Signature, [](LaneOperands &L) -> Value {           \
     [[maybe_unused]] auto &[A, B, C, D, Flag, Clamps, Id, N, Table] = L;      \
     [[maybe_unused]] unsigned Shift = N.Bits - 1;                             \
     __VA_ARGS__;                                                              \
   }},
#include "Emulator/Instructions/Operations.def"
};

static const Row *findRow(StringRef Name, Row::Suffixes Kind) {
  static const StringMap<SmallVector<const Row *, 2>> ByName = [] {
    StringMap<SmallVector<const Row *, 2>> Map;
    for (const Row &Candidate : Rows)
      for (StringRef Alias : split(Candidate.Names, ' '))
        Map[Alias].push_back(&Candidate);
    return Map;
  }();
  for (const Row *Candidate : ByName.lookup(Name))
    if (Candidate->SuffixKind == Kind || Candidate->SuffixKind == Row::Any)
      return Candidate;
  return nullptr;
}

std::optional<Operation> sqtt::emulator::findOperation(StringRef Name,
                                                       bool IsScalar) {
  auto [Stem, SuffixText] = Name.rsplit('_');
  Type Suffix = Type::parse(SuffixText).value_or(Type{32});
  const Row *Match = nullptr;
  for (StringRef Key : {Name, Stem})
    for (StringRef Unit : {IsScalar ? "s_" : "v_", ""})
      if (!Match && (Key == Name || Type::parse(SuffixText)))
        Match = findRow((Unit + Key).str(),
                        Suffix.Kind == Type::Float ? Row::Real : Row::Int);
  if (!Match)
    return std::nullopt;

  auto TypeOf = [&](char Letter) {
    constexpr std::pair<char, StringLiteral> Letters[] = {
        {'h', "u16"}, {'k', "i16"}, {'u', "u32"}, {'i', "i32"}, {'U', "u64"},
        {'I', "i64"}, {'e', "f16"}, {'f', "f32"}, {'d', "f64"}};
    for (auto [Code, Text] : Letters)
      if (Code == Letter)
        return Type::parse(Text).value_or(Suffix);
    return Suffix;
  };
  Operation Op;
  Op.Compute = Match->Compute;
  Op.Suffix = Suffix;
  StringRef Signature = Match->Signature;
  Op.TestsResult = Signature.consume_front("!");
  Op.ReadsResult = Signature.consume_front("+");
  Op.TakesFlag = Signature.consume_back("m");
  Op.Result = TypeOf(Signature[0]);
  for (char Letter : Signature.drop_front(2))
    Op.Sources.push_back(TypeOf(Letter));
  return Op;
}

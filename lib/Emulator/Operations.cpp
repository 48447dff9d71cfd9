//===- Operations.cpp - What arithmetic does in one lane ------------------===//

#include "Emulator/Operations.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>

using namespace llvm;
using namespace sqtt::emulator;

std::optional<Type> Type::parse(StringRef Suffix) {
  Type Own{0, Suffix.starts_with("f")   ? Float
              : Suffix.starts_with("i") ? Signed
                                        : Unsigned};
  if (Suffix.empty() || !StringRef("buif").contains(Suffix[0]) ||
      !to_integer(Suffix.drop_front(), Own.Bits, 10) || !Own.Bits)
    return std::nullopt;
  return Own;
}

Value Type::decode(uint64_t Raw) const {
  if (Kind != Float)
    return Kind == Signed ? SignExtend64(Raw, Bits) : Raw & maxUIntN(Bits);
  Value Own = Bits == 64 ? bit_cast<double>(Raw)
              : Bits == 32
                  ? bit_cast<float>(static_cast<uint32_t>(Raw))
                  : APFloat(APFloat::IEEEhalf(), APInt(16, Raw & 0xFFFF))
                        .convertToDouble();
  Own.U = Raw & maxUIntN(Bits);
  return Own;
}

static uint64_t narrowed(double Real, const fltSemantics &To,
                         RoundingMode Rounding) {
  APFloat Own(Real);
  bool IsInexact = false;
  Own.convert(To, Rounding, &IsInexact);
  return Own.bitcastToAPInt().getZExtValue();
}
static uint64_t halfOf(double Real,
                       RoundingMode Rounding = APFloat::rmNearestTiesToEven) {
  return narrowed(Real, APFloat::IEEEhalf(), Rounding);
}
static uint64_t bfloatOf(double Real) {
  return narrowed(Real, APFloat::BFloat(), APFloat::rmNearestTiesToEven);
}

uint64_t Type::encode(Value Own) const {
  if (Kind != Float)
    return Own.U & maxUIntN(Bits);
  if (Bits != 16)
    return Bits == 64 ? bit_cast<uint64_t>(Own.F)
                      : bit_cast<uint32_t>(static_cast<float>(Own.F));
  return halfOf(Own.F);
}

uint64_t Type::flushed(uint64_t Raw) const {
  return Kind == Float && Bits == 32 && !(Raw & 0x7F800000) ? Raw & 0x80000000
                                                            : Raw;
}

static uint64_t saturated(__int128 Exact, Type To) {
  bool IsSigned = To.Kind == Type::Signed;
  return std::clamp<__int128>(Exact, IsSigned ? minIntN(To.Bits) : 0,
                              IsSigned ? __int128(maxIntN(To.Bits))
                                       : maxUIntN(To.Bits));
}

static __int128 exact(Value Own, Type Of) {
  return Of.Kind == Type::Signed ? __int128(Own.i()) : Own.U;
}

/// Sets the flag if \p Exact does not fit.
static uint64_t carried(Lane &L, __int128 Exact) {
  uint64_t Nearest = saturated(Exact, L.N);
  L.Flag = exact(Nearest, L.N) != Exact;
  return L.Clamps ? Nearest : static_cast<uint64_t>(Exact);
}

static uint64_t truncated(double Real, Type To) {
  return std::isnan(Real) ? 0
                          : saturated(static_cast<__int128>(
                                          std::clamp(Real, -0x1p64, 0x1p64)),
                                      To);
}

static uint64_t field(uint64_t From, unsigned Offset, unsigned Width, Type Of) {
  From = Of.Kind == Type::Signed ? int64_t(From) >> Offset : From >> Offset;
  return Width ? Type{std::min(Width, Of.Bits), Of.Kind}.decode(From).U : 0;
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

static uint64_t lookUpBits(const Lane &L) {
  uint64_t Result = 0;
  for (unsigned Row = 0; Row < 8; ++Row)
    if (L.TruthTable >> Row & 1)
      Result |= (Row & 4 ? L.A.U : ~L.A.U) & (Row & 2 ? L.B.U : ~L.B.U) &
                (Row & 1 ? L.C.U : ~L.C.U);
  return Result;
}

static double fused(const Lane &L, double A, double B, double C) {
  return L.N.Bits == 32 ? std::fma(float(A), float(B), float(C))
                        : std::fma(A, B, C);
}

static double least(double A, double B) {
  return A == B ? (std::signbit(A) ? A : B) : std::fmin(A, B);
}
static double most(double A, double B) { return -least(-A, -B); }
static double unlessNan(const Lane &L, double Result) {
  return std::isunordered(L.A.F, L.B.F) ? NAN : Result;
}

// Operands are not scaled here, so the steps before this one are right only for
// middling exponents.
static double fixedQuotient(const Lane &L) {
  double Quotient = L.C.F / L.B.F;
  bool IsMiddling = all_of(ArrayRef{L.B.F, L.C.F, Quotient}, [](double Own) {
    return std::abs(Own) > 0x1p-60 && std::abs(Own) < 0x1p60;
  });
  return IsMiddling ? std::copysign(L.A.F, Quotient) : Quotient;
}

/// The number of the bit that `v_cmp_class` tests.
static unsigned classOf(Value Own, Type Of) {
  unsigned Fraction = Of.Bits == 64 ? 52 : Of.Bits == 32 ? 23 : 10;
  if (std::isnan(Own.F))
    return Own.U >> (Fraction - 1) & 1;
  bool IsNormal = (Own.U & maxUIntN(Of.Bits - 1)) >> Fraction;
  unsigned Magnitude = std::isinf(Own.F) ? 3 : IsNormal ? 2 : Own.F != 0;
  return std::signbit(Own.F) ? 5 - Magnitude : 6 + Magnitude;
}

static double exponentOf(double Real, int &Exponent) {
  return std::isfinite(Real) ? std::frexp(Real, &Exponent) : Real;
}

namespace {
struct Row {
  enum Suffixes : uint8_t { Int, Real, Any } Takes;
  StringLiteral Names, Signature;
  Value (*Compute)(Lane &);
};
} // namespace

constexpr Row Rows[] = {
#define OPERATION(Takes, Names, Signature, ...)                                \
  {Row::Takes, Names, Signature, [](Lane &L) -> Value {                        \
     [[maybe_unused]] auto &[A, B, C, D, Flag, Clamps, Id, N, Table] = L;      \
     [[maybe_unused]] unsigned Shift = N.Bits - 1;                             \
     __VA_ARGS__;                                                              \
   }},
#include "Emulator/Operations.def"
};

static const Row *findRow(StringRef Name, Row::Suffixes Kind) {
  static const StringMap<SmallVector<const Row *, 2>> ByName = [] {
    StringMap<SmallVector<const Row *, 2>> Map;
    for (const Row &Own : Rows)
      for (StringRef Alias : split(Own.Names, ' '))
        Map[Alias].push_back(&Own);
    return Map;
  }();
  for (const Row *Own : ByName.lookup(Name))
    if (Own->Takes == Kind || Own->Takes == Row::Any)
      return Own;
  return nullptr;
}

std::optional<Operation> sqtt::emulator::findOperation(StringRef Name,
                                                       bool IsScalar) {
  auto [Stem, SuffixText] = Name.rsplit('_');
  Type Suffix = Type::parse(SuffixText).value_or(Type{32});
  const Row *Found = nullptr;
  for (StringRef Key : {Name, Stem})
    for (StringRef Unit : {IsScalar ? "s_" : "v_", ""})
      if (!Found && (Key == Name || Type::parse(SuffixText)))
        Found = findRow((Unit + Key).str(),
                        Suffix.Kind == Type::Float ? Row::Real : Row::Int);
  if (!Found)
    return std::nullopt;

  auto TypeOf = [&](char Letter) {
    constexpr std::pair<char, StringLiteral> Letters[] = {
        {'h', "u16"}, {'k', "i16"}, {'u', "u32"}, {'i', "i32"}, {'U', "u64"},
        {'I', "i64"}, {'e', "f16"}, {'f', "f32"}, {'d', "f64"}};
    for (auto [Own, Text] : Letters)
      if (Own == Letter)
        return Type::parse(Text).value_or(Suffix);
    return Suffix;
  };
  Operation Own;
  Own.Compute = Found->Compute;
  Own.Suffix = Suffix;
  StringRef Signature = Found->Signature;
  Own.TestsResult = Signature.consume_front("!");
  Own.ReadsResult = Signature.consume_front("+");
  Own.TakesFlag = Signature.consume_back("m");
  Own.Result = TypeOf(Signature[0]);
  for (char Letter : Signature.drop_front(2))
    Own.Sources.push_back(TypeOf(Letter));
  return Own;
}

//===- Arithmetic.cpp - Operations on registers, with their modifiers -----===//

#include "Emulator/Dpp.h"
#include "Emulator/Operations.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

namespace {

/// Some bits of a register.
struct Part {
  unsigned Shift = 0, Bits = 64;
};

struct Source {
  Operand From;
  Type As;
  Part Selected;
};

/// An operation with its operands. A packed instruction is two of these, and so
/// is a dual one.
struct Step {
  Operation Op;
  SmallVector<Source, 3> Sources;
  /// Any may be off.
  Operand Result, FlagIn, FlagOut;
  /// Where the result goes in its register, and what becomes of the rest.
  Part Place;
  enum Fills : uint8_t { Zeros, Sign, Old } Fill = Zeros;
  /// For a comparison: the outcomes for which it holds, as bits for less,
  /// equal, greater and unordered.
  std::optional<unsigned> Holds;
  bool WritesExec = false, Clamps = false;
  double Scale = 1;
  uint8_t TruthTable = 0;
  /// As Wave::IndexedOperands.
  unsigned Indexed = 0;
  std::optional<Dpp> Moves;
  Use FlagUse = Use::Vector;

  struct Outcome {
    Lanes Values;
    uint64_t Writes = 0, Flags = 0;
  };
  Value decode(const Wave &W, const Source &Own, uint64_t Raw) const;
  uint64_t evaluate(const Wave &W, Lane &L) const;
  Operand indexed(Wave &W, Operand Own, unsigned Position) const;
  void runOnScalars(Wave &W, bool IsVectorUnit) const;
  Outcome compute(Wave &W) const;
  void commit(Wave &W, Outcome &Out) const;
};

} // namespace

static bool flushesDenormals(const Wave &W) { return !(W.Mode & 0x30); }

static Halves halvesOf(Part Own) {
  return Own.Bits > 16 ? BothHalves : Own.Shift < 16 ? LowHalf : HighHalf;
}

Value Step::decode(const Wave &W, const Source &Own, uint64_t Raw) const {
  Raw = Type{Own.Selected.Bits,
             Own.From.IsSignExtended ? Type::Signed : Type::Unsigned}
            .decode(Raw >> Own.Selected.Shift)
            .U;
  uint64_t SignBit = uint64_t(1) << (Own.As.Bits - 1);
  Raw = (Own.From.IsAbsolute ? Raw & ~SignBit : Raw) ^
        (Own.From.IsNegated ? SignBit : 0);
  return Own.As.decode(flushesDenormals(W) ? Own.As.flushed(Raw) : Raw);
}

uint64_t Step::evaluate(const Wave &W, Lane &L) const {
  L.N = Op.Suffix;
  L.Clamps = Clamps;
  L.TruthTable = TruthTable;
  Value Own = Op.Compute(L);
  if (Holds)
    L.Flag = *Holds >> Own.U & 1;
  Own.F *= Scale;
  if (Clamps)
    Own.F = Own.F > 0 ? std::min(Own.F, 1.0) : 0;
  uint64_t Raw = Op.Result.encode(Own);
  return flushesDenormals(W) ? Op.Result.flushed(Raw) : Raw;
}

Operand Step::indexed(Wave &W, Operand Own, unsigned Position) const {
  bool IsVector = Own.Kind == Operand::Vector;
  if (!((Indexed | (IsVector ? W.IndexedOperands : 0)) >> Position & 1))
    return Own;
  uint64_t Register =
      Own.Register +
      (W.IndexedOperands ? W.Scalars[M0] & 0xFF : uint64_t(W.Scalars[M0]));
  // Hardware reads register 0 instead, and drops a write.
  Own.Register =
      Register + Own.Count <= (IsVector ? VectorCount : unsigned(Vcc))
          ? Register
          : 0;
  if (Own.Register != Register && Position == 3)
    Own.Kind = Operand::Off;
  return Own;
}

void Step::runOnScalars(Wave &W, bool IsVectorUnit) const {
  Lane L;
  Value *Inputs[] = {&L.A, &L.B, &L.C};
  for (auto [Index, Own] : enumerate(Sources))
    *Inputs[Index] = decode(W, Own,
                            W.read(indexed(W, Own.From, Index),
                                   IsVectorUnit ? Use::Vector : Use::Scalar,
                                   Own.As.Bits, Own.As.Kind == Type::Float));
  if (Op.ReadsResult)
    L.D = Op.Result.decode(W.read(Result));
  L.Flag = W.Scc;
  uint64_t Raw = evaluate(W, L);
  if (!IsVectorUnit)
    W.Scc = Op.TestsResult ? Raw != 0 : L.Flag;
  if (WritesExec) {
    // s_*_saveexec keeps the old mask, and s_*_wrexec the new one.
    W.write(Sources.back().From, Raw);
    Raw = Fill == Old ? L.B.U : Raw;
  }
  W.write(indexed(W, Result, 3), Raw, IsVectorUnit);
}

Step::Outcome Step::compute(Wave &W) const {
  Outcome Out;
  Out.Writes = W.exec();
  Lanes Raw[4];
  for (auto [Index, Own] : enumerate(Sources))
    W.read(indexed(W, Own.From, Index), Raw[Index],
           Moves && !Index ? Use::Dpp : Use::Vector, Own.As.Bits,
           Own.As.Kind == Type::Float, halvesOf(Own.Selected));
  if (Op.ReadsResult)
    W.read(Result, Raw[3], Use::Vector, 32, false, halvesOf(Place));
  if (Moves)
    Out.Writes = Moves->apply(W, Raw[0]);
  uint64_t FlagsIn =
      Op.TakesFlag
          ? W.read(FlagIn.Kind == Operand::Off ? W.laneMask(Vcc) : FlagIn,
                   FlagUse)
          : 0;
  forLanes(Out.Writes, [&](unsigned Id) {
    Lane L;
    Value *Inputs[] = {&L.A, &L.B, &L.C};
    for (size_t Index = 0; Index < Sources.size(); ++Index)
      *Inputs[Index] = decode(W, Sources[Index], Raw[Index][Id]);
    if (Op.ReadsResult)
      L.D = Op.Result.decode(Raw[3][Id] >> Place.Shift);
    L.Id = Id;
    L.Flag = FlagsIn >> Id & 1;
    Out.Values[Id] = evaluate(W, L);
    Out.Flags |= uint64_t(L.Flag) << Id;
  });
  return Out;
}

void Step::commit(Wave &W, Outcome &Out) const {
  W.write(FlagOut, Out.Flags, /*ByVectorUnit=*/true);
  if (WritesExec)
    W.write(W.laneMask(Exec), Out.Flags, /*ByVectorUnit=*/true);
  Operand To = indexed(W, Result, 3);
  if (To.Kind != Operand::Vector)
    return;
  if (Place.Bits < 32)
    forLanes(Out.Writes, [&](unsigned Id) {
      uint64_t Rest =
          W.Vectors[To.Register][Id] & ~(maxUIntN(Place.Bits) << Place.Shift);
      Type Kept{Place.Bits, Fill == Sign ? Type::Signed : Type::Unsigned};
      Out.Values[Id] = Kept.decode(Out.Values[Id]).U << Place.Shift |
                       (Fill == Old ? Rest : 0);
    });
  W.write(To, Out.Values, Out.Writes,
          Fill == Old ? halvesOf(Place) : BothHalves);
}

static std::optional<unsigned> outcomesOf(StringRef Condition, bool IsFloat) {
  constexpr StringLiteral ByOutcomes[] = {
      "f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
      "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "t"};
  const auto *Found = find(ByOutcomes, Condition == "ne" && !IsFloat ? "lg"
                                       : Condition == "tru" ? "t"
                                                            : Condition);
  return Found == std::end(ByOutcomes)
             ? std::nullopt
             : std::optional<unsigned>(Found - ByOutcomes);
}

static std::optional<Part> takeSelection(Statement &Own, StringRef Name) {
  std::string Text = Own.take(Name).value_or("DWORD");
  if (Text == "DWORD")
    return std::nullopt;
  unsigned Bits = Text.front() == 'B' ? 8 : 16;
  return Part{Bits * (Text.back() - '0'), Bits};
}

/// Finds the operation of a mnemonic that is made of parts, and adds the
/// operands that it implies.
static bool findStep(StringRef Name, bool IsScalar,
                     SmallVectorImpl<Operand> &Operands, Step &Own) {
  std::string Plain = Name.str();
  auto [Stem, Suffix] = Name.rsplit('_');
  if (auto [Kind, Condition] = Stem.split('_');
      Kind == "cmp" || Kind == "cmpx" || Kind == "cmpk") {
    bool IsClass = Condition == "class";
    Own.Holds = IsClass ? 0b10 : outcomesOf(Condition, Suffix.starts_with("f"));
    Own.WritesExec = Kind == "cmpx";
    Plain = ((IsClass          ? "class_"
              : Kind == "cmpk" ? "cmpk_"
                               : "cmp_") +
             Suffix)
                .str();
    if (!Own.Holds)
      return false;
    if (Operands.size() == 3)
      Own.FlagOut = std::exchange(Operands[0], {});
    else
      Operands.insert(Operands.begin(), Operand());
  } else if (Stem.starts_with("bitcmp")) {
    Operands.insert(Operands.begin(), Operand());
  } else if (bool Saves = Stem.consume_back("_saveexec");
             Saves || Stem.consume_back("_wrexec")) {
    Plain = (Stem + "_" + Suffix).str();
    Own.WritesExec = true;
    Own.Fill = Saves ? Step::Old : Step::Zeros;
    Operands.push_back(Operand::scalar(Exec, Suffix == "b64" ? 2 : 1));
  } else if (Stem.consume_front("movrel")) {
    Plain = ("mov_" + Suffix).str();
    Own.Indexed = Stem.contains('s') | Stem.contains('d') << 3;
    if (Stem.contains('_'))
      return false;
  }
  std::optional<Operation> Found = findOperation(Plain, IsScalar);
  Own.Op = Found.value_or(Operation());
  return Found.has_value();
}

static std::optional<Step> makeStep(Statement &Given, StringRef Name,
                                    bool IsScalar, const Gpu &Chip) {
  Step Own;
  auto Operands = Given.Operands;
  if (!findStep(Name, IsScalar, Operands, Own) ||
      Operands.size() <= Own.Op.Sources.size())
    return std::nullopt;
  if (Own.Op.TakesFlag && Operands.size() > Own.Op.Sources.size() + 1)
    Own.FlagIn = Operands.pop_back_val();
  if (Name.starts_with("div_fmas"))
    Own.FlagUse = Use::DivisionFlag;
  if (Operands.size() > Own.Op.Sources.size() + 2)
    return std::nullopt;
  if (Operands.size() == Own.Op.Sources.size() + 2)
    Own.FlagOut = Operands[1];
  Own.Result = Operands[0];

  unsigned HighHalves = Given.takeBits("op_sel");
  for (auto [Index, As] : enumerate(Own.Op.Sources)) {
    Operand From = Operands[Operands.size() - Own.Op.Sources.size() + Index];
    Part Default =
        As.Bits > 16
            ? Part()
            : Part{From.IsHighHalf || HighHalves >> Index & 1 ? 16U : 0, 16};
    Own.Sources.push_back(
        {From, As,
         takeSelection(Given, "src" + std::to_string(Index) + "_sel")
             .value_or(Default)});
  }
  if (Own.Op.Result.Bits == 16 && !IsScalar) {
    bool IsHigh = Own.Result.IsHighHalf || HighHalves >> Own.Sources.size();
    Own.Place = {IsHigh ? 16U : 0, 16};
    Own.Fill = IsHigh || Chip.Gen != Generation::Gfx9 ? Step::Old : Step::Zeros;
  }
  Own.Place = takeSelection(Given, "dst_sel").value_or(Own.Place);
  if (std::optional<std::string> Unused = Given.take("dst_unused"))
    Own.Fill = *Unused == "UNUSED_PAD"    ? Step::Zeros
               : *Unused == "UNUSED_SEXT" ? Step::Sign
                                          : Step::Old;
  Own.Clamps = Given.take("clamp").has_value();
  Own.Scale =
      double(Given.takeNumber("mul", 1)) / double(Given.takeNumber("div", 1));
  Own.TruthTable = Given.takeNumber("bitop3");
  Own.Moves = Dpp::take(Given);
  return Own;
}

/// All sources are read before any result is written.
static Action runTogether(Step First, Step Second) {
  return [First = std::move(First), Second = std::move(Second)](Wave &W) {
    Step::Outcome One = First.compute(W), Other = Second.compute(W);
    First.commit(W, One);
    Second.commit(W, Other);
  };
}

static Action bindPacked(Statement &Given, StringRef Name, const Gpu &Chip) {
  const unsigned Picks[] = {Given.takeBits("op_sel"),
                            Given.takeBits("op_sel_hi", 7)};
  const unsigned Negates[] = {Given.takeBits("neg_lo"),
                              Given.takeBits("neg_hi")};
  bool IsMove = Name == "mov_b32";
  std::optional<Step> Whole =
      makeStep(Given, IsMove ? "or_b32" : Name, false, Chip);
  if (!Whole)
    return nullptr;
  Step Halves[] = {*Whole, *Whole};
  unsigned Bits = Whole->Op.Suffix.Bits;
  for (unsigned Half : {0, 1}) {
    Step &Own = Halves[Half];
    for (auto [Index, In] : enumerate(Own.Sources)) {
      In.Selected = {Bits * (Picks[IsMove ? 0 : Half] >> Index & 1), Bits};
      // The half that is not used may still be on its way.
      if (Bits == 32 && In.From.Count == 2)
        In = {In.From.part(In.Selected.Shift / 32), In.As, {}};
      In.From.IsNegated = Negates[Half] >> Index & 1;
    }
    // A move takes one half from each source.
    if (IsMove)
      Own.Sources[1 - Half] = Own.Sources[Half];
    Own.Result = Whole->Result.part(Bits == 32 ? Half : 0);
    Own.Place = Bits == 32 ? Part() : Part{16 * Half, 16};
    Own.Fill = Step::Old;
  }
  return runTogether(Halves[0], Halves[1]);
}

/// Each source of `v_fma_mix*` is a float, or a half in either half of its
/// register.
static std::optional<Step> makeMixedStep(Statement &Given, StringRef Name,
                                         const Gpu &Chip) {
  unsigned AreHigh = Given.takeBits("op_sel"),
           AreHalves = Given.takeBits("op_sel_hi");
  std::optional<Step> Own = makeStep(Given, "fma_f32", false, Chip);
  if (!Own)
    return Own;
  for (auto [Index, In] : enumerate(Own->Sources))
    if (AreHalves >> Index & 1)
      In = {In.From, {16, Type::Float}, {AreHigh >> Index & 1 ? 16U : 0, 16}};
  if (Name != "fma_mix_f32") {
    Own->Op.Result.Bits = 16;
    Own->Place = {Name == "fma_mixhi_f16" ? 16U : 0, 16};
    Own->Fill = Step::Old;
  }
  return Own;
}

Action sqtt::emulator::bindDual(Statement &First, Statement &Second,
                                const Gpu &Chip) {
  constexpr size_t Prefix = StringLiteral("v_dual_").size();
  std::optional<Step> One =
      makeStep(First, StringRef(First.Mnemonic).substr(Prefix), false, Chip);
  std::optional<Step> Other =
      makeStep(Second, StringRef(Second.Mnemonic).substr(Prefix), false, Chip);
  return One && Other ? runTogether(*One, *Other) : nullptr;
}

Action sqtt::emulator::bindArithmetic(Statement &Own, const Gpu &Chip) {
  StringRef Name = Own.Mnemonic;
  if (Name.consume_front("v_pk_"))
    return bindPacked(Own, Name, Chip);
  bool IsVectorUnit = Name.consume_front("v_"),
       IsScalar = Name.consume_front("s_");
  std::optional<Step> Only =
      is_contained({"fma_mix_f32", "fma_mixlo_f16", "fma_mixhi_f16"}, Name)
          ? makeMixedStep(Own, Name, Chip)
      : IsVectorUnit || IsScalar ? makeStep(Own, Name, IsScalar, Chip)
                                 : std::nullopt;
  if (!Only)
    return nullptr;
  if (IsScalar)
    return [Only = *Only, IsVectorUnit](Wave &W) {
      Only.runOnScalars(W, IsVectorUnit);
    };
  return [Only = *Only](Wave &W) {
    Step::Outcome Out = Only.compute(W);
    Only.commit(W, Out);
  };
}

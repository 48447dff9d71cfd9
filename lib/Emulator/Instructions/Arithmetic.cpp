//===- Arithmetic.cpp - Operations on registers, with their modifiers -----===//

#include "Emulator/Instructions/Dpp.h"
#include "Emulator/Instructions/Operations.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

namespace {

/// Some bits of a register.
struct BitField {
  unsigned Shift = 0, Bits = 64;
};

struct Source {
  AsmOperand Location;
  Type Ty;
  BitField Selected;
};

/// An operation with its operands. A packed instruction is two of these, and so
/// is a dual one.
struct BoundOperation {
  Operation Op;
  SmallVector<Source, 3> Sources;
  /// Any of these may be off.
  AsmOperand Result, FlagIn, FlagOut;
  /// Where the result goes in its register, and what becomes of the rest.
  BitField ResultField;
  enum Fills : uint8_t { Zeros, Sign, Old } Fill = Zeros;
  /// For a comparison: the outcomes for which it holds, as bits for less,
  /// equal, greater and unordered.
  std::optional<unsigned> TrueOutcomes;
  bool WritesExec = false, Clamps = false;
  double Scale = 1;
  uint8_t TruthTable = 0;
  /// The operands that `movrel` indexes by M0, as bits like those of
  /// Wave::IndexedOperands.
  unsigned Indexed = 0;
  std::optional<Dpp> LaneShuffle;
  ReadPurpose FlagPurpose = ReadPurpose::LaneMask;

  struct Outcome {
    Lanes Values;
    uint64_t WrittenLanes = 0, Flags = 0;
  };
  Value decode(const Wave &W, const Source &Src, uint64_t Raw) const;
  uint64_t evaluate(const Wave &W, LaneOperands &L) const;
  AsmOperand indexed(Wave &W, AsmOperand Registers, unsigned Position) const;
  void runOnScalars(Wave &W, bool IsVectorUnit) const;
  Outcome compute(Wave &W) const;
  void commit(Wave &W, Outcome &Out) const;
};

} // namespace

static bool flushesDenormals(const Wave &W) { return !(W.Mode & 0x30); }

static Halves halvesOf(BitField Field) {
  return Field.Bits > 16 ? BothHalves : Field.Shift < 16 ? LowHalf : HighHalf;
}

Value BoundOperation::decode(const Wave &W, const Source &Src,
                             uint64_t Raw) const {
  Raw = Type{Src.Selected.Bits,
             Src.Location.IsSignExtended ? Type::Signed : Type::Unsigned}
            .decode(Raw >> Src.Selected.Shift)
            .U;
  uint64_t SignBit = uint64_t(1) << (Src.Ty.Bits - 1);
  Raw = (Src.Location.IsAbsolute ? Raw & ~SignBit : Raw) ^
        (Src.Location.IsNegated ? SignBit : 0);
  return Src.Ty.decode(flushesDenormals(W) ? Src.Ty.flushed(Raw) : Raw);
}

uint64_t BoundOperation::evaluate(const Wave &W, LaneOperands &L) const {
  L.Suffix = Op.Suffix;
  L.Clamps = Clamps;
  L.TruthTable = TruthTable;
  Value Computed = Op.Compute(L);
  if (TrueOutcomes)
    L.Flag = *TrueOutcomes >> Computed.U & 1;
  Computed.F *= Scale;
  if (Clamps)
    Computed.F = Computed.F > 0 ? std::min(Computed.F, 1.0) : 0;
  uint64_t Raw = Op.Result.encode(Computed);
  return flushesDenormals(W) ? Op.Result.flushed(Raw) : Raw;
}

AsmOperand BoundOperation::indexed(Wave &W, AsmOperand Registers,
                                   unsigned Position) const {
  bool IsVector = Registers.Kind == AsmOperand::Vector;
  if (!((Indexed | (IsVector ? W.IndexedOperands : 0)) >> Position & 1))
    return Registers;
  uint64_t Register =
      Registers.Register + (W.IndexedOperands ? W.Scalars[reg::M0] & 0xFF
                                              : uint64_t(W.Scalars[reg::M0]));
  // Out of range, hardware reads the first register instead, and drops a write.
  Registers.Register =
      Register + Registers.Count <= (IsVector ? reg::Scc : reg::Vcc) ? Register
      : IsVector ? reg::FirstVgpr
                 : 0;
  if (Registers.Register != Register && Position == 3)
    Registers.Kind = AsmOperand::Off;
  return Registers;
}

void BoundOperation::runOnScalars(Wave &W, bool IsVectorUnit) const {
  LaneOperands L;
  Value *Inputs[] = {&L.A, &L.B, &L.C};
  for (auto [Index, Src] : enumerate(Sources))
    *Inputs[Index] =
        decode(W, Src,
               W.read(indexed(W, Src.Location, Index),
                      IsVectorUnit ? ReadPurpose::Vector : ReadPurpose::Scalar,
                      Src.Ty.Bits, Src.Ty.Kind == Type::Float));
  if (Op.ReadsResult)
    L.D = Op.Result.decode(W.read(Result));
  L.Flag = W.Scc;
  uint64_t Raw = evaluate(W, L);
  if (!IsVectorUnit)
    W.Scc = Op.TestsResult ? Raw != 0 : L.Flag;
  if (WritesExec) {
    // s_*_saveexec keeps the old mask, and s_*_wrexec the new one.
    W.write(Sources.back().Location, Raw);
    Raw = Fill == Old ? L.B.U : Raw;
  }
  W.write(indexed(W, Result, 3), Raw, IsVectorUnit);
}

BoundOperation::Outcome BoundOperation::compute(Wave &W) const {
  Outcome Out;
  Out.WrittenLanes = W.exec();
  Lanes Raw[4];
  for (auto [Index, Src] : enumerate(Sources))
    W.read(indexed(W, Src.Location, Index), Raw[Index],
           LaneShuffle && !Index ? ReadPurpose::Dpp : ReadPurpose::Vector,
           Src.Ty.Bits, Src.Ty.Kind == Type::Float, halvesOf(Src.Selected));
  if (Op.ReadsResult)
    W.read(Result, Raw[3], ReadPurpose::Vector, 32, false,
           halvesOf(ResultField));
  if (LaneShuffle)
    Out.WrittenLanes = LaneShuffle->apply(W, Raw[0]);
  uint64_t FlagsIn = Op.TakesFlag ? W.read(FlagIn.Kind == AsmOperand::Off
                                               ? W.laneMask(reg::Vcc)
                                               : FlagIn,
                                           FlagPurpose)
                                  : 0;
  forEachLane(Out.WrittenLanes, [&](unsigned Id) {
    LaneOperands L;
    Value *Inputs[] = {&L.A, &L.B, &L.C};
    for (size_t Index = 0; Index < Sources.size(); ++Index)
      *Inputs[Index] = decode(W, Sources[Index], Raw[Index][Id]);
    if (Op.ReadsResult)
      L.D = Op.Result.decode(Raw[3][Id] >> ResultField.Shift);
    L.Id = Id;
    L.Flag = FlagsIn >> Id & 1;
    Out.Values[Id] = evaluate(W, L);
    Out.Flags |= uint64_t(L.Flag) << Id;
  });
  return Out;
}

void BoundOperation::commit(Wave &W, Outcome &Out) const {
  W.write(FlagOut, Out.Flags, /*ByVectorUnit=*/true);
  if (WritesExec)
    W.write(W.laneMask(reg::Exec), Out.Flags, /*ByVectorUnit=*/true);
  AsmOperand Destination = indexed(W, Result, 3);
  if (Destination.Kind != AsmOperand::Vector)
    return;
  if (ResultField.Bits < 32)
    forEachLane(Out.WrittenLanes, [&](unsigned Id) {
      uint64_t Rest = W.vector(Destination.Register)[Id] &
                      ~(maxUIntN(ResultField.Bits) << ResultField.Shift);
      Type Kept{ResultField.Bits, Fill == Sign ? Type::Signed : Type::Unsigned};
      Out.Values[Id] = Kept.decode(Out.Values[Id]).U << ResultField.Shift |
                       (Fill == Old ? Rest : 0);
    });
  W.write(Destination, Out.Values, Out.WrittenLanes,
          Fill == Old ? halvesOf(ResultField) : BothHalves);
}

static std::optional<unsigned> outcomesOf(StringRef Condition, bool IsFloat) {
  constexpr StringLiteral ByOutcomes[] = {
      "f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
      "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "t"};
  const auto *It = find(ByOutcomes, Condition == "ne" && !IsFloat ? "lg"
                                    : Condition == "tru"          ? "t"
                                                                  : Condition);
  return It == std::end(ByOutcomes) ? std::nullopt
                                    : std::optional<unsigned>(It - ByOutcomes);
}

/// Takes an SDWA selection such as `BYTE_1`.
static std::optional<BitField> takeSelection(Statement &Stmt, StringRef Name) {
  std::string Text = Stmt.take(Name).value_or("DWORD");
  if (Text == "DWORD")
    return std::nullopt;
  unsigned Bits = Text.front() == 'B' ? 8 : 16;
  return BitField{Bits * (Text.back() - '0'), Bits};
}

/// Finds the operation behind a mnemonic, which may also hold a condition,
/// `saveexec` or `movrel`, and adds the operands that these imply.
static bool resolveMnemonic(StringRef Name, bool IsScalar,
                            SmallVectorImpl<AsmOperand> &Operands,
                            BoundOperation &Bound) {
  std::string Plain = Name.str();
  auto [Stem, Suffix] = Name.rsplit('_');
  if (auto [Kind, Condition] = Stem.split('_');
      Kind == "cmp" || Kind == "cmpx" || Kind == "cmpk") {
    bool IsClass = Condition == "class";
    Bound.TrueOutcomes =
        IsClass ? 0b10 : outcomesOf(Condition, Suffix.starts_with("f"));
    Bound.WritesExec = Kind == "cmpx";
    Plain = ((IsClass          ? "class_"
              : Kind == "cmpk" ? "cmpk_"
                               : "cmp_") +
             Suffix)
                .str();
    if (!Bound.TrueOutcomes)
      return false;
    if (Operands.size() == 3)
      Bound.FlagOut = std::exchange(Operands[0], {});
    else
      Operands.insert(Operands.begin(), AsmOperand());
  } else if (Stem.starts_with("bitcmp")) {
    Operands.insert(Operands.begin(), AsmOperand());
  } else if (bool Saves = Stem.consume_back("_saveexec");
             Saves || Stem.consume_back("_wrexec")) {
    Plain = (Stem + "_" + Suffix).str();
    Bound.WritesExec = true;
    Bound.Fill = Saves ? BoundOperation::Old : BoundOperation::Zeros;
    Operands.push_back(AsmOperand::scalar(reg::Exec, Suffix == "b64" ? 2 : 1));
  } else if (Stem.consume_front("movrel")) {
    Plain = ("mov_" + Suffix).str();
    Bound.Indexed = Stem.contains('s') | Stem.contains('d') << 3;
    if (Stem.contains('_'))
      return false;
  }
  std::optional<Operation> Op = findOperation(Plain, IsScalar);
  Bound.Op = Op.value_or(Operation());
  return Op.has_value();
}

static std::optional<BoundOperation>
bindOperation(Statement &Stmt, StringRef Name, bool IsScalar, const Gpu &Chip) {
  BoundOperation Bound;
  auto Operands = Stmt.Operands;
  if (!resolveMnemonic(Name, IsScalar, Operands, Bound) ||
      Operands.size() <= Bound.Op.Sources.size())
    return std::nullopt;
  if (Bound.Op.TakesFlag && Operands.size() > Bound.Op.Sources.size() + 1)
    Bound.FlagIn = Operands.pop_back_val();
  if (Name.starts_with("div_fmas"))
    Bound.FlagPurpose = ReadPurpose::DivisionFlag;
  if (Operands.size() > Bound.Op.Sources.size() + 2)
    return std::nullopt;
  if (Operands.size() == Bound.Op.Sources.size() + 2)
    Bound.FlagOut = Operands[1];
  Bound.Result = Operands[0];

  unsigned HighHalves = Stmt.takeBits("op_sel");
  for (auto [Index, Ty] : enumerate(Bound.Op.Sources)) {
    AsmOperand Location =
        Operands[Operands.size() - Bound.Op.Sources.size() + Index];
    BitField Default =
        Ty.Bits > 16
            ? BitField()
            : BitField{Location.IsHighHalf || HighHalves >> Index & 1 ? 16U : 0,
                       16};
    Bound.Sources.push_back(
        {Location, Ty,
         takeSelection(Stmt, "src" + std::to_string(Index) + "_sel")
             .value_or(Default)});
  }
  if (Bound.Op.Result.Bits == 16 && !IsScalar) {
    bool IsHigh = Bound.Result.IsHighHalf || HighHalves >> Bound.Sources.size();
    Bound.ResultField = {IsHigh ? 16U : 0, 16};
    Bound.Fill = IsHigh || Chip.Gen != Generation::Gfx9 ? BoundOperation::Old
                                                        : BoundOperation::Zeros;
  }
  Bound.ResultField =
      takeSelection(Stmt, "dst_sel").value_or(Bound.ResultField);
  if (std::optional<std::string> Unused = Stmt.take("dst_unused"))
    Bound.Fill = *Unused == "UNUSED_PAD"    ? BoundOperation::Zeros
                 : *Unused == "UNUSED_SEXT" ? BoundOperation::Sign
                                            : BoundOperation::Old;
  Bound.Clamps = Stmt.take("clamp").has_value();
  Bound.Scale =
      double(Stmt.takeNumber("mul", 1)) / double(Stmt.takeNumber("div", 1));
  Bound.TruthTable = Stmt.takeNumber("bitop3");
  Bound.LaneShuffle = Dpp::take(Stmt);
  return Bound;
}

/// All sources are read before any result is written.
static Action runTogether(BoundOperation First, BoundOperation Second) {
  return [First = std::move(First), Second = std::move(Second)](Wave &W) {
    BoundOperation::Outcome FirstOutcome = First.compute(W),
                            SecondOutcome = Second.compute(W);
    First.commit(W, FirstOutcome);
    Second.commit(W, SecondOutcome);
  };
}

static Action bindPacked(Statement &Stmt, StringRef Name, const Gpu &Chip) {
  const unsigned Selects[] = {Stmt.takeBits("op_sel"),
                              Stmt.takeBits("op_sel_hi", 7)};
  const unsigned Negates[] = {Stmt.takeBits("neg_lo"), Stmt.takeBits("neg_hi")};
  bool IsMove = Name == "mov_b32";
  std::optional<BoundOperation> Whole =
      bindOperation(Stmt, IsMove ? "or_b32" : Name, /*IsScalar=*/false, Chip);
  if (!Whole)
    return nullptr;
  BoundOperation HalfOps[] = {*Whole, *Whole};
  unsigned Bits = Whole->Op.Suffix.Bits;
  for (unsigned Half : {0, 1}) {
    BoundOperation &HalfOp = HalfOps[Half];
    for (auto [Index, Src] : enumerate(HalfOp.Sources)) {
      Src.Selected = {Bits * (Selects[IsMove ? 0 : Half] >> Index & 1), Bits};
      // Read only the selected register, since a load may still be writing the
      // other.
      if (Bits == 32 && Src.Location.Count == 2)
        Src = {Src.Location.slice(Src.Selected.Shift / 32), Src.Ty, {}};
      Src.Location.IsNegated = Negates[Half] >> Index & 1;
    }
    // A move takes one half from each source.
    if (IsMove)
      HalfOp.Sources[1 - Half] = HalfOp.Sources[Half];
    HalfOp.Result = Whole->Result.slice(Bits == 32 ? Half : 0);
    HalfOp.ResultField = Bits == 32 ? BitField() : BitField{16 * Half, 16};
    HalfOp.Fill = BoundOperation::Old;
  }
  return runTogether(HalfOps[0], HalfOps[1]);
}

/// Each source of `v_fma_mix*` is a float, or a half in either half of its
/// register.
static std::optional<BoundOperation>
bindMixedFma(Statement &Stmt, StringRef Name, const Gpu &Chip) {
  unsigned AreHigh = Stmt.takeBits("op_sel"),
           AreHalves = Stmt.takeBits("op_sel_hi");
  std::optional<BoundOperation> Bound =
      bindOperation(Stmt, "fma_f32", /*IsScalar=*/false, Chip);
  if (!Bound)
    return Bound;
  for (auto [Index, Src] : enumerate(Bound->Sources))
    if (AreHalves >> Index & 1)
      Src = {Src.Location,
             {16, Type::Float},
             {AreHigh >> Index & 1 ? 16U : 0, 16}};
  if (Name != "fma_mix_f32") {
    Bound->Op.Result.Bits = 16;
    Bound->ResultField = {Name == "fma_mixhi_f16" ? 16U : 0, 16};
    Bound->Fill = BoundOperation::Old;
  }
  return Bound;
}

Action sqtt::emulator::bindDual(Statement First, Statement Second,
                                const Gpu &Chip) {
  auto BindHalf = [&](Statement &Stmt) {
    return bindOperation(Stmt,
                         StringRef(Stmt.Mnemonic).substr(strlen("v_dual_")),
                         /*IsScalar=*/false, Chip);
  };
  std::optional<BoundOperation> X = BindHalf(First), Y = BindHalf(Second);
  return X && Y && First.isUnderstood() && Second.isUnderstood()
             ? runTogether(*X, *Y)
             : nullptr;
}

Action sqtt::emulator::bindArithmetic(Statement &Stmt, const Gpu &Chip) {
  StringRef Name = Stmt.Mnemonic;
  if (Name.consume_front("v_pk_"))
    return bindPacked(Stmt, Name, Chip);
  bool IsVectorUnit = Name.consume_front("v_"),
       IsScalar = Name.consume_front("s_");
  std::optional<BoundOperation> Bound =
      is_contained({"fma_mix_f32", "fma_mixlo_f16", "fma_mixhi_f16"}, Name)
          ? bindMixedFma(Stmt, Name, Chip)
      : IsVectorUnit || IsScalar ? bindOperation(Stmt, Name, IsScalar, Chip)
                                 : std::nullopt;
  if (!Bound)
    return nullptr;
  if (IsScalar)
    return [Bound = *Bound, IsVectorUnit](Wave &W) {
      Bound.runOnScalars(W, IsVectorUnit);
    };
  bool IsDoubleFma = Name == "fma_f64" || Name == "fmac_f64";
  return [Bound = *Bound, IsDoubleFma](Wave &W) {
    if (const char *Problem =
            IsDoubleFma ? W.Waits.Matrix.checkDoubleFma() : nullptr)
      W.fail(Problem);
    BoundOperation::Outcome Out = Bound.compute(W);
    Bound.commit(W, Out);
  };
}

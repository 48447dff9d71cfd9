//===- LoopPhases.cpp - Divides loops into phases -------------------------===//

#include "TraceAnalysis/Regions/LoopPhases.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

using Body = ArrayRef<const StaticInstruction *>;

/// Returns the loop directly within \p Outer that holds \p Inst, or null.
static const Loop *innerLoopOf(const StaticInstruction &Inst,
                               const Loop &Outer) {
  const Loop *Inner = Inst.loop();
  while (Inner && Inner->Parent != &Outer)
    Inner = Inner->Parent;
  return Inner;
}

static bool endsBarrier(const StaticInstruction &Inst) {
  return Inst.Kind == InstKind::Barrier &&
         Inst.Class != InstClass::BarrierSignal;
}

/// Sets the bit of each instruction that begins a phase. A run of matrix
/// instructions may have up to \p MaxGap others between any two.
static BitVector findCuts(Body Insts, const Loop &TheLoop, size_t MaxGap) {
  BitVector Cuts(Insts.size() + 1);
  std::optional<size_t> LastMatrix;
  auto EndRun = [&] {
    if (LastMatrix)
      Cuts.set(*LastMatrix + 1);
    LastMatrix.reset();
  };
  for (auto [Position, Inst] : enumerate(Insts)) {
    const Loop *Inner = innerLoopOf(*Inst, TheLoop);
    const StaticInstruction *Before = Position ? Insts[Position - 1] : nullptr;
    if (!Before || Inner != innerLoopOf(*Before, TheLoop) ||
        (!Inner &&
         (endsBarrier(*Before) || Inst->mnemonic().starts_with("s_setprio")))) {
      EndRun();
      Cuts.set(Position);
    }
    if (LastMatrix && Position - *LastMatrix > MaxGap + 1)
      EndRun();
    if (Inner || Inst->Kind != InstKind::Matrix)
      continue;
    if (!LastMatrix)
      Cuts.set(Position);
    LastMatrix = Position;
  }
  EndRun();
  Cuts.set(Insts.size());
  return Cuts;
}

static StringRef describe(Body Insts) {
  // A barrier says more of a phase than a stray access does.
  constexpr ptrdiff_t MinWork = 3;
  if (endsBarrier(*Insts.back()) &&
      count_if(Insts, [](const StaticInstruction *Inst) {
        return Inst->Kind == InstKind::Matrix || isMemory(Inst->Kind);
      }) < MinWork)
    return nameOf(InstKind::Barrier);
  auto Has = [&](InstKind Kind) {
    return any_of(Insts, [&](const StaticInstruction *Inst) {
      return Inst->Kind == Kind;
    });
  };
  for (InstKind Kind :
       {InstKind::Matrix, InstKind::Load, InstKind::Store, InstKind::LdsWrite,
        InstKind::LdsRead, InstKind::Scratch, InstKind::Barrier, InstKind::Wait,
        InstKind::Vector})
    if (Has(Kind))
      return nameOf(Kind);
  return nameOf(InstKind::Scalar);
}

/// Whether \p Insts are only a few instructions that take no time to speak of.
static bool isTrifle(Body Insts) {
  constexpr size_t MaxSize = 8;
  return Insts.size() <= MaxSize &&
         all_of(Insts, [](const StaticInstruction *Inst) {
           return Inst->Kind == InstKind::Vector ||
                  Inst->Kind == InstKind::Scalar ||
                  Inst->Kind == InstKind::Branch ||
                  Inst->Kind == InstKind::Other;
         });
}

// A trifle joins the phase after it, or else the one before.
static std::vector<LoopPhase> cut(Body Insts, const Loop &TheLoop,
                                  const BitVector &Cuts) {
  std::vector<LoopPhase> Phases;
  size_t Begin = 0;
  for (size_t End : drop_begin(Cuts.set_bits())) {
    Body Piece = Insts.slice(Begin, End - Begin);
    Begin = End;
    bool IsInner = innerLoopOf(*Piece.front(), TheLoop);
    if (Phases.empty() || IsInner || Phases.back().IsInnerLoop ||
        !(isTrifle(Phases.back().Instructions) ||
          (End == Insts.size() && isTrifle(Piece))))
      Phases.push_back({"", {}, IsInner});
    append_range(Phases.back().Instructions, Piece);
  }
  return Phases;
}

std::vector<LoopPhase> sqtt::splitIntoPhases(CodeModel &Model,
                                             const Loop &TheLoop) {
  constexpr size_t UsualGap = 16, MaxPhases = 24;
  const ControlFlow &Function = *Model.at(TheLoop.Where)->Function;
  std::vector<uint32_t> Members = TheLoop.Members;
  std::rotate(Members.begin(), lower_bound(Members, TheLoop.Header),
              Members.end());
  std::vector<const StaticInstruction *> Insts;
  for (uint32_t Index : Members)
    if (const StaticInstruction *Inst = Model.at(Function.Nodes[Index].Where);
        Inst && Inst->Class != InstClass::Silent)
      Insts.push_back(Inst);
  std::vector<LoopPhase> Phases;
  for (size_t Gap = UsualGap; !Insts.empty(); Gap *= 2) {
    Phases = cut(Insts, TheLoop, findCuts(Insts, TheLoop, Gap));
    if (Phases.size() <= MaxPhases || Gap > Insts.size())
      break;
  }
  for (auto [Index, Phase] : enumerate(Phases))
    Phase.Name =
        utostr(Index + 1) + "_" +
        (Phase.IsInnerLoop ? "loop" : describe(Phase.Instructions).str());
  return Phases;
}

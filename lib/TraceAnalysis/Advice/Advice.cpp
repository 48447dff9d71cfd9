//===- Advice.cpp - Applies the rules of advice to a profile --------------===//

#include "TraceAnalysis/Advice/Adviser.h"
#include "TraceAnalysis/Memory/MemoryUse.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

ArrayRef<AdviceRule> sqtt::adviceRules() {
  static constexpr AdviceRule Rules[] = {
#define RULE(Function, Kind, Page, Meaning) {Kind, Page, Meaning, Function},
#include "TraceAnalysis/Advice/Rules.def"
  };
  return Rules;
}

void LostCycles::add(const InstructionProfile &Row, uint64_t RowExposed,
                     uint64_t RowMaxSaving) {
  Rows.push_back(&Row);
  Exposed += RowExposed;
  MaxSaving += RowMaxSaving;
  WaveCycles += Row.WaveCost.cycles();
  if (RowExposed + RowMaxSaving > WorstCycles) {
    Worst = &Row;
    WorstCycles = RowExposed + RowMaxSaving;
  }
}

Trial &Trial::edit(ArrayRef<const StaticInstruction *> Insts,
                   const Edit &Change) {
  for (const StaticInstruction *Inst : Insts)
    Changes.Edits[Inst->Where] = Change;
  return *this;
}

Trial &Trial::edit(const LostCycles &Lost, const Edit &Change) {
  for (const InstructionProfile *Row : Lost.Rows)
    edit(Row->Inst, Change);
  return *this;
}

Adviser::Adviser(const ViewContext &Context, ArrayRef<LoopSummary> Loops)
    : Context(Context), Replays(forecasterIn(Context)),
      Profile(Replays.Profile), Loops(Loops) {
  for (const InstructionProfile &Row :
       make_second_range(Profile.Instructions)) {
    if (!Row.Inst)
      continue;
    const Loop *Innermost = Row.Inst->loop();
    Waiting[waitingCause(Profile, Row)][Innermost ? Innermost->Where : Pc()]
        .add(Row);
  }
}

bool Adviser::isLarge(const LostCycles &Lost) const {
  return Lost.Worst && double(Lost.Exposed) >=
                           MinShareForAdvice * double(Profile.simdCycles());
}

std::vector<const LostCycles *> Adviser::waitingFor(StringRef Cause) const {
  std::vector<const LostCycles *> Large;
  if (auto It = Waiting.find(Cause); It != Waiting.end())
    for (const LostCycles &Lost : make_second_range(It->second))
      if (isLarge(Lost))
        Large.push_back(&Lost);
  return Large;
}

bool Adviser::repeats(const LostCycles &Lost) const {
  return any_of(Loops, [&](const LoopSummary &Summary) {
    return Summary.TheLoop == Lost.Worst->Inst->loop() &&
           Summary.Tally->LaterIterations.count();
  });
}

Advice Adviser::weigh(StringRef Change, const LostCycles &Lost,
                      const Trial &Tried) const {
  auto SimdCycles = double(Profile.simdCycles());
  Advice Weighed;
  Weighed.Change = Change;
  if (Lost.Worst) {
    Weighed.Inst = Lost.Worst->Inst;
    Weighed.Share = double(Lost.Exposed) / SimdCycles;
    // Several waves may wait through one cycle, so MaxSaving may be too high.
    // No more can be gained there than all the gaps, or than the instructions'
    // share of the waves' cycles.
    Weighed.MaxGain =
        std::max(*Weighed.Share,
                 std::min({double(Lost.MaxSaving) / SimdCycles, gapShare(),
                           double(Lost.WaveCycles) /
                               double(Profile.Total.WaveCost.cycles())}));
  }
  std::optional<GainRange> Replayed =
      Replays.gainOf(Tried.Changes, MinGainForAdvice);
  Weighed.IsReplayed = Replayed.has_value();
  double Headroom = Replays.Peaks.Whole.headroom(Tried.Relieved, Tried.Kept);
  GainRange Gain =
      Replayed.value_or(GainRange{0, Tried.Reach * Weighed.Share.value_or(0)})
          .cappedAt(Headroom);
  Weighed.Gain = {Tried.Reach * std::max(Gain.Low, 0.0), Gain.High};
  // A replay also finds what the change saves at other instructions.
  Weighed.MaxGain = std::min(std::max(Weighed.MaxGain, Gain.High), Headroom);
  return Weighed;
}

Advice *Adviser::offer(Advice Weighed, const Twine &Subject) {
  // At a limit, only a change that moves the limit is worth trying.
  const RegionLimits &Whole = Replays.Peaks.Whole;
  if (Weighed.Gain &&
      (Weighed.Gain->High < MinGainForAdvice ||
       (Whole.isAtLimit() && Weighed.MaxGain <= Whole.headroom())))
    return nullptr;
  Weighed.Kind = CurrentRule->Kind;
  Weighed.Page = CurrentRule->Page;
  Weighed.Problem = Subject.str();
  if (Weighed.Share)
    Weighed.Problem += formatv(" takes {0:P0} of the cycles", *Weighed.Share);
  return &AllAdvice.emplace_back(std::move(Weighed));
}

const OccupancyProfile *Adviser::launch() const {
  return Profile.Options.TheSlice.isWhole() ? Profile.Occupancy : nullptr;
}

const MemoryUse *sqtt::tracedAddresses(const ViewContext &Context) {
  if (none_of(Context.Analyses.info().Engines,
              std::mem_fn(&EngineInfo::ShaderWords)))
    return nullptr;
  const MemoryUse &Traced = memoryUseOf(Context.Analyses);
  return Traced.Records ? &Traced : nullptr;
}

double Adviser::gapShare() const {
  return double(Profile.Total.Exposed.Waiting) / double(Profile.simdCycles());
}

static std::string shortLocation(const SourceFrame &Line) {
  return sys::path::filename(Line.location()).str();
}

std::string Adviser::describe(const StaticInstruction &Inst) const {
  SourceFrame Line = Profile.Model->lineOf(Inst.Where);
  return formatv("`{0}` ({1:x}{2})",
                 Inst.Kind == InstKind::Wait ? StringRef(Inst.Text)
                                             : Inst.mnemonic(),
                 Inst.Where.originalAddress(),
                 Line.Line ? ", " + shortLocation(Line) : "");
}

std::string Adviser::placeOf(const LostCycles &Lost) const {
  const Loop *Innermost = Lost.Worst->Inst->loop();
  if (!Innermost)
    return Loops.empty() ? "" : " outside loops";
  SourceFrame Line = lineOf(*Profile.Model, *Innermost);
  return " in the loop at " +
         (Line.Line
              ? shortLocation(Line)
              : formatv("{0:x}", Innermost->Where.originalAddress()).str());
}

std::vector<Advice> Adviser::applyRules() {
  for (const AdviceRule &Rule : adviceRules()) {
    CurrentRule = &Rule;
    Rule.Apply(*this);
  }
  std::vector<Advice> Ranked(AllAdvice.begin(), AllAdvice.end());
  // What traced addresses show comes first, because tracing them distorts the
  // times from which the other gains are estimated.
  rankBy(Ranked, [](const Advice &Piece) {
    return Piece.Gain ? Piece.Gain->middle() : 1;
  });
  std::vector<Advice> Agreeing;
  for (Advice &Piece : Ranked)
    if (none_of(Agreeing, [&](const Advice &Better) {
          return (Better.Raises & Piece.Lowers) |
                 (Better.Lowers & Piece.Raises);
        }))
      Agreeing.push_back(std::move(Piece));
  return Agreeing;
}

void sqtt::requireAdvice(const ViewContext &Context) {
  requireForecast(Context).TrackBarriers = true;
  requireMemoryUse(Context.Analyses, /*AssumedWidth=*/0);
}

std::vector<Advice> sqtt::advise(const ViewContext &Context,
                                 ArrayRef<LoopSummary> Loops) {
  if (!profileOf(Context.Analyses).simdCycles())
    return {};
  return Adviser(Context, Loops).applyRules();
}

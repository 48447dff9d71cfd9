//===- Advice.cpp - Applies the rules of advice to a profile --------------===//

#include "TraceAnalysis/Advice/Adviser.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

static std::string lineOrPc(const SourceFrame &Line, Pc PC) {
  return Line.Line ? sys::path::filename(Line.location()).str() : toString(PC);
}

std::string sqtt::describeInstruction(CodeModel &Model,
                                      const StaticInstruction &Inst) {
  return formatv("`{0}` ({1})",
                 Inst.Kind == InstKind::Wait ? StringRef(Inst.Text)
                                             : Inst.mnemonic(),
                 lineOrPc(Model.lineOf(Inst.Where), Inst.Where));
}

void LostCycles::add(const InstructionProfile &Row, uint64_t RowExposed,
                     uint64_t RowMaxSaving) {
  Exposed += RowExposed;
  MaxSaving += RowMaxSaving;
  WaveCycles += Row.WaveCost.cycles();
  if (RowExposed + RowMaxSaving > WorstCycles) {
    Worst = &Row;
    WorstCycles = RowExposed + RowMaxSaving;
  }
}

Adviser::Adviser(const DispatchProfile &Profile, ArrayRef<LoopSummary> Loops)
    : Profile(Profile), Loops(Loops) {
  for (const InstructionProfile &Row :
       make_second_range(Profile.Instructions)) {
    if (!Row.Inst)
      continue;
    const Loop *Innermost = Row.Inst->loop();
    Waiting[waitingCause(Profile, Row)][Innermost ? Innermost->Where : Pc()]
        .add(Row, Row.Exposed.Waiting, Row.Exposed.Uncovered);
  }
}

Advice &Adviser::add(std::string Problem, double MaxGain) {
  Advice &Added = AllAdvice.emplace_back();
  Added.Kind = CurrentRule->Kind;
  Added.Page = CurrentRule->Page;
  Added.Problem = std::move(Problem);
  Added.MaxGain = MaxGain;
  return Added;
}

Advice *Adviser::addIfLarge(const LostCycles &Lost, const Twine &Problem) {
  double SimdCycles = double(Profile.simdCycles());
  if (!Lost.Worst || double(Lost.Exposed) < MinShareForAdvice * SimdCycles)
    return nullptr;
  // Several waves may wait through one cycle, so MaxSaving may be too high. No
  // more can be gained than all the gaps, or than the instructions' share of
  // the waves' cycles.
  double MaxSaving = std::max(
      double(Lost.Exposed),
      std::min({double(Lost.MaxSaving), double(Profile.Total.Exposed.Waiting),
                SimdCycles * double(Lost.WaveCycles) /
                    double(Profile.Total.WaveCost.cycles())}));
  double Share = double(Lost.Exposed) / SimdCycles;
  Advice &Added =
      add(formatv("{0} takes {1:P0} of the cycles", Problem.str(), Share),
          MaxSaving / SimdCycles);
  Added.Inst = Lost.Worst->Inst;
  Added.Share = Share;
  return &Added;
}

std::vector<Advice *> Adviser::addForEachLoop(StringRef Cause,
                                              StringRef Problem) {
  std::vector<Advice *> AddedAdvice;
  for (const LostCycles &Lost : make_second_range(Waiting[Cause])) {
    if (!Lost.Worst)
      continue;
    const Loop *Innermost = Lost.Worst->Inst->loop();
    std::string Location = Innermost       ? inLoop(*Innermost)
                           : Loops.empty() ? ""
                                           : " outside loops";
    if (Advice *Added = addIfLarge(Lost, Problem + Location))
      AddedAdvice.push_back(Added);
  }
  return AddedAdvice;
}

const OccupancyProfile *Adviser::launch() const {
  return Profile.Occupancy && Profile.Options.TheSlice.isWhole()
             ? Profile.Occupancy
             : nullptr;
}

double Adviser::gapShare() const {
  return double(Profile.Total.Exposed.Waiting) / double(Profile.simdCycles());
}

std::string Adviser::inLoop(const Loop &TheLoop) const {
  return " in the loop at " +
         lineOrPc(lineOf(*Profile.Model, TheLoop), TheLoop.Where);
}

std::vector<Advice> Adviser::applyRules() {
  for (const AdviceRule &Rule : adviceRules()) {
    CurrentRule = &Rule;
    Rule.Apply(*this);
  }
  sort(AllAdvice, [](const Advice &A, const Advice &B) {
    return std::tie(B.MaxGain, A.Problem) < std::tie(A.MaxGain, B.Problem);
  });
  return {AllAdvice.begin(), AllAdvice.end()};
}

std::vector<Advice> sqtt::advise(const DispatchProfile &Profile,
                                 ArrayRef<LoopSummary> Loops) {
  if (!Profile.simdCycles())
    return {};
  return Adviser(Profile, Loops).applyRules();
}

//===- LoopVisits.cpp - The iterations and phases of loops ----------------===//
//
// Which loop is the main one is known only after the decode, so all are
// followed.
//
//===----------------------------------------------------------------------===//

#include "TraceAnalysis/Regions/LoopVisits.h"
#include "llvm/Support/FormatVariadic.h"
#include <deque>

using namespace llvm;
using namespace sqtt;

namespace {
/// Labels an instruction with each loop round it, and its phase there. The
/// location of both is the loop's header.
class PhaseLabeller final : public CodeLabeller {
public:
  using CodeLabeller::CodeLabeller;
  bool covers(Pc) override { return true; }

private:
  LabelUses findLabels(const StaticInstruction &Inst) override;

  std::map<const Loop *, DenseMap<uint32_t, LabelUse>> PhaseByIndex;
};

struct LoopAnalysis final : Analysis {
  explicit LoopAnalysis(AnalysisSet &Analyses)
      : Analysis(Analyses), Labeller(Analyses.TheCapture) {}

  EngineConsumer &addEngine(size_t Engine) override {
    return Counters.emplace_back(Analyses, Engine, Labeller, WantedNumber);
  }
  void finish(const DispatchInfo &) override {
    for (; !Counters.empty(); Counters.pop_front())
      Counters.front().addTo(Tree);
  }

  PhaseLabeller Labeller;
  uint64_t WantedNumber = 0;
  std::deque<VisitCounter> Counters;
  LabelTree Tree;
};
} // namespace

LabelUses PhaseLabeller::findLabels(const StaticInstruction &Inst) {
  LabelUses Uses;
  for (const Loop *Around = Inst.loop(); Around; Around = Around->Parent) {
    std::string Header = toString(Around->Where);
    auto [It, IsNew] = PhaseByIndex.try_emplace(Around);
    if (IsNew)
      for (const LoopPhase &Phase : splitIntoPhases(Model, *Around))
        for (const StaticInstruction *Member : Phase.Instructions)
          It->second[Member->Index] = {intern({"phase", Phase.Name, Header}),
                                       Member == Phase.Instructions.front() &&
                                           !Phase.IsInnerLoop};
    if (LabelUse InPhase = It->second.lookup(Inst.Index); InPhase.Label)
      Uses.push_back(InPhase);
    Uses.push_back({intern({"loop", "", Header}), Inst.Index == Around->Header,
                    false, Around->TopTest == Inst.Index});
  }
  std::reverse(Uses.begin(), Uses.end());
  return Uses;
}

void sqtt::requireLoopVisits(const ViewContext &Context,
                             uint64_t WantedNumber) {
  ProfileOptions &Profile = requireProfile(Context.Analyses);
  Profile.TrackLoops = Profile.TrackWaits = true;
  uint64_t &Number = Context.Analyses.require<LoopAnalysis>().WantedNumber;
  Number = std::max(Number, WantedNumber);
}

/// Returns the innermost loop that holds the pc, or the loop of the line.
static const LoopSummary *findLoop(const DispatchProfile &Profile,
                                   ArrayRef<LoopSummary> Loops,
                                   const CodePlace &Place) {
  const LoopSummary *Found = nullptr;
  for (const LoopSummary &Summary : Loops) {
    if (Place.isAt(Summary.TheLoop->Where) || Place.isAt(Summary.Line))
      return &Summary;
    if ((!Found || Found->TheLoop->contains(Summary.TheLoop)) &&
        any_of(Summary.Instructions, [&](const InstructionProfile *Row) {
          return Place.isAt(Row->Inst->Where) ||
                 (!Place.Address &&
                  Place.isAt(Profile.Model->lineOf(Row->Inst->Where)));
        }))
      Found = &Summary;
  }
  return Found;
}

static std::optional<LoopSummary> chooseLoop(const ViewContext &Context) {
  const DispatchProfile &Profile = profileOf(Context.Analyses);
  std::vector<LoopSummary> Loops = summarizeLoops(Profile);
  const LoopSummary *Chosen = mainLoop(Profile, Loops);
  if (std::optional<CodePlace> Place =
          CodePlace::parse(Context.Options.Flags.text("loop")))
    Chosen = findLoop(Profile, Loops, *Place);
  else if (!Chosen && !Loops.empty())
    Chosen = &Loops.front();
  return Chosen ? std::optional(*Chosen) : std::nullopt;
}

Parameter sqtt::loopFlag() {
  return {"loop", Parameter::Text, "pc",
          "The loop that holds this pc or file:line (default: the main loop)"};
}

Error sqtt::checkLoopFlag(const ViewContext &Context) {
  const Arguments &Flags = Context.Options.Flags;
  const DispatchProfile &Profile = profileOf(Context.Analyses);
  if (!Flags.has("loop"))
    return Error::success();
  if (!CodePlace::parse(Flags.text("loop")))
    return createStringError("--loop takes a pc or a line, such as 0x2210 or "
                             "gemm.py:89, and not '" +
                             Flags.text("loop") + "'");
  if (!Profile.hasCode() || chooseLoop(Context))
    return Error::success();
  return createStringError(
      formatv("no loop that ran in dispatch {0} of '{1}' holds {2}; sqtt "
              "loops lists them",
              Profile.Info.Number, Profile.Info.Process, Flags.text("loop")));
}

/// A loop in a function is at one place in the tree for each call.
static void addVisits(const LabelNode &Parent, uint64_t WantedNumber,
                      LoopVisits &Result) {
  std::string Header = toString(Result.Summary.TheLoop->Where);
  for (const auto &[Label, Node] : Parent.Children) {
    if (Label->Location == Header && Label->Kind == "loop") {
      Result.Iterations.merge(Node.Totals.Cycles);
      Result.Examples.merge(Node.Examples, WantedNumber);
    }
    if (Label->Location != Header || Label->Kind == "loop") {
      addVisits(Node, WantedNumber, Result);
      continue;
    }
    StringRef Name = Label->Name;
    PhaseVisits &Phase = *find_if(Result.Phases, [&](const PhaseVisits &Known) {
      return Known.Name == Name;
    });
    Phase.Count += Node.Totals.Count;
    Phase.Cycles.merge(Node.Totals.Cycles);
    Node.forEachCost(
        [&](Pc Where, const Cost &Cycles) { Phase.Costs[Where] += Cycles; });
  }
}

std::optional<LoopVisits> sqtt::loopVisitsIn(const ViewContext &Context) {
  std::optional<LoopSummary> Chosen = chooseLoop(Context);
  if (!Chosen)
    return std::nullopt;
  LoopVisits Result{*Chosen, {}, {}, {}};
  for (LoopPhase &Phase :
       splitIntoPhases(*profileOf(Context.Analyses).Model, *Chosen->TheLoop))
    Result.Phases.push_back({std::move(Phase), 0, {}, {}});
  const LoopAnalysis &Found = Context.Analyses.get<LoopAnalysis>();
  for (const LabelNode &Kernel : make_second_range(Found.Tree.Kernels))
    addVisits(Kernel, Found.WantedNumber, Result);
  return Result;
}

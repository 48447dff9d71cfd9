//===- Scopes.cpp - The time spent in each marked scope -------------------===//

#include "TraceAnalysis/Markers/Scopes.h"
#include "Support/Text.h"
#include "TraceAnalysis/Core/Diagnostics.h"
#include "TraceAnalysis/Markers/ScopeCounter.h"
#include "TraceAnalysis/Regions/ScopeLabeller.h"
#include "TraceAnalysis/Regions/VisitCounter.h"
#include "llvm/Support/FormatVariadic.h"
#include <deque>

using namespace llvm;
using namespace sqtt;

std::vector<StringRef> ScopeProfile::pathOf(const ScopeRow &Row) const {
  std::vector<StringRef> Names(Row.Depth + 1);
  const ScopeRow *Ancestor = &Row;
  for (StringRef &Name : reverse(Names))
    Name = std::exchange(Ancestor, &Rows[Ancestor->Parent])->Name;
  return Names;
}

static std::vector<InstructionCost> worstStalls(Program &Code,
                                                const ScopeNode &Node) {
  constexpr size_t MaxStalls = 5;
  std::vector<std::pair<Pc, Cost>> Stalled(Node.Instructions.begin(),
                                           Node.Instructions.end());
  erase_if(Stalled, [](const auto &Entry) { return !Entry.second.Stall; });
  rankBy(
      Stalled, [](const auto &Entry) { return Entry.second.Stall; }, MaxStalls);
  std::vector<InstructionCost> Worst;
  for (const auto &[PC, WaveCost] : Stalled) {
    FunctionRange Function = Code.functionAt(PC).value_or(FunctionRange());
    Worst.push_back({PC, Code.text(PC), demangled(Function.Name),
                     Code.frames(PC), WaveCost});
  }
  return Worst;
}

static void nameRow(Capture &TheCapture, ScopeRow &Row) {
  ScopeNode &Node = Row.Node;
  if (Node.Kind == ScopeNode::Kernel) {
    Row.Kind = "kernel";
    Row.Name = kernelName(TheCapture, Node.Entry);
  } else if (Node.Kind == ScopeNode::Addresses) {
    Row.Kind = "addresses";
    Row.Name = "(address records)";
  } else {
    const FuncmapMarker *FuncmapRow = std::exchange(Node.FuncmapRow, nullptr);
    Row.Kind = FuncmapRow ? toString(FuncmapRow->Kind) : "numeric";
    Row.Name = markerName(Node.Id, FuncmapRow);
    Row.Location = FuncmapRow ? FuncmapRow->Location : "";
  }
}

/// Moves \p Node and all below it that lies in the slice to the end of \p Rows.
static void addRows(Capture &TheCapture, ScopeTree &Tree, uint32_t Node,
                    size_t Parent, std::vector<ScopeRow> &Rows) {
  size_t Index = Rows.size();
  ScopeRow Row;
  Row.Node = std::move(Tree[Node]);
  Row.Depth = Parent == Index ? 0 : Rows[Parent].Depth + 1;
  Row.Parent = Parent;
  nameRow(TheCapture, Row);
  Row.InclusiveCycles = Row.Node.SelfCycles;
  Row.Detail = Row.Node.Detail;
  Row.WorstStalls = worstStalls(TheCapture.code(), Row.Node);
  std::vector<uint32_t> Children = std::exchange(Row.Node.Children, {});
  Rows.push_back(std::move(Row));
  for (uint32_t Child : Children) {
    if (!Tree[Child].Count)
      continue;
    size_t Inner = Rows.size();
    addRows(TheCapture, Tree, Child, Index, Rows);
    Rows[Index].InclusiveCycles += Rows[Inner].InclusiveCycles;
    Rows[Index].Detail += Rows[Inner].Detail;
  }
}

/// As addRows(), for \p Row, which has only its name and its kind so far.
static void addLabelRows(Program &Code, const LabelNode &Node, ScopeRow Row,
                         size_t Parent, std::vector<ScopeRow> &Rows) {
  size_t Index = Rows.size();
  Row.Node = Node.Totals;
  Row.Node.Kind = Parent == Index ? ScopeNode::Kernel : ScopeNode::Scope;
  Row.Depth = Parent == Index ? 0 : Rows[Parent].Depth + 1;
  Row.Parent = Parent;
  Row.IsFromCode = true;
  Row.InclusiveCycles = Row.Node.SelfCycles;
  Row.Detail = Row.Node.Detail;
  Row.WorstStalls = worstStalls(Code, Row.Node);
  Rows.push_back(std::move(Row));
  std::map<std::pair<int64_t, CodeLabel>, const LabelNode *> Children;
  for (const auto &[Label, Child] : Node.Children)
    if (Child.Totals.Count)
      Children[{Child.FirstEnd, *Label}] = &Child;
  for (const auto &[Key, Child] : Children) {
    size_t Inner = Rows.size();
    ScopeRow Named;
    Named.Name = Key.second.Name;
    Named.Kind = Key.second.Kind;
    addLabelRows(Code, *Child, std::move(Named), Index, Rows);
    Rows[Index].InclusiveCycles += Rows[Inner].InclusiveCycles;
    Rows[Index].Detail += Rows[Inner].Detail;
  }
}

static void diagnoseMissingScopes(ScopeProfile &Result,
                                  uint64_t DroppedMarkers) {
  std::vector<Diagnostic> &Diagnostics = Result.Info.Diagnostics;
  const DetailTotals &Detail = Result.Detail;
  if (DroppedMarkers)
    Diagnostics.push_back(
        {Diagnostic::Warning, "too_many_paths",
         formatv("an engine's tree holds {0:N} paths, {1} deep, so it leaves "
                 "out {2}, whose cycles stay with the enclosing scope",
                 ScopeTree::MaxNodes, ScopeTree::MaxDepth,
                 counted(DroppedMarkers, "marker"))});
  if (Detail.AttributedWaves < Detail.SendingWaves)
    Diagnostics.push_back(
        {Diagnostic::Note, "unplaced_waves",
         formatv("the stalls leave out {0:N} of the {1} that "
                 "sent markers, because their words and instructions are not "
                 "all in the trace",
                 Detail.SendingWaves - Detail.AttributedWaves,
                 counted(Detail.SendingWaves, "traced wave"))});
  if (Result.MarkerCounts.Markers && Detail.Waves && !Detail.SendingWaves)
    Diagnostics.push_back(
        {Diagnostic::Note, "no_scope_detail",
         "no wave that was traced in detail sent markers, so the stalls in "
         "scopes are unknown",
         "Choose an --att-target-cu that SQTT_SCOPE_CU lets send."});
  putWarningsFirst(Diagnostics);
}

namespace {
/// Times the static scopes and the regions.
struct LabelAnalysis final : Analysis {
  using Analysis::Analysis;

  EngineConsumer &addEngine(size_t Engine) override {
    return Counters.emplace_back(Analyses, Engine, Analyses.labeller());
  }
  void finish(const DispatchInfo &) override {
    for (; !Counters.empty(); Counters.pop_front())
      Counters.front().addTo(Tree);
  }

  std::deque<VisitCounter> Counters;
  LabelTree Tree;
};

struct ScopeAnalysis final : Analysis {
  explicit ScopeAnalysis(AnalysisSet &Analyses)
      : Analysis(Analyses),
        Roles(Analyses.TheCapture.code(),
              Analyses.TheCapture.format().value_or(TraceFormat::Gfx9)) {}

  EngineConsumer &addEngine(size_t Engine) override {
    return Counters.emplace_back(Analyses, Engine,
                                 WithDetail ? &Roles : nullptr);
  }
  void finish(const DispatchInfo &Info) override;
  /// Returns whether any kernel may have labels.
  bool addLabels();

  bool WithDetail = false;
  MarkerInstructions Roles;
  std::deque<ScopeCounter> Counters;
  ScopeProfile Result;
};
} // namespace

bool ScopeAnalysis::addLabels() {
  const LabelTree &Tree = Analyses.get<LabelAnalysis>().Tree;
  for (const auto &[Entry, Kernel] : Tree.Kernels) {
    if (none_of(make_second_range(Kernel.Children),
                [](const LabelNode &Child) { return Child.Totals.Count; }))
      continue;
    size_t Index = Result.Rows.size();
    ScopeRow Row;
    Row.Name = kernelName(Analyses.TheCapture, Entry);
    Row.Kind = "kernel";
    addLabelRows(Analyses.TheCapture.code(), Kernel, std::move(Row), Index,
                 Result.Rows);
    Result.TracedCycles += Result.Rows[Index].InclusiveCycles;
  }
  std::vector<Diagnostic> &Diagnostics = Result.Info.Diagnostics;
  bool HasLabels = any_of(Result.Info.Kernels, [&](const KernelInfo &Kernel) {
    return Analyses.labeller().covers(Kernel.Entry);
  });
  if (!HasLabels)
    return false;
  // Such code needs no markers.
  erase_if(Diagnostics, [](const Diagnostic &Diag) {
    return Diag.Kind == "no_funcmap" || Diag.Kind == "no_markers";
  });
  if (Tree.IsFull)
    Diagnostics.push_back(
        {Diagnostic::Warning, "too_many_paths",
         formatv("an engine's tree holds {0:N} paths, {1} deep, so the cycles "
                 "of further scopes stay with the enclosing one",
                 LabelPaths::MaxNodes, LabelPaths::MaxDepth)});
  std::vector<Diagnostic> OfRegions = Analyses.labeller().diagnoseRegions();
  if (Result.Rows.empty() && OfRegions.empty() && Result.Info.Waves.Traced)
    Diagnostics.push_back(Analyses.TheSlice.isWhole()
                              ? Diagnostic{Diagnostic::Warning, "no_scope_ran",
                                           "no traced wave ran an instruction "
                                           "of a static scope or a region"}
                              : Analyses.explainEmptySlice("scope"));
  if (Result.Info.Waves.Traced)
    append_range(Diagnostics, OfRegions);
  return true;
}

void ScopeAnalysis::finish(const DispatchInfo &Info) {
  Capture &TheCapture = Analyses.TheCapture;
  Result.Info = Info;
  Result.MarkerCounts = totalMarkers(
      TheCapture, Counters, Result.Info,
      WithDetail || any_of(Info.Kernels, [&](const KernelInfo &Kernel) {
        return Analyses.labeller().covers(Kernel.Entry);
      }));
  ScopeTree Tree;
  uint64_t DroppedMarkers = 0;
  for (ScopeCounter &Counter : Counters) {
    Tree.merge(std::exchange(Counter.Tree, {}));
    DroppedMarkers += Counter.DroppedMarkers;
    if (Counter.Detail)
      Result.Detail += Counter.Detail->Totals;
  }
  for (auto [Entry, Node] : Tree.kernels()) {
    if (!Tree[Node].Count)
      continue;
    size_t Index = Result.Rows.size();
    addRows(TheCapture, Tree, Node, Index, Result.Rows);
    Result.MarkedCycles += Result.Rows[Index].InclusiveCycles;
  }
  if (!addLabels() && Result.Rows.empty() &&
      Result.MarkerCounts.isOutsideSlice(Info))
    Result.Info.Diagnostics.push_back(Analyses.explainEmptySlice("marker"));
  diagnoseMissingScopes(Result, DroppedMarkers);
}

void sqtt::requireScopes(AnalysisSet &Analyses, bool WithDetail) {
  Analyses.require<ScopeAnalysis>().WithDetail |= WithDetail;
  Analyses.require<LabelAnalysis>();
}

const ScopeProfile &sqtt::scopesOf(AnalysisSet &Analyses) {
  return Analyses.get<ScopeAnalysis>().Result;
}

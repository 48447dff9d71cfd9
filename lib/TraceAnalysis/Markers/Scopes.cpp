//===- Scopes.cpp - How long does each named phase take? ------------------===//

#include "TraceAnalysis/Markers/Scopes.h"
#include "TraceAnalysis/Core/Diagnostics.h"
#include "TraceAnalysis/Markers/ScopeCounter.h"
#include "llvm/Support/FormatVariadic.h"
#include <deque>

using namespace llvm;
using namespace sqtt;

std::vector<StringRef> ScopeProfile::pathOf(const ScopeRow &Row) const {
  std::vector<StringRef> Names(Row.Depth + 1);
  const ScopeRow *At = &Row;
  for (StringRef &Name : reverse(Names))
    Name = std::exchange(At, &Rows[At->Parent])->Name;
  return Names;
}

static std::vector<InstructionCost> worstStalls(Program &Code,
                                                const ScopeNode &Node) {
  constexpr size_t Most = 5;
  std::vector<std::pair<Pc, Cost>> All(Node.Stalled.begin(),
                                       Node.Stalled.end());
  sort(All, [](const auto &A, const auto &B) {
    return std::tie(B.second.Stall, A.first) <
           std::tie(A.second.Stall, B.first);
  });
  std::vector<InstructionCost> Worst;
  for (const auto &[Where, Spent] : ArrayRef(All).take_front(Most)) {
    FunctionRange Function = Code.functionAt(Where).value_or(FunctionRange());
    Worst.push_back({Where, Code.text(Where), demangled(Function.Name),
                     Code.frames(Where), Spent});
  }
  return Worst;
}

static void name(Capture &TheCapture, ScopeRow &Row) {
  ScopeNode &Node = Row.Own;
  if (Node.Kind == ScopeNode::Kernel) {
    Row.Kind = "kernel";
    Row.Name = kernelName(TheCapture, Node.Entry);
  } else if (Node.Kind == ScopeNode::Addresses) {
    Row.Kind = "addresses";
    Row.Name = "(address records)";
  } else {
    const FuncmapMarker *Known = std::exchange(Node.Row, nullptr);
    Row.Kind = Known ? toString(Known->Kind) : "numeric";
    Row.Name = markerName(Node.Id, Known);
    Row.Location = Known ? Known->Location : "";
  }
}

/// Moves \p Node and all below it to the end of \p Rows.
static void addRows(Capture &TheCapture, ScopeTree &Tree, uint32_t Node,
                    size_t Parent, std::vector<ScopeRow> &Rows) {
  size_t Index = Rows.size();
  ScopeRow Row;
  Row.Own = std::move(Tree[Node]);
  Row.Depth = Parent == Index ? 0 : Rows[Parent].Depth + 1;
  Row.Parent = Parent;
  name(TheCapture, Row);
  Row.Inclusive = Row.Own.Self;
  Row.Detail = Row.Own.Detail;
  Row.Stalls = worstStalls(TheCapture.code(), Row.Own);
  std::vector<uint32_t> Children = std::exchange(Row.Own.Children, {});
  Rows.push_back(std::move(Row));
  for (uint32_t Child : Children) {
    size_t Inner = Rows.size();
    addRows(TheCapture, Tree, Child, Index, Rows);
    Rows[Index].Inclusive += Rows[Inner].Inclusive;
    Rows[Index].Detail += Rows[Inner].Detail;
  }
}

static void noteGaps(ScopeProfile &Result, uint64_t LeftOut) {
  std::vector<Diagnostic> &Diagnostics = Result.Info.Diagnostics;
  const DetailTotals &Detail = Result.Detail;
  if (LeftOut)
    Diagnostics.push_back(
        {Diagnostic::Warning, "too_many_paths",
         formatv("an engine's tree holds {0:N} paths, {1} deep, so {2:N} "
                 "markers are left out; their cycles stay with the scope "
                 "around them",
                 ScopeTree::MaxNodes, ScopeTree::MaxDepth, LeftOut)});
  if (Detail.Placed < Detail.Sending)
    Diagnostics.push_back(
        {Diagnostic::Note, "unplaced_waves",
         formatv("the stalls leave out {0:N} of the {1:N} traced waves that "
                 "sent markers, because their words and instructions are not "
                 "all in the trace",
                 Detail.Sending - Detail.Placed, Detail.Sending)});
  if (Result.Words.Markers && Detail.Waves && !Detail.Sending)
    Diagnostics.push_back(
        {Diagnostic::Note, "no_scope_detail",
         "no wave that was traced in detail sent markers, so the stalls in "
         "scopes are unknown",
         "Choose an --att-target-cu that SQTT_SCOPE_CU lets send."});
  putWarningsFirst(Diagnostics);
}

ScopeProfile sqtt::profileScopes(Capture &TheCapture,
                                 const ScopeOptions &Options) {
  MarkerInstructions Roles(TheCapture.code(),
                           TheCapture.format().value_or(TraceFormat::Gfx9));
  std::deque<ScopeCounter> Counters;
  for (size_t Engine = 0; Engine < TheCapture.files().Engines.size(); ++Engine)
    Counters.emplace_back(TheCapture, Engine, Options.Waves,
                          Options.WithDetail ? &Roles : nullptr);
  ScopeProfile Result;
  Result.Info = surveyMarkers(TheCapture, Options.Waves, Counters, Result.Words,
                              Options.WithDetail);
  ScopeTree Tree;
  uint64_t LeftOut = 0;
  for (ScopeCounter &Counter : Counters) {
    Tree.merge(std::exchange(Counter.Tree, {}));
    LeftOut += Counter.LeftOut;
    if (Counter.Detail)
      Result.Detail += Counter.Detail->Totals;
  }
  for (auto [Entry, Node] : Tree.kernels()) {
    size_t Index = Result.Rows.size();
    addRows(TheCapture, Tree, Node, Index, Result.Rows);
    Result.Cycles += Result.Rows[Index].Inclusive;
  }
  noteGaps(Result, LeftOut);
  return Result;
}

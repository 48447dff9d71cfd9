//===- Loops.cpp - How good each loop is ----------------------------------===//

#include "TraceAnalysis/Stalls/Loops.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

std::optional<double> RegionUse::matrixEfficiency() const {
  if (!MatrixCycles || !SimdCycles || UnknownMatrix)
    return std::nullopt;
  // A last instruction's cycles may outlast its wave.
  return std::min(double(MatrixCycles) / double(SimdCycles), 1.0);
}

SourceFrame sqtt::lineOf(CodeModel &Model, const Loop &Of) {
  const ControlFlow &Function = *Model.at(Of.Where)->Function;
  for (uint32_t Index : reverse(Of.Members)) {
    const ControlFlow::Node &Own = Function.Nodes[Index];
    if (Own.In != &Of || !Own.Target ||
        none_of(Function.successors(Index), [&](uint32_t To) {
          return Function.Nodes[To].Where == Of.Where ||
                 !Of.contains(Function.Nodes[To].In);
        }))
      continue;
    if (SourceFrame Line = Model.lineOf(Own.Where); Line.Line)
      return Line;
  }
  return Model.lineOf(Of.Where);
}

/// From the header on, what runs in at least half of the iterations. Scalar
/// arithmetic is left out, and so is vector arithmetic that comes in ones or
/// twos.
static std::string sketchOf(const RegionUse &Own, const Loop *Of,
                            uint64_t Rounds) {
  constexpr StringLiteral Letters[InstKindCount] = {
      "M", "V", "", "R", "W", "L", "S", "X", "", "wait", "barrier", "", ""};
  std::vector<const InstructionProfile *> Rows = Own.Rows;
  std::rotate(Rows.begin(),
              partition_point(Rows,
                              [&](const InstructionProfile *Row) {
                                return Of && Row->Code->Index < Of->Header;
                              }),
              Rows.end());
  using Run = std::pair<StringRef, unsigned>;
  auto Append = [](std::vector<Run> &Runs, Run Next) {
    if (!Runs.empty() && Runs.back().first == Next.first)
      Runs.back().second += Next.second;
    else if (!Next.first.empty())
      Runs.push_back(Next);
  };
  std::vector<Run> All, Kept;
  for (const InstructionProfile *Row : Rows)
    if (2 * Row->Runs >= Rounds)
      Append(All, {Row->Code->loop() == Of
                       ? Letters[static_cast<size_t>(Row->work())]
                       : StringLiteral("loop"),
                   1});
  for (Run Each : All)
    if (Each.first != "V" || Each.second > 2 || !Own.MatrixCycles)
      Append(Kept, Each);
  return join(map_range(Kept,
                        [](Run Each) {
                          return Each.first.str() + (Each.first.size() == 1
                                                         ? utostr(Each.second)
                                                         : "");
                        }),
              " ");
}

static void addUp(const DispatchProfile &Data, RegionUse &Own) {
  uint64_t Lanes = Data.Lanes, Explained = 0;
  CauseTally Gaps;
  for (const InstructionProfile &Row : make_pointee_range(Own.Rows)) {
    Own.SimdCycles += Row.Exposed.cycles();
    const StaticInstruction &Code = *Row.Code;
    if (Code.Matrix) {
      Own.MatrixCycles += Row.Runs * Code.Matrix->Cycles;
      Own.Flops += Row.Runs * Code.Matrix->Flops;
    } else if (Code.Kind == InstKind::Matrix) {
      Own.UnknownMatrix = &Code;
    } else if (Code.Kind == InstKind::LdsRead ||
               Code.Kind == InstKind::LdsWrite) {
      Own.LdsBytes += Row.Runs * Lanes * Code.Bytes;
    } else if (Code.Kind != InstKind::ScalarLoad) {
      Own.MemoryBytes += Row.Runs * Lanes * Code.Bytes;
    }
    bool Waits = Code.Kind == InstKind::Matrix ||
                 Row.Spent.Stall > Row.Spent.Issue + Row.Spent.Idle;
    Gaps.add(Waits ? waitingCause(Data, Row) : busyCause(Data, Row),
             Row.Exposed.MatrixGap, &Code);
    Explained += Row.Exposed.MatrixGap;
  }
  // Nothing holds up a matrix instruction before a SIMD's first, or after its
  // last.
  Explained += Own.MatrixCycles;
  Gaps.add("ramp", Own.SimdCycles - std::min(Own.SimdCycles, Explained));
  if (Own.MatrixCycles)
    Own.MatrixGaps = Gaps.causes();
}

static LoopSummary summarize(const DispatchProfile &Data, const Loop &Of,
                             const LoopTally &Tally) {
  LoopSummary Own{{}, &Of, &Tally, lineOf(*Data.Model, Of)};
  const ControlFlow &Function = *Data.Model->at(Of.Where)->Function;
  for (uint32_t Index : Of.Members)
    if (const InstructionProfile &Row = Data.at(Function.Nodes[Index].Where);
        Row.Code)
      Own.Rows.push_back(&Row);
  addUp(Data, Own);
  Own.Sketch = sketchOf(Own, &Of, Tally.Iterations);
  return Own;
}

RegionUse sqtt::summarizeKernel(const DispatchProfile &Data) {
  RegionUse Own;
  for (const InstructionProfile &Row : make_second_range(Data.Instructions))
    if (Row.Code)
      Own.Rows.push_back(&Row);
  addUp(Data, Own);
  Own.Sketch = sketchOf(Own, nullptr, Data.WaveCycles.Count);
  return Own;
}

std::vector<LoopSummary> sqtt::summarizeLoops(const DispatchProfile &Data) {
  std::vector<LoopSummary> Loops;
  for (const auto *Own :
       ranked(Data.Loops, [](const auto &Each) { return Each.second.Cycles; }))
    Loops.push_back(summarize(Data, *Own->first, Own->second));
  return Loops;
}

const LoopSummary *sqtt::mainLoop(const DispatchProfile &Data,
                                  ArrayRef<LoopSummary> Loops) {
  if (Loops.empty() ||
      5 * Loops.front().Tally->Cycles < Data.Total.Spent.cycles())
    return nullptr;
  const LoopSummary *Main = &Loops.front();
  for (const LoopSummary &Own : Loops)
    if (Main->Of->contains(Own.Of) && Own.Tally->Steady.count() &&
        2 * Own.Tally->Cycles > Loops.front().Tally->Cycles)
      Main = &Own;
  return Main;
}

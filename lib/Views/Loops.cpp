//===- Loops.cpp - How good each loop is ----------------------------------===//

#include "Views/Loops.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

std::optional<double> LoopSummary::matrixEfficiency() const {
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
          return To == Of.Header || !Of.contains(Function.Nodes[To].In);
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
static std::string sketchOf(const LoopSummary &Own) {
  constexpr StringLiteral Letters[WorkCount] = {
      "M", "V", "", "R", "W", "L", "S", "X", "", "wait", "barrier", "", ""};
  std::vector<const InstructionProfile *> Rows = Own.Rows;
  std::rotate(Rows.begin(),
              partition_point(Rows,
                              [&](const InstructionProfile *Row) {
                                return Row->Code->Index < Own.Of->Header;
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
    if (2 * Row->Runs >= Own.Tally->Iterations)
      Append(All, {Row->Code->loop() == Own.Of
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

static LoopSummary summarize(const Profile &Data, const Loop &Of,
                             const LoopTally &Tally) {
  LoopSummary Own;
  Own.Of = &Of;
  Own.Tally = &Tally;
  Own.Line = lineOf(*Data.Model, Of);
  const ControlFlow &Function = *Data.Model->at(Of.Where)->Function;
  uint64_t Lanes =
      Data.Model->capture().format() == TraceFormat::Gfx9 ? 64 : 32;
  CauseTally Gaps;
  for (uint32_t Index : Of.Members) {
    const InstructionProfile &Row = Data.at(Function.Nodes[Index].Where);
    if (!Row.Code)
      continue;
    Own.Rows.push_back(&Row);
    Own.SimdCycles += Row.Exposed.cycles();
    const StaticInstruction &Code = *Row.Code;
    if (Code.Matrix) {
      Own.MatrixCycles += Row.Runs * Code.Matrix->Cycles;
      Own.Flops += Row.Runs * Code.Matrix->Flops;
    } else if (Code.Does == Work::Matrix) {
      Own.UnknownMatrix = &Code;
    } else if (Code.Does == Work::LdsRead || Code.Does == Work::LdsWrite) {
      Own.LdsBytes += Row.Runs * Lanes * Code.Bytes;
    } else if (Code.Does != Work::ScalarLoad) {
      Own.MemoryBytes += Row.Runs * Lanes * Code.Bytes;
    }
    bool Waits = Code.Does == Work::Matrix ||
                 Row.Spent.Stall > Row.Spent.Issue + Row.Spent.Idle;
    Gaps.add(Waits ? waitingCause(Data, Row) : busyCause(Data, Row),
             Row.Exposed.MatrixGap, &Code);
  }
  if (Own.MatrixCycles)
    Own.MatrixGaps = Gaps.causes();
  Own.Sketch = sketchOf(Own);
  return Own;
}

std::vector<LoopSummary> sqtt::summarizeLoops(const Profile &Data) {
  std::vector<LoopSummary> Loops;
  for (const auto *Own :
       ranked(Data.Loops, [](const auto &Each) { return Each.second.Cycles; }))
    Loops.push_back(summarize(Data, *Own->first, Own->second));
  return Loops;
}

const LoopSummary *sqtt::mainLoop(ArrayRef<LoopSummary> Loops) {
  const LoopSummary *Main = Loops.empty() ? nullptr : &Loops.front();
  for (const LoopSummary &Own : Loops)
    if (Main->Of->contains(Own.Of) &&
        2 * Own.Tally->Cycles > Loops.front().Tally->Cycles)
      Main = &Own;
  return Main;
}

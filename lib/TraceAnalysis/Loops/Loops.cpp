//===- Loops.cpp - How well loops use the hardware ------------------------===//

#include "TraceAnalysis/Loops/Loops.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

std::optional<double> RegionSummary::matrixEfficiency() const {
  if (!MatrixCycles || !SimdCycles || UnknownMatrix)
    return std::nullopt;
  // A last instruction's cycles may outlast its wave.
  return std::min(double(MatrixCycles) / double(SimdCycles), 1.0);
}

SourceFrame sqtt::lineOf(CodeModel &Model, const Loop &TheLoop) {
  const ControlFlow &Function = *Model.at(TheLoop.Where)->Function;
  for (uint32_t Index : reverse(TheLoop.Members)) {
    const ControlFlow::Node &Node = Function.Nodes[Index];
    if (Node.In != &TheLoop || !Node.Target ||
        none_of(Function.successors(Index), [&](uint32_t To) {
          return Function.Nodes[To].Where == TheLoop.Where ||
                 !TheLoop.contains(Function.Nodes[To].In);
        }))
      continue;
    if (SourceFrame Line = Model.lineOf(Node.Where); Line.Line)
      return Line;
  }
  return Model.lineOf(TheLoop.Where);
}

StringRef sqtt::letterOf(InstKind Kind) {
  constexpr StringLiteral Letters[InstKindCount] = {
      "M", "V", "", "R", "W", "L", "S", "X", "", "wait", "barrier", "", ""};
  return Letters[static_cast<size_t>(Kind)];
}

/// Counts each run of a letter. Beside matrix instructions, runs of one or two
/// vector instructions are left out.
static std::string sketchLetters(ArrayRef<StringRef> Letters, bool HasMatrix) {
  using Run = std::pair<StringRef, unsigned>;
  auto Append = [](std::vector<Run> &Runs, Run Next) {
    if (!Runs.empty() && Runs.back().first == Next.first)
      Runs.back().second += Next.second;
    else if (!Next.first.empty())
      Runs.push_back(Next);
  };
  std::vector<Run> AllRuns, KeptRuns;
  for (StringRef Letter : Letters)
    Append(AllRuns, {Letter, 1});
  for (Run Group : AllRuns)
    if (Group.first != "V" || Group.second > 2 || !HasMatrix)
      Append(KeptRuns, Group);
  return join(map_range(KeptRuns,
                        [](Run Group) {
                          return Group.first.str() + (Group.first.size() == 1
                                                          ? utostr(Group.second)
                                                          : "");
                        }),
              " ");
}

std::string
sqtt::sketchInstructions(ArrayRef<const StaticInstruction *> Insts) {
  auto Letters = to_vector(map_range(Insts, [](const StaticInstruction *Inst) {
    return letterOf(Inst->Kind);
  }));
  return sketchLetters(Letters,
                       is_contained(Letters, letterOf(InstKind::Matrix)));
}

/// Lists the instructions that run in at least half of the iterations, starting
/// at the header.
static std::string sketchRegion(const RegionSummary &Region,
                                const Loop *TheLoop, uint64_t Iterations) {
  std::vector<const InstructionProfile *> Rows = Region.Instructions;
  std::rotate(Rows.begin(),
              partition_point(Rows,
                              [&](const InstructionProfile *Row) {
                                return TheLoop &&
                                       Row->Inst->Index < TheLoop->Header;
                              }),
              Rows.end());
  std::vector<StringRef> Letters;
  for (const InstructionProfile *Row : Rows)
    if (2 * Row->Executions >= Iterations)
      Letters.push_back(Row->Inst->loop() == TheLoop ? letterOf(Row->kind())
                                                     : "loop");
  return sketchLetters(Letters, Region.MatrixCycles);
}

static void addUpRegion(const DispatchProfile &Profile, RegionSummary &Region) {
  uint64_t Lanes = Profile.WaveSize, Explained = 0;
  CauseTally Gaps;
  for (const InstructionProfile &Row :
       make_pointee_range(Region.Instructions)) {
    Region.SimdCycles += Row.Exposed.cycles();
    const StaticInstruction &Inst = *Row.Inst;
    if (Inst.Matrix) {
      Region.MatrixCycles += Row.Executions * Inst.Matrix->Cycles;
      Region.Flops += Row.Executions * Inst.Matrix->Flops;
    } else if (Inst.Kind == InstKind::Matrix) {
      Region.UnknownMatrix = &Inst;
    } else if (Inst.Kind == InstKind::LdsRead ||
               Inst.Kind == InstKind::LdsWrite) {
      Region.LdsBytes += Row.Executions * Lanes * Inst.Bytes;
    } else if (Inst.Kind != InstKind::ScalarLoad) {
      Region.MemoryBytes += Row.Executions * Lanes * Inst.Bytes;
    }
    bool IsWaiting =
        Inst.Kind == InstKind::Matrix ||
        Row.WaveCost.Stall > Row.WaveCost.Issue + Row.WaveCost.Idle;
    Gaps.add(IsWaiting ? waitingCause(Profile, Row) : busyCause(Profile, Row),
             Row.Exposed.MatrixGap, &Inst);
    Explained += Row.Exposed.MatrixGap;
  }
  // The rest lies before a SIMD's first matrix instruction or after its last,
  // where no instruction can be blamed.
  Explained += Region.MatrixCycles;
  Gaps.add("ramp", Region.SimdCycles - std::min(Region.SimdCycles, Explained));
  if (Region.MatrixCycles)
    Region.MatrixGaps = Gaps.causes();
}

static LoopSummary summarize(const DispatchProfile &Profile,
                             const Loop &TheLoop, const LoopTally &Tally) {
  LoopSummary Summary{{}, &TheLoop, &Tally, lineOf(*Profile.Model, TheLoop)};
  const ControlFlow &Function = *Profile.Model->at(TheLoop.Where)->Function;
  for (uint32_t Index : TheLoop.Members)
    if (const InstructionProfile &Row = Profile.at(Function.Nodes[Index].Where);
        Row.Inst)
      Summary.Instructions.push_back(&Row);
  addUpRegion(Profile, Summary);
  Summary.Sketch = sketchRegion(Summary, &TheLoop, Tally.Iterations);
  return Summary;
}

RegionSummary sqtt::summarizeKernel(const DispatchProfile &Profile) {
  RegionSummary Region;
  for (const InstructionProfile &Row : make_second_range(Profile.Instructions))
    if (Row.Inst)
      Region.Instructions.push_back(&Row);
  addUpRegion(Profile, Region);
  Region.Sketch = sketchRegion(Region, nullptr, Profile.WaveCycles.Count);
  return Region;
}

std::vector<LoopSummary> sqtt::summarizeLoops(const DispatchProfile &Profile) {
  std::vector<LoopSummary> Loops;
  for (const auto &[TheLoop, Tally] : make_second_range(Profile.Loops))
    Loops.push_back(summarize(Profile, *TheLoop, Tally));
  rankBy(Loops,
         [](const LoopSummary &Summary) { return Summary.Tally->Cycles; });
  return Loops;
}

const LoopSummary *sqtt::mainLoop(const DispatchProfile &Profile,
                                  ArrayRef<LoopSummary> Loops) {
  if (Loops.empty() ||
      5 * Loops.front().Tally->Cycles < Profile.Total.WaveCost.cycles())
    return nullptr;
  const LoopSummary *Main = &Loops.front();
  for (const LoopSummary &Candidate : Loops)
    if (Main->TheLoop->contains(Candidate.TheLoop) &&
        Candidate.Tally->LaterIterations.count() &&
        2 * Candidate.Tally->Cycles > Loops.front().Tally->Cycles)
      Main = &Candidate;
  return Main;
}

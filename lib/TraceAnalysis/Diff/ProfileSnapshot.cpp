//===- ProfileSnapshot.cpp - What a comparison keeps of a profile ---------===//

#include "TraceAnalysis/Diff/ProfileSnapshot.h"

using namespace llvm;
using namespace sqtt;

static Estimate estimate(const Moments &Of) {
  return {Of.mean(),
          Of.deviation() / std::sqrt(std::max(double(Of.Count), 1.0))};
}

ProfileSnapshot::ProfileSnapshot(const DispatchProfile &Data)
    : Info(Data.Info), Part(Data.Options.Part), Waves(Data.WaveCycles.Count),
      WaveCycles(estimate(Data.WaveCycles)), FirstWaves(Data.FirstWaves),
      ClockHz(Data.ClockHz) {
  if (!Waves)
    return;
  if (Part.isWhole() && !Info.IsIncomplete && Info.Kernels.size() == 1 &&
      Data.Options.Waves.Kernel.empty())
    for (const EngineInfo &Engine : Info.Engines)
      Elapsed = std::max(Elapsed.value_or(0), double(Engine.Occupancy.Span));
  for (const Cause &Own : findCauses(Data))
    Causes[Own.Name] = double(Own.Cycles) / double(Waves);

  constexpr size_t MostLoops = 256;
  std::vector<LoopSummary> Summaries = summarizeLoops(Data);
  DenseMap<const sqtt::Loop *, size_t> Numbers;
  for (const LoopSummary &Own : ArrayRef(Summaries).take_front(MostLoops)) {
    Numbers[Own.Of] = Loops.size();
    // The iterations of one wave are not independent.
    Loop &New =
        Loops.emplace_back(Loop{Own.Of->Where,
                                Own.Line,
                                Own.Of->Depth,
                                {double(Own.typical().percentile(50)),
                                 Own.Tally->SteadySpread.deviation() /
                                     std::sqrt(double(Own.Tally->Waves))},
                                double(Own.Tally->Iterations) / double(Waves),
                                double(Own.Tally->Cycles) / double(Waves),
                                Own.matrixEfficiency(),
                                {}});
    for (const InstructionProfile *Row : Own.Rows)
      ++New.Mnemonics[Row->Code->mnemonic().str()];
  }
  for (const auto &[Where, Row] : Data.Instructions) {
    if (!Row.Code)
      continue;
    auto In = Numbers.find(Row.Code->loop());
    Instructions.push_back(
        {Where, Row.Code->Text, Data.Model->lineOf(Where),
         In == Numbers.end() ? std::nullopt : std::optional(In->second),
         estimate({Waves, Row.Spent.cycles(), Row.Squares})});
  }
}

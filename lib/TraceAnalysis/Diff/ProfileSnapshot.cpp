//===- ProfileSnapshot.cpp - What a comparison keeps of a profile ---------===//

#include "TraceAnalysis/Diff/ProfileSnapshot.h"

using namespace llvm;
using namespace sqtt;

static Estimate estimate(const Moments &Samples) {
  return {Samples.mean(), Samples.deviation() /
                              std::sqrt(std::max(double(Samples.Count), 1.0))};
}

ProfileSnapshot::ProfileSnapshot(const DispatchProfile &Profile)
    : Info(Profile.Info), TheSlice(Profile.Options.TheSlice),
      Waves(Profile.WaveCycles.Count), WaveCycles(estimate(Profile.WaveCycles)),
      FirstWaves(Profile.FirstWaves), ClockHz(Profile.ClockHz) {
  if (!Waves)
    return;
  if (TheSlice.isWhole() && !Info.IsIncomplete && Info.Kernels.size() == 1 &&
      Profile.Options.Decode.KernelFilter.empty())
    for (const EngineInfo &Engine : Info.Engines)
      Elapsed = std::max(Elapsed.value_or(0), double(Engine.Occupancy.Span));
  for (const Cause &TheCause : findCauses(Profile))
    Causes[TheCause.Name] = double(TheCause.Cycles) / double(Waves);

  constexpr size_t MaxLoops = 256;
  std::vector<LoopSummary> Summaries = summarizeLoops(Profile);
  DenseMap<const sqtt::Loop *, size_t> LoopIndices;
  for (const LoopSummary &Summary : ArrayRef(Summaries).take_front(MaxLoops)) {
    LoopIndices[Summary.TheLoop] = Loops.size();
    // The iterations of one wave are not independent.
    Loop &Snapshot = Loops.emplace_back(
        Loop{Summary.TheLoop->Where,
             Summary.Line,
             Summary.TheLoop->Depth,
             {double(Summary.typicalIterations().percentile(50)),
              Summary.Tally->LaterMoments.deviation() /
                  std::sqrt(double(Summary.Tally->Waves))},
             double(Summary.Tally->Iterations) / double(Waves),
             double(Summary.Tally->Cycles) / double(Waves),
             Summary.matrixEfficiency(),
             {}});
    for (const InstructionProfile *Row : Summary.Instructions)
      ++Snapshot.Mnemonics[Row->Inst->mnemonic().str()];
  }
  for (const auto &[PC, Row] : Profile.Instructions) {
    if (!Row.Inst)
      continue;
    auto LoopIt = LoopIndices.find(Row.Inst->loop());
    Instructions.push_back(
        {PC, Row.Inst->Text, Profile.Model->lineOf(PC),
         LoopIt == LoopIndices.end() ? std::nullopt
                                     : std::optional(LoopIt->second),
         estimate({Waves, Row.WaveCost.cycles(), Row.SumOfSquares})});
  }
}

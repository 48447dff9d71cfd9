//===- Profile.cpp - All that one pass learns of a dispatch ---------------===//

#include "Views/Profile.h"
#include "Views/EngineProfiler.h"
#include "Views/Trust.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;

const InstructionProfile &Profile::at(Pc Where) const {
  static const InstructionProfile None;
  auto Found = Instructions.find(Where);
  return Found == Instructions.end() ? None : Found->second;
}

Profile sqtt::profile(Capture &Open, const ProfileOptions &Options) {
  Profile Result;
  Result.Options = Options;
  Result.Model = std::make_unique<CodeModel>(Open);
  size_t Engines = Open.files().Engines.size();
  std::vector<Finding> Findings;
  std::vector<ScopeRanges> Scopes(Engines);
  if (!Options.Part.Scope.empty())
    Scopes = findScopeRanges(Open, Options.Waves, Options.Part.Scope, Findings);

  std::mutex Lock;
  std::deque<EngineProfiler> Profilers;
  for (ScopeRanges &Own : Scopes)
    Profilers.emplace_back(Result, Lock, std::move(Own));
  Result.Covered =
      survey(Open, Options.Waves,
             [&](size_t Engine) -> EngineView & { return Profilers[Engine]; });

  std::vector<const OccupancyCounter *> Counters;
  double Cycles = 0, Seconds = 0;
  for (auto [Own, Engine] : zip(Profilers, Result.Covered.Engines)) {
    if (!Own.FirstWaves.empty())
      sort(Result.FirstWaves[Engine.Number] = std::move(Own.FirstWaves));
    if (Own.Occupancy)

      Counters.push_back(&*Own.Occupancy);
    if (Own.Clock.isKnown() && Engine.Trace.ReferenceHz) {
      ClockPair First = Own.Clock.readings().front(),
                Last = Own.Clock.readings().back();
      Cycles += double(Last.Time - First.Time);
      Seconds += double(Last.Reference - First.Reference) /
                 double(Engine.Trace.ReferenceHz);
    }
  }
  if (Cycles > 0 && Seconds > 0)
    Result.ClockHz = Cycles / Seconds;
  if (TraceFormat Format = Open.format().value_or(TraceFormat::Gfx9);
      Format != TraceFormat::Gfx9 && Options.Loops) {
    std::vector<Finding> Unused;
    std::optional<KernelNeeds> Needs =
        Result.Covered.Kernels.empty()
            ? std::nullopt
            : needsOf(Open, Format, Result.Covered.Kernels.front(), Unused);
    Result.Lanes = Needs ? Needs->Demand.WaveSize : 32;
  }
  if (Options.Occupancy)
    Result.Occupancy = summarizeOccupancy(Open, Result.Covered, Counters);

  if (Findings.empty() && !Result.Total.Spent.Hits &&
      Result.Covered.Waves.Traced)
    Findings.push_back(
        {Finding::Warning, "empty_slice",
         "no traced instruction lies in the part that was asked for",
         "sqtt dump --waves lists the traced waves, with their SIMDs and "
         "times."});
  append_range(Result.Covered.Findings, Findings);
  noteDamagedLines(Open, Result.Covered);
  return Result;
}

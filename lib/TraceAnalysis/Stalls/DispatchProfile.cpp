//===- DispatchProfile.cpp - All that one pass learns of a dispatch -------===//

#include "TraceAnalysis/Stalls/DispatchProfile.h"
#include "TraceAnalysis/Core/CaptureHealth.h"
#include "TraceAnalysis/Stalls/EngineProfiler.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;

const InstructionProfile &DispatchProfile::at(Pc Where) const {
  static const InstructionProfile None;
  auto Found = Instructions.find(Where);
  return Found == Instructions.end() ? None : Found->second;
}

DispatchProfile sqtt::profileDispatch(Capture &TheCapture,
                                      const ProfileOptions &Options) {
  DispatchProfile Result;
  Result.Options = Options;
  Result.Model = std::make_unique<CodeModel>(TheCapture);
  size_t Engines = TheCapture.files().Engines.size();
  std::vector<Diagnostic> Diagnostics;
  std::vector<ScopeRanges> Scopes(Engines);
  if (!Options.Part.Scope.empty())
    Scopes = findScopeRanges(TheCapture, Options.Waves, Options.Part.Scope,
                             Diagnostics);

  std::mutex Lock;
  std::deque<EngineProfiler> Profilers;
  for (ScopeRanges &Own : Scopes)
    Profilers.emplace_back(Result, Lock, std::move(Own));
  Result.Info = decodeDispatch(
      TheCapture, Options.Waves,
      [&](size_t Engine) -> EngineConsumer & { return Profilers[Engine]; });

  std::vector<const OccupancyCounter *> Counters;
  double Cycles = 0, Seconds = 0;
  for (auto [Own, Engine] : zip(Profilers, Result.Info.Engines)) {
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
  if (TraceFormat Format = TheCapture.format().value_or(TraceFormat::Gfx9);
      Format != TraceFormat::Gfx9 && Options.Loops) {
    std::vector<Diagnostic> Unused;
    std::optional<KernelNeeds> Needs =
        Result.Info.Kernels.empty()
            ? std::nullopt
            : needsOf(TheCapture, Format, Result.Info.Kernels.front(), Unused);
    Result.Lanes = Needs ? Needs->Demand.WaveSize : 32;
  }
  if (Options.Occupancy)
    Result.Occupancy = summarizeOccupancy(TheCapture, Result.Info, Counters);

  if (Diagnostics.empty() && !Result.Total.Spent.Hits &&
      Result.Info.Waves.Traced)
    Diagnostics.push_back(
        {Diagnostic::Warning, "empty_slice",
         "no traced instruction lies in the part that was asked for",
         "sqtt dump --waves lists the traced waves, with their SIMDs and "
         "times."});
  append_range(Result.Info.Diagnostics, Diagnostics);
  noteDamagedLines(TheCapture, Result.Info);
  return Result;
}

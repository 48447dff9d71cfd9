//===- DispatchProfile.cpp - The stall profile of a dispatch --------------===//

#include "TraceAnalysis/Stalls/DispatchProfile.h"
#include "TraceAnalysis/Core/CaptureHealth.h"
#include "TraceAnalysis/Stalls/EngineProfiler.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;

const InstructionProfile &DispatchProfile::at(Pc PC) const {
  static const InstructionProfile NeverRan;
  auto It = Instructions.find(PC);
  return It == Instructions.end() ? NeverRan : It->second;
}

DispatchProfile sqtt::profileDispatch(Capture &TheCapture,
                                      const ProfileOptions &Options) {
  DispatchProfile Result;
  Result.Options = Options;
  Result.Model = std::make_unique<CodeModel>(TheCapture);
  size_t Engines = TheCapture.files().Engines.size();
  std::vector<Diagnostic> Diagnostics;
  std::vector<ScopeRanges> Scopes(Engines);
  if (!Options.TheSlice.Scope.empty())
    Scopes = findScopeRanges(TheCapture, Options.Decode, Options.TheSlice.Scope,
                             Diagnostics);

  std::mutex Lock;
  std::deque<EngineProfiler> Profilers;
  for (ScopeRanges &Ranges : Scopes)
    Profilers.emplace_back(Result, Lock, std::move(Ranges));
  Result.Info = decodeDispatch(
      TheCapture, Options.Decode,
      [&](size_t Engine) -> EngineConsumer & { return Profilers[Engine]; });

  std::vector<const OccupancyCounter *> Counters;
  double Cycles = 0, Seconds = 0;
  for (auto [Profiler, Engine] : zip(Profilers, Result.Info.Engines)) {
    if (!Profiler.FirstWaves.empty())
      sort(Result.FirstWaves[Engine.Number] = std::move(Profiler.FirstWaves));
    if (Profiler.Occupancy)
      Counters.push_back(&*Profiler.Occupancy);
    if (Profiler.Clock.isKnown() && Engine.Trace.ReferenceHz) {
      ClockPair First = Profiler.Clock.readings().front(),
                Last = Profiler.Clock.readings().back();
      Cycles += double(Last.Time - First.Time);
      Seconds += double(Last.Reference - First.Reference) /
                 double(Engine.Trace.ReferenceHz);
    }
  }
  if (Cycles > 0 && Seconds > 0)
    Result.ClockHz = Cycles / Seconds;
  if (TraceFormat Format = TheCapture.format().value_or(TraceFormat::Gfx9);
      Format != TraceFormat::Gfx9 && Options.TrackLoops) {
    std::vector<Diagnostic> Unused;
    std::optional<KernelNeeds> Needs =
        Result.Info.Kernels.empty()
            ? std::nullopt
            : findKernelNeeds(TheCapture, Format, Result.Info.Kernels.front(),
                              Unused);
    Result.WaveSize = Needs ? Needs->Demand.WaveSize : 32;
  }
  if (Options.TrackOccupancy)
    Result.Occupancy = summarizeOccupancy(TheCapture, Result.Info, Counters);

  if (Diagnostics.empty() && !Result.Total.WaveCost.Hits &&
      Result.Info.Waves.Traced)
    Diagnostics.push_back(
        {Diagnostic::Warning, "empty_slice",
         "no traced instruction lies in the part that was asked for",
         "sqtt dump --waves lists the traced waves, with their SIMDs and "
         "times."});
  append_range(Result.Info.Diagnostics, Diagnostics);
  diagnoseDamagedDebugInfo(TheCapture, Result.Info);
  return Result;
}

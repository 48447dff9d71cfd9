//===- DispatchProfile.cpp - The stall profile of a dispatch --------------===//

#include "TraceAnalysis/Stalls/DispatchProfile.h"
#include "Capture/UserFrames.h"
#include "TraceAnalysis/Core/CaptureHealth.h"
#include "TraceAnalysis/Stalls/EngineProfiler.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace sqtt;

SourceFrame sqtt::chargedLine(Capture &TheCapture, Pc PC) {
  std::vector<SourceFrame> Frames = TheCapture.code().frames(PC);
  return Frames.empty() ? SourceFrame() : userFrames(Frames).front();
}

const InstructionProfile &DispatchProfile::at(Pc PC) const {
  static const InstructionProfile NeverRan;
  auto It = Instructions.find(PC);
  return It == Instructions.end() ? NeverRan : It->second;
}

SetVector<const ControlFlow *> DispatchProfile::functionsThatRan() const {
  SetVector<const ControlFlow *> Functions;
  for (const InstructionProfile &Row : make_second_range(Instructions))
    if (Row.Inst && Row.Inst->Function)
      Functions.insert(Row.Inst->Function);
  return Functions;
}

/// Whether an engine's trace is long, and so much of the dispatch that a core
/// would be idle for most of its decoding.
static bool hasSpareCore(const AnalysisSet &Analyses, size_t Engine) {
  constexpr uint64_t MinChunks = 64;
  const Capture &TheCapture = Analyses.TheCapture;
  uint64_t Bytes = TheCapture.bytes(Engine).Size;
  return Bytes / MinChunks > TheCapture.options().ChunkBytes &&
         2 * Bytes *
                 hardware_concurrency(Analyses.Decode.Threads)
                     .compute_thread_count() >
             3 * TheCapture.traceBytes();
}

/// Returns a recorder if the engine may be the one that is replayed. That is
/// known only after decoding, so of the long traces only the longest few are
/// candidates.
static std::optional<UnitRecorder> recorderFor(AnalysisSet &Analyses,
                                               size_t Engine, size_t Events) {
  constexpr size_t MaxLongTraces = 2, MaxShortTraceBytes = 256 << 10;
  const Slice &Part = Analyses.TheSlice;
  auto WindowOf = [&](size_t Index) {
    if (!Part.Wave && Part.Scope.empty())
      return std::pair(Part.From, Part.To);
    const SliceBounds &Bounds = Analyses.bounds(Index);
    return std::pair(std::max(Part.From, Bounds.Begin),
                     std::min(Part.To, Bounds.End));
  };
  auto SizeOf = [&](size_t Index) {
    auto [From, To] = WindowOf(Index);
    return From < To ? Analyses.TheCapture.bytes(Index).Size : 0;
  };
  size_t Longer = count_if(seq(Analyses.TheCapture.files().Engines.size()),
                           [&](size_t Other) {
                             return std::pair(SizeOf(Other), Engine) >
                                    std::pair(SizeOf(Engine), Other);
                           });
  if (!Events || !SizeOf(Engine) ||
      (Longer >= MaxLongTraces && SizeOf(Engine) > MaxShortTraceBytes))
    return std::nullopt;
  auto [From, To] = WindowOf(Engine);
  return UnitRecorder(Events, From, To);
}

/// The tracker counts each iteration that begins in the slice as a whole, but a
/// loop's share must be of what the slice holds.
static void clipLoopsToSlice(DispatchProfile &Profile) {
  for (auto &[TheLoop, Tally] : make_second_range(Profile.Loops)) {
    const ControlFlow &Function = *Profile.Model->at(TheLoop->Where)->Function;
    uint64_t Cycles = 0;
    bool HasCallees = false;
    for (uint32_t Index : TheLoop->Members) {
      const InstructionProfile &Row = Profile.at(Function.Nodes[Index].Where);
      Cycles += Row.WaveCost.cycles();
      HasCallees |= Row.Inst && (Row.Inst->Class == InstClass::DirectCall ||
                                 Row.Inst->Class == InstClass::IndirectCall);
    }
    Tally.Cycles = HasCallees ? std::clamp(Tally.Cycles, Cycles,
                                           Profile.Total.WaveCost.cycles())
                              : Cycles;
  }
}

namespace {
struct ProfileAnalysis final : Analysis {
  explicit ProfileAnalysis(AnalysisSet &Analyses) : Analysis(Analyses) {
    Result.Options = {Analyses.Decode, Analyses.TheSlice};
    Result.Model = std::make_unique<CodeModel>(Analyses.TheCapture);
  }

  EngineConsumer &addEngine(size_t Engine) override {
    EngineProfiler &Profiler =
        Profilers.emplace_back(Result, Lock, SliceFilter(Analyses, Engine),
                               hasSpareCore(Analyses, Engine));
    if (std::optional<UnitRecorder> Recorder =
            recorderFor(Analyses, Engine, Result.Options.RecordedEvents))
      Profiler.Recorder.emplace(std::move(*Recorder));
    return Profiler;
  }
  void finish(const DispatchInfo &Info) override;

  DispatchProfile Result;
  std::mutex Lock;
  std::deque<EngineProfiler> Profilers;
};
} // namespace

void ProfileAnalysis::finish(const DispatchInfo &Info) {
  Capture &TheCapture = Analyses.TheCapture;
  const ProfileOptions &Options = Result.Options;
  Result.Info = Info;
  double Cycles = 0, Seconds = 0;
  for (auto [Profiler, Engine] : zip(Profilers, Result.Info.Engines)) {
    if (!Profiler.FirstWaves.empty())
      sort(Result.FirstWaves[Engine.Number] = std::move(Profiler.FirstWaves));
    double Hertz = double(Engine.Trace.ReferenceHz ? Engine.Trace.ReferenceHz
                                                   : UsualReferenceHz);
    if (Profiler.Clock.isCredible(1e9 / Hertz)) {
      Result.IsReferenceAssumed |= !Engine.Trace.ReferenceHz;
      ClockPair First = Profiler.Clock.readings().front(),
                Last = Profiler.Clock.readings().back();
      Cycles += double(Last.Time - First.Time);
      Seconds += double(Last.Reference - First.Reference) / Hertz;
    }
  }
  if (Cycles > 0 && Seconds > 0)
    Result.ClockHz = Cycles / Seconds;
  if (hasFeature(Info.Format, Feature::Wave32) && Options.TrackLoops) {
    std::vector<Diagnostic> Unused;
    std::optional<KernelNeeds> Needs =
        Result.Info.Kernels.empty()
            ? std::nullopt
            : findKernelNeeds(TheCapture, Info.Format,
                              Result.Info.Kernels.front(), Unused);
    Result.WaveSize = Needs ? Needs->Demand.WaveSize : 32;
  }
  if (!Options.TheSlice.isWhole())
    clipLoopsToSlice(Result);
  if (Options.TrackOccupancy)
    Result.Occupancy = &occupancyOf(Analyses);

  if (!Result.Total.WaveCost.Hits &&
      (Info.Waves.Traced || !Info.Part.Scope.empty()))
    Result.Info.Diagnostics.push_back(
        Analyses.explainEmptySlice("traced instruction"));
  diagnoseDamagedDebugInfo(TheCapture, Result.Info);
}

ProfileOptions &sqtt::requireProfile(AnalysisSet &Analyses, bool WithExposure) {
  ProfileOptions &Options = Analyses.require<ProfileAnalysis>().Result.Options;
  Options.TrackExposure |= WithExposure;
  return Options;
}

const DispatchProfile &sqtt::profileOf(AnalysisSet &Analyses) {
  return Analyses.get<ProfileAnalysis>().Result;
}

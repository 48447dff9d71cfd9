//===- Trace.cpp - Dispatches as a Perfetto timeline ----------------------===//

#include "Export/Perfetto/Trace.h"
#include "Export/Perfetto/EngineEvents.h"
#include "Support/Text.h"
#include "TraceAnalysis/Core/Diagnostics.h"
#include "TraceAnalysis/Core/Heading.h"
#include "TraceAnalysis/Regions/ScopeLabeller.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::perfetto;

namespace {

/// Finds what must be known before an engine's first event is written.
struct EngineSurvey final : EngineConsumer {
  WaveDetail detailOf(const WaveInfo &) override { return WaveDetail::Totals; }
  void onTracedWave(const TracedWave &W) override {
    if (W.Number == ChosenNumber)
      ChosenOffset = W.Offset;
  }
  void onClockPairs(Batch<ClockPair> Readings) override {
    for (ClockPair Reading : Readings)
      Clock.add(Reading);
  }
  EngineClock Clock{TimeAxis::MinReadingSpacing};
  std::optional<uint64_t> ChosenNumber, ChosenOffset;
};

} // namespace

static std::pair<DispatchInfo, TimeAxis>
survey(Capture &TheCapture, const PerfettoOptions &Options,
       MutableArrayRef<EngineSurvey> Surveys) {
  for (EngineSurvey &Survey : Surveys)
    Survey.ChosenNumber = Options.Instructions.value_or(Slice()).Wave;
  DispatchInfo Info = decodeDispatch(
      TheCapture, Options.Waves,
      [&](size_t Engine) -> EngineConsumer & { return Surveys[Engine]; });
  std::vector<EngineClock> Clocks;
  Clocks.reserve(Surveys.size());
  for (EngineSurvey &Survey : Surveys)
    Clocks.push_back(std::move(Survey.Clock));
  TimeAxis Times(Info, std::move(Clocks), Options.InCycles);
  return {std::move(Info), std::move(Times)};
}

/// The caveats come before the kernel's name, because Perfetto cuts a long
/// title.
static std::string trackTitle(const DispatchInfo &Info, const TimeAxis &Times) {
  constexpr size_t LongestKernel = 60;
  std::vector<std::string> Caveats = Times.Caveats;
  if (Info.IsEmulated)
    Caveats.insert(Caveats.begin(), "times are made up");
  if (Info.IsIncomplete)
    Caveats.emplace_back("data lost");
  if (!Info.Waves.Seen)
    Caveats.emplace_back("no waves");
  std::string Title = "Dispatch " + utostr(Info.Number);
  if (!Caveats.empty())
    Title += " (" + join(Caveats, ", ") + ")";
  if (!Info.Kernels.empty())
    Title += ": " +
             shortKernelNames(dispatchFields().tabulate(Info)[0], LongestKernel)
                 .front();
  return Title;
}

static bool hasMarkedCode(Capture &TheCapture, const DispatchInfo &Info) {
  return any_of(Info.Kernels, [&](const KernelInfo &Kernel) {
    const Funcmap *Map =
        TheCapture.code().funcmapAt(TheCapture.entryOrAssumed(Kernel.Entry));
    return Map && !Map->Markers.empty();
  });
}

static void addDiagnostics(Capture &TheCapture, const DispatchTotals &Totals,
                           const TimeAxis &Times, DispatchInfo &Info) {
  constexpr uint64_t ManyRecords = 5'000'000;
  // A timeline is useful without markers, so code without any is not reported.
  if (Totals.Markers.Markers || !Totals.Markers.Faults.empty() ||
      hasMarkedCode(TheCapture, Info))
    diagnoseMarkers(TheCapture, Totals.Markers, Info, /*UsesDetail=*/true);
  if (Totals.TooDeep)
    Info.Diagnostics.push_back(
        {Diagnostic::Warning, "deep_scopes",
         formatv("scopes more than {0} deep are left out: {1:N}",
                 MarkerSlices::MaxDepth, Totals.TooDeep)});
  if (uint64_t Records = Info.Waves.Seen + Totals.Markers.Markers +
                         Totals.LabelRuns + Totals.Instructions;
      Records > ManyRecords)
    Info.Diagnostics.push_back(
        {Diagnostic::Warning, "large_timeline",
         grouped(Records) + " waves, markers and instructions may be more than "
                            "a browser can open",
         Totals.Instructions
             ? "Choose fewer with --engine, --simd, --wave, --from and --to."
             : "Choose fewer with --engine or --kernel."});
  append_range(Info.Diagnostics, Times.Notes);
  putWarningsFirst(Info.Diagnostics);
}

/// Writes a slice for the dispatch, and one of the same length for each
/// diagnostic, because an instant would not show its text. The slices have a
/// length even if no wave ran.
static void writeOverview(Writer &Out, Track &Root, const DispatchInfo &Info,
                          const DispatchTotals &Totals) {
  uint64_t Begin = std::min(Totals.Begin, Totals.End),
           End = std::max(Totals.End, Begin + 1);
  EventFields Fields = Out.details();
  Fields
      .name("dispatch",
            Info.Kernels.empty() ? "no waves" : Info.Kernels.front().name())
      .text("target", Info.Target)
      .text("process", sys::path::filename(Info.Process))
      .number("waves", int64_t(Info.Waves.Seen));
  if (Info.Agent)
    Fields.number("agent", int64_t(*Info.Agent));
  Out.begin(Root, Begin, Fields);
  Out.end(Root, End, Out.details());
  for (auto [Index, Diag] : enumerate(Info.Diagnostics)) {
    StringRef Level = Diag.Severity == Diagnostic::Warning ? "warning" : "note";
    Track &NoteTrack = Out.track(Out.track(Root, 0, "Notes"), Index, Diag.Kind);
    Out.begin(NoteTrack, Begin,
              Out.details()
                  .uniqueName(Level, Diag.Message)
                  .text("advice", Diag.Advice));
    Out.end(NoteTrack, End, Out.details());
  }
}

PerfettoTrace::PerfettoTrace(raw_ostream &OS, PerfettoOptions Options,
                             size_t Dispatches)
    : Out(OS), Options(std::move(Options)),
      HasSeveralDispatches(Dispatches > 1) {}

DispatchInfo PerfettoTrace::add(Capture &TheCapture) {
  std::vector<EngineSurvey> Surveys(TheCapture.files().Engines.size());
  std::pair<DispatchInfo, TimeAxis> ClockPass =
      survey(TheCapture, Options, Surveys);
  const TimeAxis &Times = ClockPass.second;
  // Only tracks that have a parent can be put in order.
  Track &Parent = HasSeveralDispatches
                      ? Out.track(Top, 0, "Dispatches (each begins at 0)")
                      : Top;
  Track &Root =
      Out.track(Parent, DispatchesAdded++, trackTitle(ClockPass.first, Times));

  const std::vector<std::string> CounterNames = TheCapture.counterNames();
  DispatchTotals Totals;
  ScopeLabeller Labeller(TheCapture, Options.Regions);
  std::optional<EngineEvents> Current;
  DecodeOptions Sequential = Options.Waves;
  Sequential.IsSequential = true;
  DispatchInfo Info = decodeDispatch(
      TheCapture, Sequential, [&](size_t Engine) -> EngineConsumer & {
        // An engine's tracks are not needed once it is written.
        Current.reset();
        Root.Children.clear();
        unsigned Number = TheCapture.files().Engines[Engine].Number;
        Track &EngineTrack = Out.track(
            Root, 1 + Engine,
            "Engine " + Twine(Number) +
                (Times.UnalignedEngines.count(Number) ? " (not aligned)" : ""));
        return Current.emplace(
            TheCapture, Engine, Options,
            EngineTracks(Out, EngineTrack, Times, Engine, CounterNames), Totals,
            Surveys[Engine].ChosenOffset, Labeller);
      });
  Current.reset();
  append_range(Info.Diagnostics, Labeller.diagnoseRegions());
  addDiagnostics(TheCapture, Totals, Times, Info);
  writeOverview(Out, Root, Info, Totals);
  Parent.Children.clear();
  Instructions += Totals.Instructions;
  return Info;
}

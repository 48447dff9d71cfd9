//===- PerfettoTrace.cpp - Dispatches as a Perfetto timeline --------------===//

#include "Export/PerfettoTrace.h"
#include "Export/PerfettoEngine.h"
#include "Export/SurveyReport.h"
#include "Export/Text.h"
#include "Views/Diagnosis.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::perfetto;

namespace {

struct ClockReader final : EngineView {
  bool wants(uint64_t) override { return false; }
  void onClockPairs(Batch<ClockPair> Readings) override {
    for (ClockPair Reading : Readings)
      Clock.add(Reading);
  }
  EngineClock Clock{TimeAxis::LeastSpacing};
};

} // namespace

static std::pair<Survey, TimeAxis> readClocks(Capture &Open,
                                              const PerfettoOptions &Options) {
  std::vector<ClockReader> Readers(Open.files().Engines.size());
  Survey Covered =
      survey(Open, Options.Waves,
             [&](size_t Engine) -> EngineView & { return Readers[Engine]; });
  std::vector<EngineClock> Clocks;
  Clocks.reserve(Readers.size());
  for (ClockReader &Reader : Readers)
    Clocks.push_back(std::move(Reader.Clock));
  TimeAxis Times(Covered, std::move(Clocks), Options.InCycles);
  return {std::move(Covered), std::move(Times)};
}

/// The caveats come before the kernel, since a long name is shown cut.
static std::string trackTitle(const Survey &Covered, const TimeAxis &Times) {
  constexpr size_t LongestKernel = 60;
  std::vector<std::string> Caveats = Times.Caveats;
  if (Covered.IsEmulated)
    Caveats.insert(Caveats.begin(), "times are made up");
  if (Covered.IsIncomplete)
    Caveats.emplace_back("data lost");
  if (!Covered.Waves.Seen)
    Caveats.emplace_back("no waves");
  std::string Title = "Dispatch " + utostr(Covered.Number);
  if (!Caveats.empty())
    Title += " (" + join(Caveats, ", ") + ")";
  if (!Covered.Kernels.empty())
    Title += ": " + shortKernelNames(Covered, LongestKernel).front();
  return Title;
}

static bool hasMarkedCode(Capture &Open, const Survey &Covered) {
  return any_of(Covered.Kernels, [&](const KernelSurvey &Kernel) {
    const Funcmap *Map =
        Open.code().funcmapAt(Open.entryOrAssumed(Kernel.Entry));
    return Map && !Map->Markers.empty();
  });
}

static void addFindings(Capture &Open, const Totals &Sum, const TimeAxis &Times,
                        Survey &Covered) {
  constexpr uint64_t ManyRecords = 5'000'000;
  // A timeline is of use without markers, so plain code is no finding.
  if (Sum.Markers.Markers || !Sum.Markers.Faults.empty() ||
      hasMarkedCode(Open, Covered))
    diagnoseMarkers(Open, Sum.Markers, Covered, /*UsesDetail=*/true);
  if (Sum.TooDeep)
    Covered.Findings.push_back(
        {Finding::Warning, "deep_scopes",
         formatv("scopes more than {0} deep are left out: {1:N}",
                 MarkerSlices::MaxDepth, Sum.TooDeep)});
  if (uint64_t Records =
          Covered.Waves.Seen + Sum.Markers.Markers + Sum.Instructions;
      Records > ManyRecords)
    Covered.Findings.push_back(
        {Finding::Warning, "large_timeline",
         grouped(Records) + " waves, markers and instructions may be more than "
                            "a browser can open",
         Sum.Instructions
             ? "Choose fewer with --engine, --simd, --wave, --from and --to."
             : "Choose fewer with --engine or --kernel."});
  append_range(Covered.Findings, Times.Notes);
  putWarningsFirst(Covered.Findings);
}

/// The dispatch's own slice, and one as long for each finding: an instant would
/// not show its text. So they have a length even if no wave ran.
static void writeOverview(Writer &Out, Track &Root, const Survey &Covered,
                          const Totals &Sum) {
  uint64_t Begin = std::min(Sum.Begin, Sum.End),
           End = std::max(Sum.End, Begin + 1);
  Details Own = Out.details();
  Own.name("dispatch", Covered.Kernels.empty() ? "no waves"
                                               : Covered.Kernels.front().name())
      .text("target", Covered.Target)
      .text("process", sys::path::filename(Covered.Process))
      .number("waves", int64_t(Covered.Waves.Seen));
  if (Covered.Agent)
    Own.number("agent", int64_t(*Covered.Agent));
  Out.begin(Root, Begin, Own);
  Out.end(Root, End, Out.details());
  for (auto [Index, Found] : enumerate(Covered.Findings)) {
    StringRef Level = Found.Severity == Finding::Warning ? "warning" : "note";
    Track &On = Out.track(Out.track(Root, 0, "Notes"), Index, Found.Kind);
    Out.begin(On, Begin,
              Out.details()
                  .rareName(Level, Found.Message)
                  .text("advice", Found.Advice));
    Out.end(On, End, Out.details());
  }
}

PerfettoTrace::PerfettoTrace(raw_ostream &OS, PerfettoOptions Options,
                             size_t Dispatches)
    : Out(OS), Options(std::move(Options)), HasSeveral(Dispatches > 1) {}

Survey PerfettoTrace::add(Capture &Open) {
  std::pair<Survey, TimeAxis> First = readClocks(Open, Options);
  const TimeAxis &Times = First.second;
  // Only tracks that have a parent can be put in order.
  Track &Parent =
      HasSeveral ? Out.track(Top, 0, "Dispatches (each begins at 0)") : Top;
  Track &Root = Out.track(Parent, Added++, trackTitle(First.first, Times));

  const std::vector<std::string> CounterNames = Open.counterNames();
  Totals Sum;
  std::optional<EngineEvents> Current;
  SurveyOptions InTurn = Options.Waves;
  InTurn.InOrder = true;
  Survey Covered = survey(Open, InTurn, [&](size_t Engine) -> EngineView & {
    // An engine's tracks are not needed once it is written.
    Current.reset();
    Root.Children.clear();
    unsigned Number = Open.files().Engines[Engine].Number;
    Track &Own =
        Out.track(Root, 1 + Engine,
                  "Engine " + Twine(Number) +
                      (Times.Adrift.count(Number) ? " (not aligned)" : ""));
    return Current.emplace(Open, Engine, Options,
                           EngineTracks(Out, Own, Times, Engine, CounterNames),
                           Sum);
  });
  Current.reset();
  addFindings(Open, Sum, Times, Covered);
  writeOverview(Out, Root, Covered, Sum);
  Parent.Children.clear();
  Instructions += Sum.Instructions;
  return Covered;
}

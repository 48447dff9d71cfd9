//===- TimeAxis.cpp - Engines' cycles as nanoseconds ----------------------===//

#include "TraceAnalysis/Timeline/TimeAxis.h"
#include "TraceAnalysis/Core/Diagnostics.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;
using namespace sqtt;

/// gfx12 sends readings only while waves run, so an idle engine has none.
static bool hasEvents(const EngineInfo &Engine) {
  return Engine.Trace.Header &&
         (Engine.Waves.Seen || Engine.CounterSamples || Engine.isIncomplete());
}

TimeAxis::TimeAxis(const DispatchInfo &Info,
                   std::vector<EngineClock> EngineClocks, bool InCycles)
    : Clocks(std::move(EngineClocks)) {
  uint64_t Hertz = 0;
  for (const EngineInfo &Engine : Info.Engines)
    Hertz = std::max(Hertz, Engine.Trace.ReferenceHz);
  TickNs = 1e9 / double(Hertz ? Hertz : UsualReferenceHz);

  unsigned Measured = 0;
  double Rates = 0;
  for (EngineClock &Clock : Clocks) {
    if (InCycles || (Clock.isKnown() && !Clock.isCredible(TickNs)))
      Clock = {};
    if (!Clock.isKnown())
      continue;
    if (!Measured++)
      Origin = Clock.readings().front().Reference;
    Rates += Clock.cyclesPerTick();
  }
  if (!Measured) {
    noteCycles(Info, InCycles);
    return;
  }
  if (!Hertz)
    note("assumed_frequency", "",
         "the trace does not give its reference clock's frequency, so the "
         "usual 100 MHz is assumed");
  CycleNs = TickNs * Measured / Rates;
  placeEngines(Info);
}

// A trace whose buffer filled has only the reading from its start.
bool TimeAxis::borrowRate(EngineClock &Clock) const {
  constexpr double Second = 1e9;
  constexpr uint64_t Ticks = 1 << 24;
  if (Clock.readings().size() != 1)
    return false;
  ClockPair Only = Clock.readings().front();
  // One that is far from the other engines' is damaged.
  if (std::abs(double(int64_t(Only.Reference - Origin))) * TickNs > Second)
    return false;
  Clock.add({Only.Time + std::llround(Ticks * TickNs / CycleNs),
             Only.Reference + Ticks});
  return Clock.isKnown();
}

void TimeAxis::placeEngines(const DispatchInfo &Info) {
  std::set<unsigned> Estimated;
  for (auto [Engine, Clock] : zip(Info.Engines, Clocks)) {
    if (borrowRate(Clock))
      Estimated.insert(Engine.Number);
    if (Clock.isKnown())
      StartTicks = std::min(StartTicks, Clock.ticksAt(0, Origin));
    else if (hasEvents(Engine))
      UnalignedEngines.insert(Engine.Number);
  }
  if (!Estimated.empty())
    note("estimated_rate", "some rates estimated",
         formatv("engines with one real-time reading are aligned only there: "
                 "{0}; each runs at the others' mean of {1:f2} GHz",
                 formatRanges(Estimated), 1 / CycleNs));
  if (!UnalignedEngines.empty())
    note("unaligned", "some engines not aligned",
         formatv("engines without sound real-time readings are not aligned: "
                 "{0}; each begins at 0, and runs at the others' mean of "
                 "{1:f2} GHz",
                 formatRanges(UnalignedEngines), 1 / CycleNs));
}

void TimeAxis::noteCycles(const DispatchInfo &Info, bool WasAsked) {
  note("time_in_cycles", "1 ns = 1 cycle",
       std::string(
           WasAsked ? "" : "no engine has two sound real-time readings, so ") +
           "a nanosecond of the timeline stands for one cycle");
  if (count_if(Info.Engines, hasEvents) < 2)
    return;
  for (const EngineInfo &Engine : Info.Engines)
    if (hasEvents(Engine))
      UnalignedEngines.insert(Engine.Number);
  note("unaligned", "engines not aligned",
       "engines are not aligned: each counts from the start of its own "
       "trace");
}

void TimeAxis::note(StringRef Kind, std::string Brief, std::string Message) {
  if (!Brief.empty())
    Caveats.push_back(std::move(Brief));
  Notes.push_back({Diagnostic::Note, Kind.str(), std::move(Message)});
  Notes.back().IsAlwaysShown = true;
}

uint64_t TimeAxis::nanoseconds(size_t Engine, int64_t Time) const {
  // Perfetto's times are signed, and it adds durations to them.
  constexpr double Latest = 0x1p62;
  return std::llround(
      std::clamp(meanCycles(Engine, Time) * CycleNs, 0.0, Latest));
}

double TimeAxis::meanCycles(size_t Engine, int64_t Time) const {
  const EngineClock &Clock = Clocks[Engine];
  return Clock.isKnown()
             ? (Clock.ticksAt(Time, Origin) - StartTicks) * TickNs / CycleNs
             : double(Time);
}

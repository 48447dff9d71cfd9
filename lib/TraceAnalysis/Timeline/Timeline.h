//===- Timeline.h - Every wave in its slot, over time -----------*- C++ -*-===//
//
// It stays within a budget, however long the trace: a few waves keep every
// instruction, and the other traced ones keep samples of what they were doing.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMELINE_H
#define SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMELINE_H

#include "TraceAnalysis/Timeline/CounterSeries.h"

#include "TraceAnalysis/Stalls/DispatchProfile.h"

namespace sqtt {

/// Traced waves, by their numbers in an engine.
struct WaveRange {
  /// Absent for every engine.
  std::optional<unsigned> Engine;
  uint64_t First = 0, Last = UINT64_MAX;

  bool contains(unsigned In, uint64_t Number) const {
    return Engine.value_or(In) == In && First <= Number && Number <= Last;
  }
};

struct TimelineOptions {
  /// The waves that keep their instructions. If it is absent, those are the
  /// first to end, engine by engine.
  std::optional<std::vector<WaveRange>> InFull;
  /// The most of each that a timeline holds. The waves of `InFull` have as many
  /// marks again to themselves.
  uint64_t Waves = 400'000, Steps = 2'500'000, Samples = 1'000'000,
           Marks = 300'000;
};

/// The three parts of Cost.
enum class Phase : uint8_t { Idle, Stall, Issue };

/// Laid end to end from the wave's begin.
struct TimelineStep {
  /// In EngineTimeline::Rows.
  uint32_t Row = 0;
  uint32_t Idle = 0, Stall = 0, Issue = 0;
};

/// What a wave was doing at one moment.
struct TimelineSample {
  uint32_t Row = 0;
  Phase In = Phase::Idle;
};

struct TimelineWave {
  Place Where;
  Pc Entry;
  int64_t Begin = 0, End = 0;
  bool HasStart = false, HasEnd = false;
  /// Only of a wave on a traced SIMD.
  std::optional<uint64_t> Number;
  uint64_t Instructions = 0;
  /// Its first instructions: all, none, or as many as there was room for.
  std::vector<TimelineStep> Steps;
  /// Unless `Steps` has all: the middles of equal parts of its life.
  std::vector<TimelineSample> Samples;
};

/// A marked scope, or a point.
struct TimelineMark {
  Place Where;
  int64_t Begin = 0;
  /// Absent for a point.
  std::optional<int64_t> End;
  /// In EngineTimeline::Names.
  uint32_t Name = 0;
  uint32_t Depth = 0;
  std::optional<uint32_t> Value;
  /// For a scope that lasts until its wave ends, or its markers are lost.
  bool IsUnclosed = false;
};

struct EngineTimeline {
  /// An instruction, or all those of one category that have no pc.
  struct Row {
    Pc Where;
    /// The name of a Work, or without code of a Category.
    std::string_view Kind;
  };

  unsigned Number = 0;
  /// Both are in order of place, and then of time.
  std::vector<TimelineWave> Waves;
  std::vector<TimelineMark> Marks;
  std::vector<Row> Rows;
  std::vector<std::string> Names;
  uint64_t MarksLeftOut = 0;
  /// The cycle of the first of those.
  int64_t MarksCutFrom = INT64_MAX;
  /// Two or more points that relate its cycles to the shared axis, which is
  /// linear between them. They span its waves.
  std::vector<std::pair<int64_t, double>> Knots;
};

struct Timeline {
  enum class Axes : uint8_t {
    /// The cycles of the only engine.
    Own,
    /// Real time, as cycles of the engines' mean clock.
    Aligned,
    /// Each engine's cycles since its own first wave.
    Unaligned,
  };
  Axes Axis = Axes::Own;
  /// On the engines that are aligned only in part, or not at all.
  std::vector<Diagnostic> AxisNotes;
  /// Those that have a wave.
  std::vector<EngineTimeline> Engines;
  uint64_t WavesLeftOut = 0;
  /// The cycles from one sample of a wave to the next, roughly.
  uint64_t SampleCycles = 1;
  CounterSeries Counters;
};

/// Makes a pass of its own. \p Data is a profile of \p Open, whose counts share
/// out the budget; counters need its occupancy.
Timeline recordTimeline(Capture &TheCapture, const DispatchProfile &Data,
                        const TimelineOptions &Options);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMELINE_H

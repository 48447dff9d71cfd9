//===- Timeline.h - Every wave in its slot, over time -----------*- C++ -*-===//
//
// A timeline stays within a budget, however long the trace is. A few waves keep
// every instruction, and the other traced waves keep samples of what they were
// doing.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMELINE_H
#define SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMELINE_H

#include "TraceAnalysis/Stalls/DispatchProfile.h"
#include "TraceAnalysis/Timeline/CounterSeries.h"

namespace sqtt {

/// Traced waves, by their numbers in an engine.
struct WaveRange {
  /// If this is absent, the range applies to every engine.
  std::optional<unsigned> Engine;
  uint64_t First = 0, Last = UINT64_MAX;

  bool contains(unsigned EngineNumber, uint64_t Number) const {
    return Engine.value_or(EngineNumber) == EngineNumber && First <= Number &&
           Number <= Last;
  }
};

struct TimelineOptions {
  /// The waves that keep their instructions. If it is absent, those are the
  /// first to end, engine by engine.
  std::optional<std::vector<WaveRange>> DetailedWaves;
  /// The most that a timeline holds of each. The waves in DetailedWaves get
  /// another MaxMarks marks for themselves.
  uint64_t MaxWaves = 400'000, MaxInstructions = 2'500'000,
           MaxSamples = 1'000'000, MaxMarks = 300'000;
};

/// The three parts of Cost.
enum class Phase : uint8_t { Idle, Stall, Issue };

/// One executed instruction. A wave's instructions follow each other without
/// gaps from its start.
struct TimelineInstruction {
  /// An index into EngineTimeline::Rows.
  uint32_t Row = 0;
  uint32_t Idle = 0, Stall = 0, Issue = 0;
};

/// What a wave was doing at one moment.
struct TimelineSample {
  uint32_t Row = 0;
  Phase WavePhase = Phase::Idle;
};

struct TimelineWave {
  Place Placement;
  Pc Entry;
  int64_t Begin = 0, End = 0;
  bool HasStart = false, HasEnd = false;
  /// Only a wave on a traced SIMD has a number.
  std::optional<uint64_t> Number;
  uint64_t NumInstructions = 0;
  /// The wave's first instructions, as many as there was room for.
  std::vector<TimelineInstruction> Instructions;
  /// If not all instructions were kept, the wave's lifetime is cut into equal
  /// parts, and each is sampled in its middle.
  std::vector<TimelineSample> Samples;
  /// How far End lies behind the token that ended the wave. On gfx9 a traced
  /// wave's last instruction keeps its turn, which `occupancy` does not count.
  int64_t Overhang = 0;
};

/// A marked scope, or a point.
struct TimelineMark {
  Place Placement;
  int64_t Begin = 0;
  /// A point has no end.
  std::optional<int64_t> End;
  /// An index into EngineTimeline::Names.
  uint32_t Name = 0;
  uint32_t Depth = 0;
  std::optional<uint32_t> Value;
  /// Whether the scope lasted until its wave ended, or its markers were lost.
  bool IsUnclosed = false;
};

struct EngineTimeline {
  /// An instruction, or all those of one category that have no pc.
  struct Row {
    Pc PC;
    /// The name of an InstKind, or of a Category if the code is unknown.
    std::string_view Kind;
  };

  unsigned Number = 0;
  /// Waves and marks are sorted by placement, and then by time.
  std::vector<TimelineWave> Waves;
  std::vector<TimelineMark> Marks;
  std::vector<Row> Rows;
  std::vector<std::string> Names;
  uint64_t DroppedMarks = 0;
  /// The cycle of the earliest mark that was dropped.
  int64_t FirstDroppedTime = INT64_MAX;
  /// Two or more points that relate its cycles to the shared axis, which is
  /// linear between them. They span its waves.
  std::vector<std::pair<int64_t, double>> Knots;
};

struct Timeline {
  enum class AxisKind : uint8_t {
    /// The cycles of the only engine.
    SingleEngine,
    /// Real time, as cycles of the engines' mean clock.
    Aligned,
    /// Each engine's cycles since its own first wave.
    Unaligned,
  };
  AxisKind Axis = AxisKind::SingleEngine;
  /// Notes about engines that are aligned only in part, or not at all.
  std::vector<Diagnostic> AxisNotes;
  /// The engines that have any wave.
  std::vector<EngineTimeline> Engines;
  uint64_t DroppedWaves = 0;
  /// The cycles from one sample of a wave to the next, roughly.
  uint64_t SampleCycles = 1;
  CounterSeries Counters;
};

/// Decodes the dispatch again. \p Profile must be of the same capture, because
/// its counts divide the budget. Counters are recorded only if it has
/// occupancy.
Timeline recordTimeline(Capture &TheCapture, const DispatchProfile &Profile,
                        const TimelineOptions &Options);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_TIMELINE_TIMELINE_H

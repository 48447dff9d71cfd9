//===- Work.h - Whether two captures did the same work ----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_DIFF_WORK_H
#define SQTT_LIB_TRACEANALYSIS_DIFF_WORK_H

#include "TraceAnalysis/Stalls/DispatchProfile.h"

namespace sqtt {

struct ProfileSnapshot;

/// The units in which work is counted, the most telling first.
enum class WorkUnit : uint8_t { MatrixFlop, Iteration, Byte, Flop };
constexpr unsigned WorkUnitCount = 4;

/// Returns a name for scripts, such as "matrix_flop".
llvm::StringRef nameOf(WorkUnit Measure);
/// Returns a singular noun, such as "matrix FLOP".
llvm::StringRef nounOf(WorkUnit Measure);

/// An amount of work in each unit. It is 0 in a unit that cannot be counted.
class WorkAmounts {
public:
  /// Counts the FLOPs and the bytes of \p Rows, with all \p Lanes active, and
  /// divides them by \p Divisor. Accesses to scratch memory are not work.
  static WorkAmounts of(llvm::ArrayRef<const InstructionProfile *> Rows,
                        unsigned Lanes, double Divisor);

  double &operator[](WorkUnit Measure) {
    return Amounts[static_cast<size_t>(Measure)];
  }
  double operator[](WorkUnit Measure) const {
    return Amounts[static_cast<size_t>(Measure)];
  }

private:
  std::array<double, WorkUnitCount> Amounts = {};
};

/// Whether \p Ratio is too near to 1 to show a difference in work.
bool isSameAmount(double Ratio);

/// Whether two numbers of waves may come from one grid. A part of the GPU gets
/// a slightly different share of it each time.
inline bool isSameShareOfWaves(double Before, double After) {
  return 4 * std::max(Before, After) <= 5 * std::min(Before, After);
}

/// The work of both captures in a unit that both have.
struct WorkMeasure {
  WorkUnit Unit = WorkUnit::MatrixFlop;
  /// The work of a wave, on average.
  double WaveBefore = 0, WaveAfter = 0;
  /// The work of what the verdict times, which is the dispatch or else a wave.
  double Before = 0, After = 0;

  double waveRatio() const { return WaveAfter / WaveBefore; }
  double ratio() const { return After / Before; }
};

struct WorkComparison {
  enum Relations : uint8_t {
    Unknown,
    Same,
    /// The dispatches did the same work, in waves of different sizes.
    Redivided,
    Different
  } Relation = Unknown;
  /// The first one decided the relation, unless that is unknown.
  std::vector<WorkMeasure> Measures;
  /// Where work cannot be counted, instructions are the only sign of it. This
  /// is how many times as many a wave of the second executed, if that is far
  /// from 1.
  std::optional<double> InstructionRatio;

  /// Returns how many times as much work a wave of the second capture did,
  /// unless that is the same or unknown.
  std::optional<double> waveRatio() const;
};

/// \p HaveSameMainLoop says that an iteration is the same work in both, and \p
/// AreWhole that the verdict times the dispatches and not their waves.
WorkComparison compareWork(const ProfileSnapshot &Before,
                           const ProfileSnapshot &After, bool HaveSameMainLoop,
                           bool AreWhole);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_DIFF_WORK_H

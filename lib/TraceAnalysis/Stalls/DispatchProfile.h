//===- DispatchProfile.h - All that one pass learns of a dispatch -*- C++
//-*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_DISPATCHPROFILE_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_DISPATCHPROFILE_H

#include "TraceAnalysis/Core/Cost.h"
#include "TraceAnalysis/Core/DispatchInfo.h"
#include "TraceAnalysis/Occupancy/OccupancyProfile.h"
#include "TraceAnalysis/Stalls/BarrierTracker.h"
#include "TraceAnalysis/Stalls/LoopTracker.h"
#include "TraceAnalysis/Stalls/SimdTimeline.h"
#include "TraceAnalysis/Stalls/WaitTracker.h"

namespace sqtt {

struct ProfileOptions {
  DecodeOptions Waves;
  Slice Part;
  /// What to find besides the costs.
  bool Exposed = true, Loops = false, Waits = false, Barriers = false,
       Occupancy = false;
  /// Each instruction's spread from wave to wave.
  bool Spreads = false;
  /// Whether exposed cycles are those that AMD's viewer does not call hidden.
  /// The hidden ones then stand where those without a wave would.
  bool ExposedAsAmd = false;

  bool needsSteps() const {
    return Exposed || Loops || Waits || Barriers || Spreads || !Part.isWhole();
  }
};

struct CostAndExposure {
  Cost Spent;
  Exposure Exposed;

  CostAndExposure &operator+=(const CostAndExposure &More) {
    Spent += More.Spent;
    Exposed += More.Exposed;
    return *this;
  }
};

struct InstructionProfile : CostAndExposure {
  /// Null for the one row that holds all records without a pc.
  const StaticInstruction *Code = nullptr;
  /// Executions, which for a barrier on gfx9 are fewer than the hits; and for a
  /// branch, those that jumped.
  uint64_t Runs = 0, Taken = 0;
  /// The squares of each wave's cycles, added up.
  __uint128_t Squares = 0;

  InstKind work() const { return Code ? Code->Kind : InstKind::Other; }
};

/// It points into the capture, and must not outlive it.
struct DispatchProfile {
  DispatchInfo Info;
  ProfileOptions Options;
  std::unique_ptr<CodeModel> Model;

  CostAndExposure Total;
  SimdTotals Simds;
  /// The cycles of each traced wave within the slice.
  Moments WaveCycles;
  /// The shader clock, if the trace has readings of the reference clock.
  std::optional<double> ClockHz;
  /// In a wave; where no descriptor or dispatch says, the target's usual
  /// number.
  unsigned Lanes = 64;
  /// With `Spreads`: by engine, the start and the cycles of its first waves.
  std::map<unsigned, std::vector<std::pair<int64_t, uint64_t>>> FirstWaves;
  std::map<Pc, InstructionProfile> Instructions;
  std::map<std::string_view, CostAndExposure> Categories;
  /// By the header's pc.
  std::map<Pc, std::pair<const Loop *, LoopTally>> Loops;
  std::map<Pc, WaitTally> Waits;
  /// By the consumer's pc.
  std::map<Pc, RegisterStall> RegisterStalls;
  std::map<Pc, BarrierTally> Barriers;
  std::optional<OccupancyProfile> Occupancy;

  /// The cycles of the traced SIMDs. Each is exposed at one instruction, or had
  /// no wave.
  uint64_t simdCycles() const { return Total.Exposed.cycles() + Simds.Empty; }
  bool hasCode() const {
    return !Instructions.empty() && Instructions.rbegin()->second.Code;
  }
  /// An empty row if it never ran.
  const InstructionProfile &at(Pc Where) const;
};

DispatchProfile profileDispatch(Capture &TheCapture,
                                const ProfileOptions &Options);

/// Pointers to the values of \p Rows, the greatest \p Key first. Ties keep
/// their order.
template <typename Map, typename Measure>
auto ranked(const Map &Rows, Measure Key) {
  std::vector<const typename Map::mapped_type *> Values;
  std::vector<std::pair<int64_t, size_t>> Order;
  for (const auto &Each : Rows) {
    Order.emplace_back(-static_cast<int64_t>(Key(Each.second)), Values.size());
    Values.push_back(&Each.second);
  }
  llvm::sort(Order);
  auto Result = Values;
  for (auto [To, From] : llvm::zip(Result, Order))
    To = Values[From.second];
  return Result;
}

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_DISPATCHPROFILE_H

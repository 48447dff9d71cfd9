//===- DispatchProfile.h - The stall profile of a dispatch ------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_DISPATCHPROFILE_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_DISPATCHPROFILE_H

#include "TraceAnalysis/Core/Cost.h"
#include "TraceAnalysis/Core/Ranking.h"
#include "TraceAnalysis/Loops/LoopTracker.h"
#include "TraceAnalysis/Occupancy/OccupancyProfile.h"
#include "TraceAnalysis/Stalls/BarrierTracker.h"
#include "TraceAnalysis/Stalls/SimdTimeline.h"
#include "TraceAnalysis/Stalls/UnitRecorder.h"
#include "TraceAnalysis/Stalls/WaitTracker.h"
#include "llvm/ADT/SetVector.h"

namespace sqtt {

struct ProfileOptions {
  DecodeOptions Decode;
  Slice TheSlice;
  /// These choose what to measure besides the cost of each instruction.
  bool TrackExposure = false, TrackLoops = false, TrackWaits = false,
       TrackBarriers = false, TrackOccupancy = false;
  /// Whether to measure how the cycles of each instruction and line vary from
  /// wave to wave, and the exposed cycles from SIMD to SIMD.
  bool TrackVariance = false;
  /// The most events that DispatchProfile::Recording may hold.
  size_t RecordedEvents = 0;

  bool needsEvents() const {
    return TrackExposure || TrackLoops || TrackWaits || TrackBarriers ||
           TrackVariance || RecordedEvents || !TheSlice.isWhole();
  }
};

/// Time counted in two ways: in cycles of waves, and in cycles of SIMDs.
struct CostAndExposure {
  Cost WaveCost;
  Exposure Exposed;

  CostAndExposure &operator+=(const CostAndExposure &Other) {
    WaveCost += Other.WaveCost;
    Exposed += Other.Exposed;
    return *this;
  }
};

struct InstructionProfile : CostAndExposure {
  /// This is null in the one row that holds all records without a pc.
  const StaticInstruction *Inst = nullptr;
  /// How often it was executed, and how often a branch was taken. A barrier on
  /// gfx9 leaves two records, so it has fewer executions than hits.
  uint64_t Executions = 0, Taken = 0;
  /// The sum over the waves of the square of each wave's cycles here.
  __uint128_t SumOfSquares = 0;

  InstKind kind() const { return Inst ? Inst->Kind : InstKind::Other; }
};

/// The exposed cycles of one SIMD.
struct SimdSample {
  struct Row {
    /// It is null for records without a pc.
    const StaticInstruction *Inst;
    std::string_view Category;
    uint64_t Busy, Waiting;
  };
  uint64_t Waves = 0, EmptyCycles = 0;
  std::vector<Row> Rows;
};

/// The path of a source file, and a line in it.
using LineKey = std::pair<std::string, unsigned>;

/// Returns the line to which the cycles at \p PC count. Its file is empty if
/// there is none.
SourceFrame chargedLine(Capture &TheCapture, Pc PC);

/// Where the cycles of a dispatch went. It points into the capture, and must
/// not outlive it.
struct DispatchProfile {
  DispatchInfo Info;
  ProfileOptions Options;
  std::unique_ptr<CodeModel> Model;

  CostAndExposure Total;
  SimdTotals Simds;
  /// The cycles of each traced wave within the slice.
  Moments WaveCycles;
  /// The shader clock's frequency, if the trace has readings of the reference
  /// clock.
  std::optional<double> ClockHz;
  /// Whether ClockHz rests on the usual frequency of the reference clock,
  /// because the trace gives none.
  bool IsReferenceAssumed = false;
  /// The lanes in a wave. If neither a kernel descriptor nor a dispatch record
  /// gives it, this is the target's usual number.
  unsigned WaveSize = 64;
  /// For each engine, the start and the cycles of its first waves. It is filled
  /// only with TrackVariance.
  std::map<unsigned, std::vector<std::pair<int64_t, uint64_t>>> FirstWaves;
  /// With TrackVariance, the sum over the waves of the square of each wave's
  /// cycles at a line.
  std::map<LineKey, __uint128_t> LineSquares;
  /// With TrackVariance, the SIMDs that ran a wave, by engine and SIMD.
  std::map<std::pair<unsigned, unsigned>, SimdSample> SimdSamples;
  std::map<Pc, InstructionProfile> Instructions;
  std::map<std::string_view, CostAndExposure> Categories;
  /// The key is the pc of the loop's header.
  std::map<Pc, std::pair<const Loop *, LoopTally>> Loops;
  std::map<Pc, WaitTally> Waits;
  /// The key is the pc of the instruction that waited.
  std::map<Pc, RegisterStall> RegisterStalls;
  std::map<Pc, BarrierTally> Barriers;
  /// It is null without TrackOccupancy.
  const OccupancyProfile *Occupancy = nullptr;
  /// The first events of the traced unit that has most cycles in the slice, and
  /// those cycles.
  UnitRecording Recording;
  uint64_t RecordedUnitCycles = 0;

  /// Returns the cycles of the traced SIMDs. Each of them is either exposed at
  /// one instruction, or had no wave.
  uint64_t simdCycles() const {
    return Total.Exposed.cycles() + Simds.EmptyCycles;
  }
  bool hasCode() const {
    return !Instructions.empty() && Instructions.rbegin()->second.Inst;
  }
  /// Returns an empty row if the instruction never ran.
  const InstructionProfile &at(Pc PC) const;
  /// Returns them in order of address.
  llvm::SetVector<const ControlFlow *> functionsThatRan() const;
};

/// Adds the analysis that sums the cost of each instruction. The caller turns
/// on what else it needs in the options that this returns.
ProfileOptions &requireProfile(AnalysisSet &Analyses, bool WithExposure = true);
const DispatchProfile &profileOf(AnalysisSet &Analyses);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_DISPATCHPROFILE_H

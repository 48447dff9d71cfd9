//===- EngineTracks.h - The tracks of one engine ----------------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_PERFETTO_ENGINETRACKS_H
#define SQTT_LIB_EXPORT_PERFETTO_ENGINETRACKS_H

#include "Export/Perfetto/Writer.h"
#include "TraceAnalysis/Timeline/TimeAxis.h"

namespace sqtt::perfetto {

/// Names and orders the tracks. Each is written when it is first asked for.
class EngineTracks {
public:
  /// \p Root is the track of the engine with the index \p Engine.
  EngineTracks(Writer &Out, Track &Root, const TimeAxis &Times, size_t Engine,
               llvm::ArrayRef<std::string> CounterNames)
      : Out(Out), Root(Root), Times(Times), Engine(Engine),
        CounterNames(CounterNames) {}

  uint64_t at(int64_t Cycle) const { return Times.nanoseconds(Engine, Cycle); }

  Track &losses();
  Track &damage();
  Track &occupancy();
  Track &occupancy(uint8_t Cu);
  Track &counter(uint8_t Cu, unsigned Index);
  Track &waves(Place Slot);
  /// A saved wave lives on while another has its slot, and damage makes waves
  /// overlap too. So a slot may have several tracks of markers, of static
  /// scopes and regions, and of instructions. These return the first that is
  /// free at \p Cycle.
  Track &markers(Place Slot, int64_t Cycle);
  Track &labels(Place Slot, int64_t Cycle);
  Track &instructions(Place Slot, int64_t Cycle);

  Writer &Out;
  TraceHeader Header;

private:
  Track &unit(uint8_t Cu);
  Track &simd(Place Slot);
  Track &freeTrack(Place Slot, unsigned FirstRank, llvm::StringRef Name,
                   int64_t Cycle);

  Track &Root;
  const TimeAxis &Times;
  const size_t Engine;
  llvm::ArrayRef<std::string> CounterNames;
};

} // namespace sqtt::perfetto

#endif // SQTT_LIB_EXPORT_PERFETTO_ENGINETRACKS_H

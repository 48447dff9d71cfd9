//===- PerfettoTracks.h - The tracks of one engine --------------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_PERFETTO_PERFETTOTRACKS_H
#define SQTT_LIB_EXPORT_PERFETTO_PERFETTOTRACKS_H

#include "Export/Perfetto/PerfettoWriter.h"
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
  Track &waves(Place Where);
  /// A saved wave lives on while another has its slot, and damage makes waves
  /// overlap too. So a slot may have several of these; the first that is free
  /// at \p Cycle is returned.
  Track &markers(Place Where, int64_t Cycle);
  Track &instructions(Place Where, int64_t Cycle);

  Writer &Out;
  TraceHeader Header;

private:
  Track &unit(uint8_t Cu);
  Track &simd(Place Where);
  Track &lane(Place Where, unsigned First, llvm::StringRef Name, int64_t Cycle);

  Track &Root;
  const TimeAxis &Times;
  const size_t Engine;
  llvm::ArrayRef<std::string> CounterNames;
};

} // namespace sqtt::perfetto

#endif // SQTT_LIB_EXPORT_PERFETTO_PERFETTOTRACKS_H

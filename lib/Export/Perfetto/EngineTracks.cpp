//===- EngineTracks.cpp - The tracks of one engine ------------------------===//

#include "Export/Perfetto/EngineTracks.h"
#include "TraceAnalysis/Core/Diagnostics.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::perfetto;

// The ranks within an engine, a unit and a slot.
constexpr unsigned Losses = 0, Damage = 1, EngineWaves = 2, FirstUnit = 3;
constexpr unsigned UnitWaves = 0, FirstSimd = 1, FirstCounter = FirstSimd + 4;
constexpr unsigned MaxOverlap = 4, FirstMarkers = 1,
                   FirstLabels = FirstMarkers + MaxOverlap,
                   FirstInstructions = FirstLabels + MaxOverlap,
                   RanksOfSlot = FirstInstructions + MaxOverlap;

Track &EngineTracks::losses() { return Out.track(Root, Losses, "Lost data"); }

Track &EngineTracks::damage() { return Out.track(Root, Damage, "Damage"); }

Track &EngineTracks::occupancy() {
  return Out.track(Root, EngineWaves, "Occupancy", "waves");
}

Track &EngineTracks::unit(uint8_t Cu) {
  // Looking first saves making the name for every event.
  if (Track *Existing = Root.child(FirstUnit + Cu))
    return *Existing;
  return Out.track(Root, FirstUnit + Cu,
                   Twine(unitName(Header.Format, Cu)) +
                       (Header.TracedCu == Cu ? " (traced)" : ""));
}

Track &EngineTracks::occupancy(uint8_t Cu) {
  return Out.track(unit(Cu), UnitWaves, "Occupancy", "waves");
}

Track &EngineTracks::counter(uint8_t Cu, unsigned Index) {
  bool IsNamed = Index < CounterNames.size() && !CounterNames[Index].empty();
  return Out.track(unit(Cu), FirstCounter + Index,
                   IsNamed ? Twine(CounterNames[Index])
                           : "Counter " + Twine(Index),
                   "per sample");
}

Track &EngineTracks::simd(Place Position) {
  return Out.track(unit(Position.Cu), FirstSimd + Position.Simd,
                   "SIMD " + Twine(unsigned(Position.Simd)));
}

Track &EngineTracks::waves(Place Position) {
  return Out.track(simd(Position), Position.Slot * RanksOfSlot,
                   "Slot " + Twine(unsigned(Position.Slot)));
}

Track &EngineTracks::freeTrack(Place Position, unsigned FirstRank,
                               StringRef Name, int64_t Cycle) {
  for (unsigned Overlap = 0;; ++Overlap) {
    Track &Candidate = Out.track(
        simd(Position), Position.Slot * RanksOfSlot + FirstRank + Overlap,
        "Slot " + Twine(unsigned(Position.Slot)) + " " + Name +
            (Overlap ? " " + std::to_string(Overlap + 1) : ""));
    if (Candidate.FreeFrom <= Cycle || Overlap + 1 == MaxOverlap)
      return Candidate;
  }
}

Track &EngineTracks::markers(Place Position, int64_t Cycle) {
  return freeTrack(Position, FirstMarkers, "markers", Cycle);
}

Track &EngineTracks::labels(Place Position, int64_t Cycle) {
  return freeTrack(Position, FirstLabels, "scopes", Cycle);
}

Track &EngineTracks::instructions(Place Position, int64_t Cycle) {
  return freeTrack(Position, FirstInstructions, "instructions", Cycle);
}

//===- PerfettoTracks.cpp - The tracks of one engine ----------------------===//

#include "Export/Perfetto/PerfettoTracks.h"
#include "TraceAnalysis/Core/Diagnostics.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::perfetto;

// The ranks within an engine, a unit and a slot.
constexpr unsigned Losses = 0, Damage = 1, EngineWaves = 2, FirstUnit = 3;
constexpr unsigned UnitWaves = 0, FirstSimd = 1, FirstCounter = FirstSimd + 4;
constexpr unsigned Lanes = 4, FirstMarkers = 1,
                   FirstInstructions = FirstMarkers + Lanes,
                   RanksOfSlot = FirstInstructions + Lanes;

Track &EngineTracks::losses() { return Out.track(Root, Losses, "Lost data"); }

Track &EngineTracks::damage() { return Out.track(Root, Damage, "Damage"); }

Track &EngineTracks::occupancy() {
  return Out.track(Root, EngineWaves, "Occupancy", "waves");
}

Track &EngineTracks::unit(uint8_t Cu) {
  // This spares each event the making of the name.
  if (Track *Known = Root.child(FirstUnit + Cu))
    return *Known;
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

Track &EngineTracks::simd(Place Where) {
  return Out.track(unit(Where.Cu), FirstSimd + Where.Simd,
                   "SIMD " + Twine(unsigned(Where.Simd)));
}

Track &EngineTracks::waves(Place Where) {
  return Out.track(simd(Where), Where.Slot * RanksOfSlot,
                   "Slot " + Twine(unsigned(Where.Slot)));
}

Track &EngineTracks::lane(Place Where, unsigned First, StringRef Name,
                          int64_t Cycle) {
  for (unsigned Lane = 0;; ++Lane) {
    Track &Own = Out.track(simd(Where), Where.Slot * RanksOfSlot + First + Lane,
                           "Slot " + Twine(unsigned(Where.Slot)) + " " + Name +
                               (Lane ? " " + std::to_string(Lane + 1) : ""));
    if (Own.FreeFrom <= Cycle || Lane + 1 == Lanes)
      return Own;
  }
}

Track &EngineTracks::markers(Place Where, int64_t Cycle) {
  return lane(Where, FirstMarkers, "markers", Cycle);
}

Track &EngineTracks::instructions(Place Where, int64_t Cycle) {
  return lane(Where, FirstInstructions, "instructions", Cycle);
}

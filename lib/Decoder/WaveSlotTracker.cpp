//===- WaveSlotTracker.cpp - Which waves are running in an engine ---------===//

#include "Decoder/WaveSlotTracker.h"

using namespace sqtt;

WaveSlotTracker::Resident &WaveSlotTracker::at(const Token &T) {
  constexpr unsigned Simds = 4, Slots = 32;
  uint8_t Cu = placeOf(T).Cu;
  std::vector<Resident> &Unit = Units[(Cu >> 7) * 16 + Cu % 16];
  Unit.resize(size_t(Simds) * Slots);
  return Unit[T[Field::Simd] * Slots + T[Field::Slot]];
}

// A damaged timestamp can move the clock back, but a place's records stay in
// order.
void WaveSlotTracker::start(const Token &T, Pc Entry, const Launch &By) {
  Resident &Here = at(T);
  int64_t Time = std::max(T.Time, Here.Since);
  if (Here.IsRunning && !Here.IsSaved) {
    Out.note(Anomaly::MissingEnd, T.offset(), T.Time);
    if (Format == TraceFormat::Gfx9)
      Out.add(Occupancy{Time, Here.Entry, placeOf(T), false, {}});
    else
      Out.add(
          Occupancy{std::max(Time - 1, Here.Since), {}, placeOf(T), false, {}});
  }
  Here = {Entry, Time, true, false};
  Out.add(Occupancy{Time, Entry, placeOf(T), true, By});
}

void WaveSlotTracker::end(const Token &T) {
  Resident &Here = at(T);
  if (!Here.IsRunning) {
    Out.note(Anomaly::MissingStart, T.offset(), T.Time);
    // After a loss on gfx9, AMD makes no guess at when the wave began.
    if (Format == TraceFormat::Gfx9 &&
        Out.Summary.Found.count(Anomaly::PacketsLost))
      return;
    Here.Entry = {};
    Out.add(Occupancy{Here.Since, {}, placeOf(T), true, {}});
  }
  Here.IsRunning = false;
  Here.Since = std::max(T.Time, Here.Since);
  Out.add(Occupancy{Here.Since, Here.Entry, placeOf(T), false, {}});
}

void WaveSlotTracker::save(const Token &T, const Launch &By) {
  Resident &Here = at(T);
  if (!Here.IsRunning)
    return;
  // The wave still counts as running, since its handler ends with an end token.
  Here.IsSaved = true;
  Out.add(Occupancy{T.Time, Here.Entry, placeOf(T), false, By});
}

void WaveSlotTracker::restore(const Token &T, const Launch &By) {
  Resident &Here = at(T);
  Here = {Here.IsSaved ? Here.Entry : Pc(), T.Time, true, false};
  Out.add(Occupancy{T.Time, Here.Entry, placeOf(T), true, By});
}

void WaveSlotTracker::switchContext(const Token &T, Pc Entry,
                                    const Launch &By) {
  if (Resident &Here = at(T); Here.IsRunning)
    Here.Entry = Entry;
  else
    start(T, Entry, By);
}

void WaveSlotTracker::finish(uint64_t Offset, int64_t Time) {
  for (const std::vector<Resident> &Unit : Units)
    for (const Resident &Here : Unit)
      if (Here.IsRunning && !Here.IsSaved)
        Out.note(Anomaly::UnfinishedWave, Offset, Time);
}

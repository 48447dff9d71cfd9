//===- WaveSlotTracker.cpp - Which waves are running in an engine ---------===//

#include "Decoder/WaveSlotTracker.h"

using namespace sqtt;

WaveSlotTracker::SlotState &WaveSlotTracker::slotOf(const Token &T) {
  constexpr unsigned Simds = 4, Slots = 32;
  uint8_t Cu = placeOf(T).Cu;
  std::vector<SlotState> &Unit = Units[(Cu >> 7) * 16 + Cu % 16];
  Unit.resize(size_t(Simds) * Slots);
  return Unit[T[Field::Simd] * Slots + T[Field::Slot]];
}

// A damaged timestamp can move the clock back, but the records of one slot must
// stay in order.
void WaveSlotTracker::start(const Token &T, Pc Entry, const Launch &Launcher) {
  SlotState &State = slotOf(T);
  int64_t Time = std::max(T.Time, State.LastChange);
  if (State.IsRunning && !State.IsSaved) {
    Out.note(Anomaly::MissingEnd, T.offset(), T.Time);
    if (Format == TraceFormat::Gfx9)
      Out.add(Occupancy{Time, State.Entry, placeOf(T), false, {}});
    else
      Out.add(Occupancy{
          std::max(Time - 1, State.LastChange), {}, placeOf(T), false, {}});
  }
  State = {Entry, Time, true, false};
  Out.add(Occupancy{Time, Entry, placeOf(T), true, Launcher});
}

void WaveSlotTracker::end(const Token &T) {
  SlotState &State = slotOf(T);
  if (!State.IsRunning) {
    Out.note(Anomaly::MissingStart, T.offset(), T.Time);
    // After a loss on gfx9, AMD makes no guess at when the wave began.
    if (Format == TraceFormat::Gfx9 &&
        Out.Summary.Found.count(Anomaly::PacketsLost))
      return;
    State.Entry = {};
    Out.add(Occupancy{State.LastChange, {}, placeOf(T), true, {}});
  }
  State.IsRunning = false;
  State.LastChange = std::max(T.Time, State.LastChange);
  Out.add(Occupancy{State.LastChange, State.Entry, placeOf(T), false, {}});
}

void WaveSlotTracker::save(const Token &T, const Launch &Launcher) {
  SlotState &State = slotOf(T);
  if (!State.IsRunning)
    return;
  // The wave still counts as running, since its handler ends with an end token.
  State.IsSaved = true;
  Out.add(Occupancy{T.Time, State.Entry, placeOf(T), false, Launcher});
}

void WaveSlotTracker::restore(const Token &T, const Launch &Launcher) {
  SlotState &State = slotOf(T);
  State = {State.IsSaved ? State.Entry : Pc(), T.Time, true, false};
  Out.add(Occupancy{T.Time, State.Entry, placeOf(T), true, Launcher});
}

void WaveSlotTracker::switchContext(const Token &T, Pc Entry,
                                    const Launch &Launcher) {
  if (SlotState &State = slotOf(T); State.IsRunning)
    State.Entry = Entry;
  else
    start(T, Entry, Launcher);
}

void WaveSlotTracker::finish(uint64_t Offset, int64_t Time) {
  for (const std::vector<SlotState> &Unit : Units)
    for (const SlotState &State : Unit)
      if (State.IsRunning && !State.IsSaved)
        Out.note(Anomaly::UnfinishedWave, Offset, Time);
}

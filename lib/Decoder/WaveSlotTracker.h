//===- WaveSlotTracker.h - Which waves are running in an engine -*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_WAVESLOTTRACKER_H
#define SQTT_LIB_DECODER_WAVESLOTTRACKER_H

#include "Decoder/Output.h"
#include "sqtt/Decoder/Token.h"

namespace sqtt {

/// Returns the place that a start, end or shader-data token names.
inline Place placeOf(const Token &T) {
  uint64_t Cu = T.Layout->has(Field::Cu) ? T[Field::Cu]
                                         : T[Field::Sa] << 7 | T[Field::Wgp];
  return {static_cast<uint8_t>(Cu), static_cast<uint8_t>(T[Field::Simd]),
          static_cast<uint8_t>(T[Field::Slot])};
}

/// Makes the occupancy records. Whatever tokens were lost, they never show two
/// starts in one slot without an end between them.
class WaveSlotTracker {
public:
  WaveSlotTracker(TraceFormat Format, Output &Out) : Format(Format), Out(Out) {}

  void start(const Token &T, Pc Entry, const Launch &Launcher);
  void end(const Token &T);
  /// From gfx10 on, a context switch has a token for each direction.
  void save(const Token &T, const Launch &Launcher);
  void restore(const Token &T, const Launch &Launcher);
  /// On gfx9 a context switch shows as a start, in a slot that may be running.
  void switchContext(const Token &T, Pc Entry, const Launch &Launcher);
  void finish(uint64_t Offset, int64_t Time);

private:
  struct SlotState {
    Pc Entry;
    /// When a wave last started or ended here.
    int64_t LastChange = 0;
    bool IsRunning = false, IsSaved = false;
  };
  SlotState &slotOf(const Token &T);

  TraceFormat Format;
  Output &Out;
  /// The slots of each unit. A unit's are allocated on first use.
  std::vector<SlotState> Units[32];
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_WAVESLOTTRACKER_H

//===- WaveSlotTracker.h - Which waves are running in an engine -*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_WAVESLOTTRACKER_H
#define SQTT_LIB_DECODER_WAVESLOTTRACKER_H

#include "Decoder/Output.h"
#include "sqtt/Decoder/Token.h"

namespace sqtt {

/// The place that a start, end or shader-data token names.
inline Place placeOf(const Token &T) {
  uint64_t Cu = T.Layout->has(Field::Cu) ? T[Field::Cu]
                                         : T[Field::Sa] << 7 | T[Field::Wgp];
  return {static_cast<uint8_t>(Cu), static_cast<uint8_t>(T[Field::Simd]),
          static_cast<uint8_t>(T[Field::Slot])};
}

/// Makes the occupancy records. Whatever tokens were lost, a place never starts
/// twice without an end between.
class WaveSlotTracker {
public:
  WaveSlotTracker(TraceFormat Format, Output &Out) : Format(Format), Out(Out) {}

  void start(const Token &T, Pc Entry, const Launch &By);
  void end(const Token &T);
  /// A context switch, from gfx10 on.
  void save(const Token &T, const Launch &By);
  void restore(const Token &T, const Launch &By);
  /// On gfx9 it shows as a start, at a place that may be running.
  void switchContext(const Token &T, Pc Entry, const Launch &By);
  void finish(uint64_t Offset, int64_t Time);

private:
  struct Resident {
    Pc Entry;
    /// When a wave last started or ended here.
    int64_t Since = 0;
    bool IsRunning = false, IsSaved = false;
  };
  Resident &at(const Token &T);

  TraceFormat Format;
  Output &Out;
  /// By shader array and unit; each is filled on first use.
  std::vector<Resident> Units[32];
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_WAVESLOTTRACKER_H

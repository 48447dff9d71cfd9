//===- Anomaly.h - What was lost, and where ---------------------*- C++ -*-===//

#ifndef SQTT_DECODER_ANOMALY_H
#define SQTT_DECODER_ANOMALY_H

#include <cstdint>
#include <map>
#include <string_view>

namespace sqtt {

/// Something unexpected in a trace. Anomalies.def lists and explains them.
enum class Anomaly : uint8_t {
#define SQTT_ANOMALY(Enumerator, Name, Harm, Meaning) Enumerator,
#include "sqtt/Decoder/Anomalies.def"
};

/// What an anomaly does to the results.
enum class Harm : uint8_t {
  /// Nothing is lost; sound traces have this anomaly too.
  None,
  /// Tokens are missing or wrong.
  DataLost,
  /// Part of a wave's life is missing.
  WaveIncomplete,
  /// Some instructions have no pc, or one that was not proven.
  Unstitched,
};

std::string_view nameOf(Anomaly Kind);
std::string_view meaningOf(Anomaly Kind);
Harm harmOf(Anomaly Kind);

/// How often one kind of anomaly occurred, and where it first did.
struct Occurrences {
  uint64_t Count = 0;
  /// The byte offset and the time of the first occurrence. For a fault among a
  /// wave's instructions, the offset is that of the wave's start, and
  /// `OffsetIsOfWave` is set; offsetOfTime() then finds the exact offset.
  uint64_t Offset = 0;
  int64_t Time = 0;
  bool OffsetIsOfWave = false;
};

/// The anomalies of one trace.
class Anomalies {
public:
  void note(Anomaly Kind, uint64_t Offset, int64_t Time) {
    add(Kind, {1, Offset, Time, false});
  }
  void add(Anomaly Kind, const Occurrences &Added);

  uint64_t count(Anomaly Kind) const;
  bool has(Harm Kind) const;
  /// Returns the kinds that occurred.
  const std::map<Anomaly, Occurrences> &all() const { return ByKind; }

private:
  std::map<Anomaly, Occurrences> ByKind;
};

} // namespace sqtt

#endif // SQTT_DECODER_ANOMALY_H

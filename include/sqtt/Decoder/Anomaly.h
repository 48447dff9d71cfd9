//===- Anomaly.h - What was lost, and where ---------------------*- C++ -*-===//

#ifndef SQTT_DECODER_ANOMALY_H
#define SQTT_DECODER_ANOMALY_H

#include <cstdint>
#include <map>
#include <string_view>

namespace sqtt {

enum class Anomaly : uint8_t {
#define SQTT_ANOMALY(Enumerator, Name, Harm, Meaning) Enumerator,
#include "sqtt/Decoder/Anomalies.def"
};

/// What an anomaly does to the results.
enum class Harm : uint8_t {
  /// Sound traces have it too.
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

struct Occurrences {
  uint64_t Count = 0;
  /// Of the first one. For a fault among a wave's instructions the offset is
  /// that of the wave's start; offsetOfTime() finds the very place.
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
  void add(Anomaly Kind, const Occurrences &More);

  uint64_t count(Anomaly Kind) const;
  bool has(Harm Kind) const;
  /// Only the kinds that occurred.
  const std::map<Anomaly, Occurrences> &all() const { return Found; }

private:
  std::map<Anomaly, Occurrences> Found;
};

} // namespace sqtt

#endif // SQTT_DECODER_ANOMALY_H

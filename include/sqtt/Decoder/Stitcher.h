//===- Stitcher.h - Give a wave's instructions their pcs --------*- C++ -*-===//
//
// A trace says what kind of instruction ran, but never which instruction.
// Stitching recovers the pcs by following the code in step with a wave's
// records. It never skips code to make a record fit.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_DECODER_STITCHER_H
#define SQTT_DECODER_STITCHER_H

#include "sqtt/Decoder/Wave.h"
#include <memory>

namespace sqtt {

/// Chooses whose times to reproduce where AMD's decoders differ.
enum class TimingRules : uint8_t {
  /// AMD's open source (0.2), with the exact phase of gfx9's SIMDs.
  Default,
  /// AMD's last closed release, 0.1.6.
  Amd016,
};

/// Returns the rules called "0.1.6" or "default", or nothing for any other
/// name.
std::optional<TimingRules> parseTimingRules(std::string_view Name);

struct StitchOptions {
  /// Whether to account for work that has no token, as AMD does: the scale load
  /// of a matrix instruction, a 64-bit move, and a silent barrier wait.
  bool EditTimes = true;
  /// The pc at which a wave begins if the trace does not say.
  Pc AssumedEntry;
};

/// Stitches waves on one thread. It caches the code that it has read, so use
/// one stitcher for many waves. The result for a wave does not depend on the
/// waves before it.
class Stitcher {
public:
  /// \p Rules must be the rules by which the waves were decoded.
  Stitcher(TraceFormat Format, TimingRules Rules, CodeSource &Source,
           StitchOptions Options = {});
  ~Stitcher();

  /// Stitches a wave that was not stitched before, and adds its faults to
  /// \p Faults.
  void stitch(Wave &W, Anomalies &Faults);
  const CodeTable &code() const;

private:
  struct Impl;
  std::unique_ptr<Impl> Self;
};

} // namespace sqtt

#endif // SQTT_DECODER_STITCHER_H

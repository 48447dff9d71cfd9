//===- Stitcher.h - Give a wave's instructions their pcs --------*- C++ -*-===//
//
// A trace says what kind of instruction ran, never which. The stitcher walks
// the code in step with the records, and never skips code to make one fit.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_DECODER_STITCHER_H
#define SQTT_DECODER_STITCHER_H

#include "sqtt/Decoder/Wave.h"
#include <memory>

namespace sqtt {

/// Whose numbers to give where AMD's versions differ.
enum class TimingRules : uint8_t {
  /// AMD's open source (0.2), with the exact phase of gfx9's SIMDs.
  Default,
  /// AMD's last closed release.
  Amd016,
};

/// The rules called "0.1.6" or "default".
std::optional<TimingRules> parseTimingRules(std::string_view Name);

struct StitchOptions {
  /// Whether to account for work that has no token, as AMD does: the scale load
  /// of a matrix instruction, a 64-bit move, and a silent barrier wait.
  bool EditTimes = true;
  /// Where a wave begins if the trace does not say.
  Pc AssumedEntry;
};

/// Serves one thread. It keeps what it learns of the code, so use one for many
/// waves; the result for a wave does not depend on those before it.
class Stitcher {
public:
  /// \p Rules are those that the waves were decoded by.
  Stitcher(TraceFormat Format, TimingRules Rules, CodeSource &Source,
           StitchOptions Options = {});
  ~Stitcher();

  /// Stitches a wave that was not stitched before, and notes faults in \p
  /// Found.
  void stitch(Wave &W, Anomalies &Found);
  const CodeTable &code() const;

private:
  struct Impl;
  std::unique_ptr<Impl> Self;
};

} // namespace sqtt

#endif // SQTT_DECODER_STITCHER_H

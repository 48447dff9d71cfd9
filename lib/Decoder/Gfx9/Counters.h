//===- Counters.h - The performance counters of gfx9 ------------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_GFX9_COUNTERS_H
#define SQTT_LIB_DECODER_GFX9_COUNTERS_H

#include "Decoder/Output.h"
#include "sqtt/Decoder/Token.h"

namespace sqtt {

/// Collects counter samples. Hardware leaves out samples that are all zero.
/// Once the interval is known, this class adds a zero sample at the start of
/// each gap, so that a plot falls to zero there.
class Counters {
public:
  explicit Counters(Output &Out) : Out(Out) {}

  void add(const Token &T);
  void finish();

private:
  static constexpr unsigned Banks = 4, Series = 16 * Banks;
  void flush(bool IsLast);

  Output &Out;
  std::vector<CounterSample> Samples;
  /// The time of each series' latest sample, or 0.
  int64_t Latest[Series] = {};
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_GFX9_COUNTERS_H

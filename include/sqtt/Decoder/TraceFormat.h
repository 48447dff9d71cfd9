//===- TraceFormat.h - Which hardware wrote a trace -------------*- C++ -*-===//

#ifndef SQTT_DECODER_TRACEFORMAT_H
#define SQTT_DECODER_TRACEFORMAT_H

#include "sqtt/Target/Gpu.h"
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sqtt {

/// Bytes that someone else owns.
struct Bytes {
  const uint8_t *Data = nullptr;
  size_t Size = 0;

  Bytes() = default;
  Bytes(const void *Data, size_t Size)
      : Data(static_cast<const uint8_t *>(Data)), Size(Size) {}
  Bytes(std::string_view Text) : Bytes(Text.data(), Text.size()) {}
};

/// What the start of a buffer says about it.
struct TraceIdentity {
  /// There is no format if the bytes are not a trace; `Problem` then says why.
  std::optional<TraceFormat> Format;
  /// This is false for gfx9 bytes that come straight from the hardware.
  bool HasHeader = true;
  std::string Problem;
};

/// identifyTrace reads at most this many bytes.
constexpr size_t IdentityBytes = 4096;

TraceIdentity identifyTrace(Bytes Trace);

/// Infers from its tokens which compute unit a gfx9 trace holds the
/// instructions of. Only a trace without a header needs this.
std::optional<uint8_t> guessTracedCu(Bytes Trace);

} // namespace sqtt

#endif // SQTT_DECODER_TRACEFORMAT_H

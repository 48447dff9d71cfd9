//===- TraceFormat.h - Which hardware wrote a trace -------------*- C++ -*-===//

#ifndef SQTT_DECODER_TRACEFORMAT_H
#define SQTT_DECODER_TRACEFORMAT_H

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sqtt {

/// A group of processors that write the same tokens. gfx11.5 writes the format
/// of gfx11.
enum class TraceFormat : uint8_t { Gfx9, Gfx10, Gfx11, Gfx12, Gfx1250 };

/// Returns a name from "gfx9" to "gfx1250".
std::string_view nameOf(TraceFormat Format);
/// Returns the major version of the hardware, from 9 to 12.
unsigned majorVersion(TraceFormat Format);
/// Returns the format that a processor such as "gfx942" writes.
std::optional<TraceFormat> traceFormatOf(std::string_view Processor);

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

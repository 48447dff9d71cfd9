//===- Window.h - A trace that comes in chunks ------------------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_TOKENS_WINDOW_H
#define SQTT_LIB_DECODER_TOKENS_WINDOW_H

#include "sqtt/Decoder/TraceFormat.h"
#include <algorithm>
#include <cstring>
#include <vector>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "traces are read in the byte order of the host");

namespace sqtt {

template <typename T> T loadUnaligned(const void *Source) {
  T Value;
  std::memcpy(&Value, Source, sizeof Value);
  return Value;
}

/// The bytes of a trace that are at hand, addressed by offsets into the whole.
struct Window {
  const uint8_t *Data = nullptr;
  uint64_t Begin = 0, End = 0;
  /// Whether the trace ends where the window does.
  bool IsLast = false;

  const uint8_t *at(uint64_t Offset) const { return Data + (Offset - Begin); }
  Bytes bytes() const { return {Data, End - Begin}; }
};

/// Keeps the bytes that a reader could not use of one chunk, and joins them to
/// the next. Only the bytes near the joints are copied.
class ChunkJoiner {
public:
  /// \p Read takes a Window and returns the offset up to which it used it.
  template <typename Reader> void feed(Bytes Chunk, Reader Read) {
    size_t Taken = 0;
    while (Kept.size() > Taken && Taken < Chunk.Size) {
      size_t Step = std::min(Chunk.Size - Taken, IdentityBytes);
      Kept.insert(Kept.end(), Chunk.Data + Taken, Chunk.Data + Taken + Step);
      Taken += Step;
      uint64_t Used = Read(window(false));
      Kept.erase(Kept.begin(), Kept.begin() + (Used - Offset));
      Offset = Used;
    }
    if (Taken == Chunk.Size)
      return;
    // All that is kept lies in this chunk, so the rest is read in place.
    size_t First = Taken - Kept.size();
    Window Rest{Chunk.Data + First, Offset, Offset + Chunk.Size - First, false};
    Offset = Read(Rest);
    Kept.assign(Rest.at(Offset), Rest.at(Rest.End));
  }

  template <typename Reader> void finish(Reader Read) { Read(window(true)); }

private:
  Window window(bool IsLast) const {
    return {Kept.data(), Offset, Offset + Kept.size(), IsLast};
  }

  std::vector<uint8_t> Kept;
  /// Where the kept bytes lie in the trace.
  uint64_t Offset = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_TOKENS_WINDOW_H

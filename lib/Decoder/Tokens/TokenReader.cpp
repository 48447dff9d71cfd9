//===- TokenReader.cpp - Bytes to tokens ----------------------------------===//

#include "Decoder/Tokens/TokenStream.h"

using namespace sqtt;

struct TokenReader::Impl {
  Handler OnToken;

  Anomalies Ignored;
  ChunkJoiner Joiner;
  std::optional<TokenStream> Stream;
  bool Stopped = false;

  uint64_t read(const Window &In) {
    if (!Stream && !Stopped) {
      if (In.End < IdentityBytes && !In.IsLast)
        return 0;
      TraceIdentity Identity = identifyTrace(In.bytes());
      if (Identity.Format)
        Stream.emplace(*Identity.Format, Identity.HasHeader, Ignored);
    }
    if (!Stream)
      Stopped = true;
    for (Token T; !Stopped && Stream && Stream->next(In, T);)
      Stopped = !OnToken(T);
    return Stopped || !Stream ? In.End : Stream->Position / 8;
  }
};

TokenReader::TokenReader(Handler OnToken) : Self(std::make_unique<Impl>()) {
  Self->OnToken = std::move(OnToken);
}

TokenReader::~TokenReader() = default;

void TokenReader::feed(Bytes Chunk) {
  Self->Joiner.feed(Chunk, [&](const Window &In) { return Self->read(In); });
}

uint64_t TokenReader::finish() {
  Self->Joiner.finish([&](const Window &In) { return Self->read(In); });
  const std::optional<TokenStream> &Stream = Self->Stream;
  return Stream ? Stream->Position : 0;
}

uint64_t sqtt::offsetOfTime(Bytes Trace, int64_t Time) {
  uint64_t Offset = Trace.Size;
  TokenReader Reader([&](const Token &T) {
    if (T.Time >= Time)
      Offset = T.offset();
    return T.Time < Time;
  });
  Reader.feed(Trace);
  Reader.finish();
  return Offset;
}

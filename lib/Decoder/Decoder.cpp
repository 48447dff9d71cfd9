//===- Decoder.cpp - Bytes to waves and other records ---------------------===//

#include "Decoder/Engine.h"

using namespace sqtt;

struct Decoder::Impl {
  Impl(TraceConsumer &Consumer, DecoderOptions Options)
      : Out(Consumer, std::move(Options)) {}

  /// The format is chosen once, when enough of the trace has come to identify
  /// it.
  uint64_t read(const Window &In) {
    if (!FormatEngine && Out.Summary.Problem.empty()) {
      if (In.End < IdentityBytes && !In.IsLast)
        return 0;
      TraceIdentity Identity = identifyTrace(In.bytes());
      if (!Identity.Format)
        Out.Summary.Problem = Identity.Problem;
      else if (*Identity.Format == TraceFormat::Gfx9)
        FormatEngine = makeGfx9Engine(Identity.HasHeader, Out);
      else
        FormatEngine = makeRdnaEngine(*Identity.Format, Out);
    }
    return FormatEngine ? FormatEngine->read(In) : In.End;
  }

  void finish(const Window &In) {
    read(In);
    Out.Summary.Bytes = In.End;
    if (!FormatEngine)
      return;
    FormatEngine->stream().finish(In);
    FormatEngine->finish();
    Out.finish();
    Out.Summary.EndTime = FormatEngine->stream().Clock;
    Out.Summary.ClockBase = FormatEngine->stream().base();
  }

  Output Out;
  ChunkJoiner Joiner;
  std::unique_ptr<Engine> FormatEngine;
};

Decoder::Decoder(TraceConsumer &Consumer, DecoderOptions Options)
    : Self(std::make_unique<Impl>(Consumer, std::move(Options))) {}

Decoder::~Decoder() = default;

void Decoder::feed(Bytes Chunk) {
  Self->Joiner.feed(Chunk, [&](const Window &In) { return Self->read(In); });
}

TraceSummary Decoder::finish() {
  Self->Joiner.finish([&](const Window &In) { Self->finish(In); });
  return Self->Out.Summary;
}

TraceSummary sqtt::decodeTrace(Bytes Trace, TraceConsumer &Consumer,
                               DecoderOptions Options) {
  if (!Options.TracedCu && !identifyTrace(Trace).HasHeader)
    Options.TracedCu = guessTracedCu(Trace);
  Decoder Reader(Consumer, std::move(Options));
  Reader.feed(Trace);
  return Reader.finish();
}

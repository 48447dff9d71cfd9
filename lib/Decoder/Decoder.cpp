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

  /// Chunks are handed on at fixed offsets in the trace, so that it does not
  /// matter how the caller cuts it.
  void feed(Bytes Input) {
    const size_t ChunkBytes = std::max<size_t>(Out.Options.ChunkBytes, 1),
                 PatienceBytes = std::max<size_t>(Out.Options.PatienceBytes, 1);
    while (Input.Size) {
      size_t Step = std::min({Input.Size, ChunkBytes - Fed % ChunkBytes,
                              PatienceBytes - Fed % PatienceBytes});
      Joiner.feed({Input.Data, Step},
                  [&](const Window &In) { return read(In); });
      Input = {Input.Data + Step, Input.Size - Step};
      Fed += Step;
      bool Commits = Out.Options.Waves && Fed % PatienceBytes == 0;
      if (FormatEngine && (Commits || Fed % ChunkBytes == 0))
        FormatEngine->flush(Commits);
    }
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
  uint64_t Fed = 0;
  std::unique_ptr<Engine> FormatEngine;
};

Decoder::Decoder(TraceConsumer &Consumer, DecoderOptions Options)
    : Self(std::make_unique<Impl>(Consumer, std::move(Options))) {}

Decoder::~Decoder() = default;

void Decoder::feed(Bytes Chunk) { Self->feed(Chunk); }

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

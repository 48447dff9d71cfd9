//===- Gfx9Engine.cpp - Decode a gfx9 trace -------------------------------===//

#include "Decoder/Engine.h"
#include "Decoder/Gfx9/Counters.h"
#include "Decoder/Gfx9/Gfx9Scan.h"
#include "Decoder/Gfx9/Gfx9Wave.h"

using namespace sqtt;

namespace {

class Gfx9Engine final : public Engine {
public:
  Gfx9Engine(bool HasHeader, Output &Out)
      : Engine(TraceFormat::Gfx9, HasHeader, Out), Samples(Out),
        Waves(OpQueues::Count, Gfx9Wave(Out, Phase)) {
    if (!HasHeader)
      begin(Out.Options.TracedCu, 0xF);
  }

  uint64_t read(const Window &In) override;
  void finish() override;

private:
  int64_t flushWaves(bool Commits) override;

  static unsigned queueOf(const Token &T) {
    return gfx9::queueOf(T[Field::Simd], T[Field::Slot]);
  }
  bool isTraced(const Token &T) const {
    return !T[Field::Sa] && TracedCu == T[Field::Cu];
  }
  unsigned turn() const { return turnOfSimd0(Stream); }
  /// A guess at the phase needs the tokens of all waves in the trace's order,
  /// so they cannot be collected then.
  void resetQueue(unsigned Queue) {
    Queues.reset(Queue, Waves[Queue].isRunning() && !Out.Policy.GuessesPhase);
  }

  void begin(std::optional<uint8_t> Cu, uint8_t Simds);

  bool readWords(Bytes Trace, Gfx9Cursor &Cursor);
  void handle(const Token &T);
  void handleIssue(const Token &T);
  void handleInst(const Token &T);
  void handleMisc(const Token &T);
  void handleCompute(const Token &T);
  void startWave(const Token &T);
  void endWave(const Token &T);
  Gfx9Wave &drain(unsigned Queue, uint64_t Offset);
  template <typename Visitor>
  void forRunningWaves(uint64_t Offset, Visitor Visit);

  Gfx9Phase Phase;
  Counters Samples;
  std::vector<Gfx9Wave> Waves;
  std::optional<uint8_t> TracedCu;
  OpQueues Queues;
};

} // namespace

void Gfx9Engine::begin(std::optional<uint8_t> Cu, uint8_t Simds) {
  TracedCu = Cu;
  Out.begin({TraceFormat::Gfx9, Cu, Simds});
}

uint64_t Gfx9Engine::read(const Window &In) {
  for (Token T;; handle(T)) {
    if (Stream.isBetweenTokens() && !Out.Options.AvoidFastPaths) {
      Gfx9Cursor Cursor{Stream.Position / 8 - In.Begin,
                        makeOp(Stream.Clock, turn() << gfx9::TurnShift)};
      // Until the phase is fitted, issues are read one by one. A phase that is
      // guessed is never fitted.
      do
        scanGfx9(In.bytes(), Cursor, Queues, Phase.isFitted());
      while (readWords(In.bytes(), Cursor));
      Stream.Position = (In.Begin + Cursor.Offset) * 8;
      Stream.Clock = timeOf(Cursor.Base);
    }
    if ((!Out.Policy.GuessesPhase && !Phase.prepare(In, Stream)) ||
        !Stream.next(In, T))
      return Stream.Position / 8;
  }
}

/// Takes a run of shader data, with the tokens in it that only advance the
/// clock. Returns whether there was any.
bool Gfx9Engine::readWords(Bytes Trace, Gfx9Cursor &Cursor) {
  constexpr const TokenLayout &Word = *TokenSets[0].find(TokenKind::ShaderData);
  constexpr const TokenLayout &Misc = *TokenSets[0].find(TokenKind::Misc);
  auto [Offset, Base] = Cursor;
  Output::WordWriter Writer(Out);
  while (Offset + 8 <= Trace.Size) {
    auto Bits = loadUnaligned<uint64_t>(Trace.Data + Offset);
    if (Bits % 16 == Word.Prefix && Word[Field::Slot].in(Bits) < Gfx9Slots) {
      Base += makeOp(4 * Word[Field::Delta].in(Bits), 0);
      Writer.add(ShaderData{timeOf(Base),
                            uint32_t(Word[Field::Data].in(Bits)),
                            {uint8_t(Word[Field::Cu].in(Bits)),
                             uint8_t(Word[Field::Simd].in(Bits)),
                             uint8_t(Word[Field::Slot].in(Bits))}});
      Offset += Word.Bits / 8;
    } else if (Offset != Cursor.Offset && Bits % 16 == Misc.Prefix &&
               MiscKind(Misc[Field::Kind].in(Bits)) == MiscKind::Time) {
      Base += makeOp(4 * Misc[Field::Delta].in(Bits), 0);
      Offset += Misc.Bits / 8;
    } else {
      break;
    }
  }
  return std::exchange(Cursor, {Offset, Base}).Offset != Offset;
}

/// Applies the operations that wait in a queue. A queue without a running wave
/// holds only the operation of the token at \p Offset.
Gfx9Wave &Gfx9Engine::drain(unsigned Queue, uint64_t Offset) {
  Gfx9Wave &Builder = Waves[Queue];
  const WaveOp *First = Queues.begin(Queue), *Last = Queues.end(Queue);
  if (First == Last)
    return Builder;
  Place SlotPlace{TracedCu.value_or(0), uint8_t(Queue / 16),
                  uint8_t(Queue % 16)};
  if (!Builder.isRunning()) {
    Out.note(Anomaly::StrayToken, Offset, timeOf(*First));
    // This is how a wave that is older than the trace gets a record.
    if (gfx9::codeOf(*First) < gfx9::FirstIssueOp) {
      Builder.abandon(timeOf(*First));
      Builder.adopt(timeOf(*First), Offset, SlotPlace);
    }
  } else {
    Builder.apply(First, Last);
  }
  resetQueue(Queue);
  return Builder;
}

template <typename Visitor>
void Gfx9Engine::forRunningWaves(uint64_t Offset, Visitor Visit) {
  for (unsigned Queue = 0; Queue < OpQueues::Count; ++Queue) {

    if (Waves[Queue].isRunning())
      Visit(drain(Queue, Offset));
  }
}

void Gfx9Engine::handle(const Token &T) {
  if (isImpossibleOnGfx9(T) || (isUnusedOnGfx9(T) && Stream.hasHeader())) {
    note(Anomaly::ImpossibleToken, T);
    return;
  }
  switch (T.kind()) {
  case TokenKind::Header:
    Registers.HeaderFamily = T[Field::Family];
    begin(T[Field::Cu], T[Field::Simds]);
    break;
  case TokenKind::Issue:
    handleIssue(T);
    break;
  case TokenKind::Inst:
    handleInst(T);
    break;
  case TokenKind::Misc:
    handleMisc(T);
    break;
  case TokenKind::WaveStart:
    startWave(T);
    break;
  case TokenKind::WaveEnd:
    endWave(T);
    break;
  case TokenKind::NewPc:
    if (Gfx9Wave &Builder = drain(queueOf(T), T.offset());
        Builder.isPresent() && Builder.isInKernel()) {
      Builder.setTarget(4 * T[Field::Pc]);
      Builder.deliverIfComplete();
    }
    break;
  case TokenKind::ShaderData:
    addShaderData(T);
    break;
  case TokenKind::Perf:
    Samples.add(T);
    break;
  case TokenKind::Reg:
    if (T[Field::Write])
      ProfilerPackets.write(writeOf(T, T[Field::Me] + 1));
    break;
  case TokenKind::RegCompute:
    handleCompute(T);
    break;
  default:
    break;
  }
}

void Gfx9Engine::handleIssue(const Token &T) {
  constexpr unsigned CodeShift =
      (*TokenSets[0].find(TokenKind::Issue))[Field::Slot0].Shift;
  for (uint64_t Codes = T.Low >> CodeShift; Codes;) {
    unsigned Slot = __builtin_ctzll(Codes) / 2,
             Queue = gfx9::queueOf(T[Field::Simd], Slot);
    auto Code = static_cast<IssueCode>(Codes >> 2 * Slot & 3);
    Codes &= ~(uint64_t(3) << 2 * Slot);

    if (Queues.push(Queue, makeOp(T.Time, gfx9::opOf(Code))))
      drain(Queue, T.offset());
  }
}

void Gfx9Engine::handleInst(const Token &T) {
  unsigned Queue = queueOf(T);
  if (Queues.push(Queue,
                  makeOp(T.Time, T[Field::Op] | turn() << gfx9::TurnShift)))
    drain(Queue, T.offset());
}

void Gfx9Engine::handleMisc(const Token &T) {
  switch (static_cast<MiscKind>(T[Field::Kind])) {
  case MiscKind::TimeReset:
    // The times within a queue must not fall.
    for (unsigned Queue = 0; Stream.wentBack() && Queue < OpQueues::Count;
         ++Queue)
      drain(Queue, T.offset());
    break;
  case MiscKind::PacketLost:
    addLoss(T);
    forRunningWaves(T.offset(),
                    [](Gfx9Wave &Builder) { Builder.loseTokens(); });
    break;
  case MiscKind::SaveContext:
    addEvent(EventKind::SaveContext, T);
    forRunningWaves(T.offset(),
                    [](Gfx9Wave &Builder) { Builder.requestSave(); });
    break;
  case MiscKind::StallBegin:
    addEvent(EventKind::TraceStallBegin, T);
    break;
  case MiscKind::StallEnd:
    addEvent(EventKind::TraceStallEnd, T);
    break;
  default:
    break;
  }
}

void Gfx9Engine::handleCompute(const Token &T) {
  constexpr uint32_t PartialFlush = 7, FlushAndInvalidate = 0x14;
  RegisterWrite Write = writeOf(T, T[Field::Me] + 1);
  Registers.write(Write);
  if (Write.Address == DispatchInitiator)
    Registers.dispatch(Write);
  if (Write.Address == EventReport && Write.Data == PartialFlush)
    Out.add(Write.event(EventKind::PartialFlush));
  if (Write.Address == EventReport && Write.Data == FlushAndInvalidate)
    Out.add(Write.event(EventKind::CacheFlush));
}

void Gfx9Engine::startWave(const Token &T) {
  constexpr uint64_t MaxThreads = 64;
  Launch Launcher{uint8_t(T[Field::Me] & 1), uint8_t(T[Field::Pipe]), true,
                  uint8_t(T[Field::Workgroup]), 0};
  Pc Entry = Registers.entry(Launcher);
  bool IsLaunch = T[Field::Count] <= MaxThreads;
  if (!IsLaunch)
    addChange(WaveChange::Switch, T);
  if (isTraced(T)) {
    unsigned Queue = queueOf(T);
    Gfx9Wave &Builder = drain(Queue, T.offset());

    if (!IsLaunch) {
      if (Builder.isRunning())
        Builder.saveOrRestore(T.Time);
      return;
    }
    Builder.start(T, placeOf(T), Entry, Launcher);
    resetQueue(Queue);
  }
  if (!IsLaunch)
    return SlotTracker.switchContext(T, Entry, Launcher);
  SlotTracker.start(T, Entry, Launcher);
  addChange(WaveChange::Start, T, Entry);
}

void Gfx9Engine::endWave(const Token &T) {
  addChange(WaveChange::End, T);
  unsigned Queue = queueOf(T);
  if (isTraced(T) && Waves[Queue].isRunning()) {
    Gfx9Wave &Builder = drain(Queue, T.offset());
    // The handler that saves a wave ends too.
    if (!Builder.isInKernel())
      return;
    Builder.end(T.Time);
    resetQueue(Queue);
  }
  SlotTracker.end(T);
}

int64_t Gfx9Engine::flushWaves(bool Commits) {
  // Operations that were applied earlier might be timed by a worse phase.
  bool MayDrain = Commits || Phase.isFitted() || Out.Policy.GuessesPhase;
  int64_t Held = INT64_MAX;
  for (unsigned Queue = 0; Queue < OpQueues::Count; ++Queue) {
    if (MayDrain && Waves[Queue].wantsFlush())
      drain(Queue, Stream.Position / 8).flush(Commits);
    Held = std::min(Held, Waves[Queue].heldSince());
  }
  return Held;
}

void Gfx9Engine::finish() {
  uint64_t Offset = Stream.Position / 8;
  for (unsigned Queue = 0; Queue < OpQueues::Count; ++Queue)
    drain(Queue, Offset).abandon(Stream.Clock);
  SlotTracker.finish(Offset, Stream.Clock);
  Samples.finish();
}

std::unique_ptr<Engine> sqtt::makeGfx9Engine(bool HasHeader, Output &Out) {
  return std::make_unique<Gfx9Engine>(HasHeader, Out);
}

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
        Waves(OpQueues::Count, Gfx9Wave(Out, Phase)),
        IsAmd016(Out.Options.Rules == TimingRules::Amd016) {
    if (!HasHeader)
      begin(Out.Options.TracedCu, 0xF);
  }

  uint64_t read(const Window &In) override;
  void finish() override;

private:
  /// The queue of a wave is its SIMD and slot, as they stand in an inst token.
  static unsigned queueOf(uint64_t Simd, uint64_t Slot) {
    return Simd << 4 | Slot;
  }
  static unsigned queueOf(const Token &T) {
    return queueOf(T[Field::Simd], T[Field::Slot]);
  }
  bool isTraced(const Token &T) const {
    return !T[Field::Sa] && TracedCu == T[Field::Cu];
  }
  unsigned turn() const { return turnOfSimd0(Stream); }
  /// AMD's guess at the phase needs every wave's tokens in the trace's order.
  void resetQueue(unsigned Queue) {
    Queues.reset(Queue, Waves[Queue].isRunning() && !IsAmd016);
  }

  void begin(std::optional<uint8_t> Cu, uint8_t Simds);

  bool readWords(Bytes Trace, Gfx9Cursor &At);
  void handle(const Token &T);
  void handleIssue(const Token &T);
  void handleInst(const Token &T);
  void handleMisc(const Token &T);
  void handleCompute(const Token &T);
  void startWave(const Token &T);
  void endWave(const Token &T);
  Gfx9Wave &drain(unsigned Queue, uint64_t Offset);
  template <typename Action> void forRunningWaves(uint64_t Offset, Action Act);

  Gfx9Phase Phase;
  Counters Samples;
  std::vector<Gfx9Wave> Waves;
  const bool IsAmd016;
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
      Gfx9Cursor At{Stream.Position / 8 - In.Begin,
                    makeOp(Stream.Clock, turn() << gfx9::TurnShift)};
      // Until the phase is fitted, which under AMD's guess is never, issues go
      // one by one.
      do
        dealGfx9(In.bytes(), At, Queues, Phase.isFitted());
      while (readWords(In.bytes(), At));
      Stream.Position = (In.Begin + At.Offset) * 8;
      Stream.Clock = timeOf(At.Base);
    }
    if ((!IsAmd016 && !Phase.prepare(In, Stream)) || !Stream.next(In, T))
      return Stream.Position / 8;
  }
}

/// Takes a run of shader data, with the tokens in it that only advance the
/// clock. Returns whether there was any.
bool Gfx9Engine::readWords(Bytes Trace, Gfx9Cursor &At) {
  constexpr const TokenLayout &Word = *TokenSets[0].find(TokenKind::ShaderData);
  constexpr const TokenLayout &Misc = *TokenSets[0].find(TokenKind::Misc);
  auto [Offset, Base] = At;
  while (Offset + 8 <= Trace.Size) {
    auto Bits = loadUnaligned<uint64_t>(Trace.Data + Offset);
    if (Bits % 16 == Word.Prefix && Word[Field::Slot].in(Bits) < Gfx9Slots) {
      Base += makeOp(4 * Word[Field::Delta].in(Bits), 0);
      Out.add(ShaderData{timeOf(Base),
                         uint32_t(Word[Field::Data].in(Bits)),
                         {uint8_t(Word[Field::Cu].in(Bits)),
                          uint8_t(Word[Field::Simd].in(Bits)),
                          uint8_t(Word[Field::Slot].in(Bits))}});
      Offset += Word.Bits / 8;
    } else if (Offset != At.Offset && Bits % 16 == Misc.Prefix &&
               MiscKind(Misc[Field::Kind].in(Bits)) == MiscKind::Time) {
      Base += makeOp(4 * Misc[Field::Delta].in(Bits), 0);
      Offset += Misc.Bits / 8;
    } else {
      break;
    }
  }
  return std::exchange(At, {Offset, Base}).Offset != Offset;
}

/// Applies the operations that wait in a queue. One without a wave holds only
/// the operation of the token at \p Offset.
Gfx9Wave &Gfx9Engine::drain(unsigned Queue, uint64_t Offset) {
  Gfx9Wave &Own = Waves[Queue];
  const WaveOp *First = Queues.begin(Queue), *Last = Queues.end(Queue);
  if (First == Last)
    return Own;
  Place Where{TracedCu.value_or(0), uint8_t(Queue / 16), uint8_t(Queue % 16)};
  if (!Own.isRunning()) {
    Out.note(Anomaly::StrayToken, Offset, timeOf(*First));
    // This is how a wave that is older than the trace gets a record.
    if (gfx9::lowOf(*First) < gfx9::FirstIssueOp) {
      Own.abandon(timeOf(*First));
      Own.adopt(timeOf(*First), Offset, Where);
    }
  } else {
    Own.apply(First, Last);
  }
  resetQueue(Queue);
  return Own;
}

template <typename Action>
void Gfx9Engine::forRunningWaves(uint64_t Offset, Action Act) {
  for (unsigned Queue = 0; Queue < OpQueues::Count; ++Queue) {

    if (Waves[Queue].isRunning())
      Act(drain(Queue, Offset));
  }
}

void Gfx9Engine::handle(const Token &T) {
  if (isImpossibleOnGfx9(T) || (isUnusedOnGfx9(T) && Stream.hasHeader())) {
    note(Anomaly::ImpossibleToken, T);
    return;
  }
  switch (T.kind()) {
  case TokenKind::Header:
    Registers.HasLargeLdsUnit = T[Field::Family] == 6;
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
    if (Gfx9Wave &Own = drain(queueOf(T), T.offset());
        Own.isPresent() && Own.isInKernel()) {
      Own.setTarget(4 * T[Field::Pc]);
      Own.deliverIfComplete();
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
      Profiler.write(writeOf(T, T[Field::Me] + 1));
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
             Queue = queueOf(T[Field::Simd], Slot);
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
    forRunningWaves(T.offset(), [](Gfx9Wave &Own) { Own.loseTokens(); });
    break;
  case MiscKind::SaveContext:
    addEvent(EventKind::SaveContext, T);
    forRunningWaves(T.offset(), [](Gfx9Wave &Own) { Own.requestSave(); });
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
  if (Write.Address == Nowhere && Write.Data == PartialFlush)
    Out.add(Write.event(EventKind::PartialFlush));
  if (Write.Address == Nowhere && Write.Data == FlushAndInvalidate)
    Out.add(Write.event(EventKind::CacheFlush));
}

void Gfx9Engine::startWave(const Token &T) {
  constexpr uint64_t MaxThreads = 64;
  Launch By{uint8_t(T[Field::Me] & 1), uint8_t(T[Field::Pipe]), true,
            uint8_t(T[Field::Workgroup]), 0};
  Pc Entry = Registers.entry(By);
  bool IsLaunch = T[Field::Count] <= MaxThreads;
  if (!IsLaunch)
    addChange(WaveChange::Switch, T);
  if (isTraced(T)) {
    unsigned Queue = queueOf(T);
    Gfx9Wave &Own = drain(Queue, T.offset());

    if (!IsLaunch) {
      if (Own.isRunning())
        Own.saveOrRestore(T.Time);
      return;
    }
    Own.start(T, placeOf(T), Entry, By);
    resetQueue(Queue);
  }
  if (!IsLaunch)
    return Running.switchContext(T, Entry, By);
  Running.start(T, Entry, By);
  addChange(WaveChange::Start, T, Entry);
}

void Gfx9Engine::endWave(const Token &T) {
  addChange(WaveChange::End, T);
  unsigned Queue = queueOf(T);
  if (isTraced(T) && Waves[Queue].isRunning()) {
    Gfx9Wave &Own = drain(Queue, T.offset());
    // The handler that saves a wave ends too.
    if (!Own.isInKernel())
      return;
    Own.end(T.Time);
    resetQueue(Queue);
  }
  Running.end(T);
}

void Gfx9Engine::finish() {
  uint64_t Offset = Stream.Position / 8;
  for (unsigned Queue = 0; Queue < OpQueues::Count; ++Queue)
    drain(Queue, Offset).abandon(Stream.Clock);
  Running.finish(Offset, Stream.Clock);
  Samples.finish();
}

std::unique_ptr<Engine> sqtt::makeGfx9Engine(bool HasHeader, Output &Out) {
  return std::make_unique<Gfx9Engine>(HasHeader, Out);
}

//===- Gfx9Engine.cpp - Decode a gfx9 trace -------------------------------===//

#include "Decoder/Counters.h"
#include "Decoder/Engine.h"
#include "Decoder/Gfx9Scan.h"
#include "Decoder/Gfx9Wave.h"
#include "Decoder/Opcodes.h"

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
  unsigned turnOf(uint64_t Simd) const {
    return (Simd - Stream.latestTimestamp()) & 3;
  }
  /// AMD's guess at the phase needs every wave's tokens in the trace's order.
  void resetQueue(unsigned Queue) {
    Queues.reset(Queue, Waves[Queue].isRunning() && !IsAmd016);
  }

  void begin(std::optional<uint8_t> Cu, uint8_t Simds);
  void readCommon(const Window &In);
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
    if (Stream.isBetweenTokens() && !Out.Options.AvoidFastPaths)
      readCommon(In);
    if (!Stream.next(In, T))
      return Stream.Position / 8;
  }
}

/// Does what handle() does, up to the first token that is not common.
void Gfx9Engine::readCommon([[maybe_unused]] const Window &In) {
#ifdef __SSE2__
  constexpr const TokenLayout &Issue = Gfx9Block::Issue,
                              &Inst = Gfx9Block::Inst;
  constexpr unsigned CodeShift = Issue[Field::Slot0].Shift;
  // The phase is fitted on the plain route.
  const bool MayDeal = IsAmd016 || Phase.isFitted();
  const unsigned Turn = turnOf(0);
  uint64_t Offset = Stream.Position / 8;
  int64_t Clock = Stream.Clock;
  for (bool GoesOn = true; GoesOn && Offset + Gfx9Block::Bytes <= In.End;) {
    const uint8_t *Data = In.at(Offset);
    Gfx9Block Block(Data);
    uint64_t Tokens = Block.Issues | Block.Insts;
    unsigned Limit = Block.Limit;
    if (!MayDeal && Tokens)
      Limit = std::min<unsigned>(Limit, __builtin_ctzll(Tokens));
    GoesOn = Limit == Gfx9Block::Words - 1;
    for (Tokens &= (uint64_t(1) << Limit) - 1; Tokens; Tokens &= Tokens - 1) {
      uint64_t Word = __builtin_ctzll(Tokens);
      auto Bits = loadUnaligned<uint32_t>(Data + 2 * Word);
      WaveOp Op = makeOp(Clock + int64_t(4) * Block.Deltas[Word], 0);
      uint32_t IsIssue = -uint32_t(Block.Issues >> Word & 1);

      uint32_t Codes = Bits >> CodeShift;
      unsigned Lowest = __builtin_ctz(Codes | 1U << 30) & ~1U;
      unsigned IssueQueue =
          queueOf(Bits >> Issue[Field::Simd].Shift & 3, Lowest / 2);
      unsigned IssueOp = gfx9::FirstIssueOp + (Codes >> Lowest & 3);
      unsigned InstQueue = Bits >> Inst[Field::Slot].Shift & 63;
      unsigned InstOp = (Bits & 0xFFFF) >> Inst[Field::Op].Shift |
                        (Turn + InstQueue / 16) % 4 << gfx9::TurnShift;
      unsigned Queue = InstQueue ^ ((InstQueue ^ IssueQueue) & IsIssue);
      unsigned Code = InstOp ^ ((InstOp ^ IssueOp) & IsIssue);
      uint32_t More = Codes >> Lowest >> 2;
      if (__builtin_expect(
              IsIssue & (More | (Bits & 0xF0000080) | (Codes == 0)), 0)) {
        if (Bits & 0xF0000080 || Codes == 0) {
          Limit = Word;
          GoesOn = false;
          break;
        }
        for (; More; More >>= 2, ++Queue) {
          if (Code != gfx9::FirstIssueOp && Queues.push(Queue, Op | Code))
            drain(Queue, Offset + 2 * Word);
          Code = gfx9::FirstIssueOp + (More & 3);
        }
      }
      if (__builtin_expect(Queues.push(Queue, Op | Code), 0))
        drain(Queue, Offset + 2 * Word);
    }
    if (Limit == 0)
      break;
    Clock += int64_t(4) * Block.Deltas[Limit - 1];
    Offset += uint64_t(2) * (Limit + (Block.Issues >> (Limit - 1) & 1));
  }
  Stream.Position = Offset * 8;
  Stream.Clock = Clock;
#endif
}

/// Applies the operations that wait in a queue. One without a wave holds only
/// the operation of the token at \p Offset.
Gfx9Wave &Gfx9Engine::drain(unsigned Queue, uint64_t Offset) {
  Gfx9Wave &Own = Waves[Queue];
  const WaveOp *First = Queues.begin(Queue), *Last = Queues.end(Queue);
  if (First == Last)
    return Own;
  Place Where{TracedCu.value_or(0), uint8_t(Queue / 16), uint8_t(Queue % 16)};
  if (Where.Slot >= Gfx9Slots) {
    Out.note(Anomaly::ImpossibleToken, Offset, timeOf(*First));
  } else if (!Own.isRunning()) {
    Out.note(Anomaly::StrayToken, Offset, timeOf(*First));
    // This is how a wave that is older than the trace gets a record.
    if ((*First & 0xFF) < gfx9::FirstIssueOp) {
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
    Phase.forget(Queue);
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
  for (unsigned Slot = 0; Slot < Gfx9Slots; ++Slot) {
    auto Code = static_cast<IssueCode>(T[issueField(Slot)]);
    unsigned Queue = queueOf(T[Field::Simd], Slot);
    if (Code == IssueCode::Inst && !Phase.isFitted())
      Phase.observeIssue(Queue, T.Time);
    if (Code != IssueCode::None &&
        Queues.push(Queue, makeOp(T.Time, gfx9::opOf(Code))))
      drain(Queue, T.offset());
  }
}

void Gfx9Engine::handleInst(const Token &T) {
  unsigned Queue = queueOf(T), Turn = turnOf(T[Field::Simd]);
  const OpcodeInfo &Info = opcodesOf(TraceFormat::Gfx9)[T[Field::Op]];
  if (!Phase.isFitted())
    Phase.observeType(Queue, T.Time, Turn,
                      Info.Effect == OpcodeEffect::Plain ? Info.Cycles : 0);
  if (Queues.push(Queue,
                  makeOp(T.Time, T[Field::Op] | Turn << gfx9::TurnShift)))
    drain(Queue, T.offset());
}

void Gfx9Engine::handleMisc(const Token &T) {
  switch (static_cast<MiscKind>(T[Field::Kind])) {
  case MiscKind::PacketLost:
    note(Anomaly::PacketsLost, T);
    addEvent(EventKind::PacketLoss, T);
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
  if (isTraced(T)) {
    unsigned Queue = queueOf(T);
    Gfx9Wave &Own = drain(Queue, T.offset());
    Phase.forget(Queue);
    if (!IsLaunch) {
      if (Own.isRunning())
        Own.saveOrRestore(T.Time);
      return;
    }
    Own.start(T, placeOf(T), Entry, By);
    resetQueue(Queue);
  }
  if (IsLaunch)
    Running.start(T, Entry, By);
  else
    Running.switchContext(T, Entry, By);
}

void Gfx9Engine::endWave(const Token &T) {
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

//===- RdnaEngine.cpp - Decode a trace of gfx10 or later ------------------===//

#include "Decoder/Engine.h"
#include "Decoder/Rdna/RdnaScan.h"

using namespace sqtt;

namespace {

/// The slots that were used most recently. gfx1250's one-byte vector token
/// names its wave by a position in this list.
class RecentSlots {
public:
  static constexpr unsigned None = 0xFF;

  unsigned at(uint64_t Code) const {
    unsigned Position = Code < 12 ? Code / 4 : Code / 2 - 3;
    return List >> 8 * Position & 0xFF;
  }
  void use(unsigned Slot) {
    unsigned Position = 0;
    while (Position < 4 && (List >> 8 * Position & 0xFF) != Slot)
      ++Position;
    uint64_t Newer = (uint64_t(1) << 8 * Position) - 1;
    List = (List & ~(Newer << 8 | 0xFF)) | (List & Newer) << 8 | Slot;
  }

private:
  /// Five slots of one byte each, with the most recent in the lowest byte.
  uint64_t List = 0xFFFFFFFFFF;
};

class RdnaEngine final : public Engine {
public:
  RdnaEngine(TraceFormat Format, Output &Out)
      : Engine(Format, true, Out), Format(Format), Rules(Format, Out.Policy),
        Waves(Slots, RdnaWave(Out, Rules)) {
    Queues.reset(RdnaScan::OtherSimdQueue, true);
  }

  uint64_t read(const Window &In) override;
  void finish() override;

private:
  static constexpr unsigned Slots = 32;

  int64_t flushWaves(bool Commits) override;

  bool isTraced(Place WavePlace) const {
    return WavePlace.Cu == Traced.Cu && WavePlace.Simd == Traced.Simd;
  }
  void push(unsigned Queue, WaveOp Op, uint64_t Offset) {
    if (__builtin_expect(Queues.push(Queue, Op), 0))
      drainFull(Queue, Offset);
  }
  void resetQueue(unsigned Slot) {
    Queues.reset(Slot, Waves[Slot].isRunning());
  }

  void readShortTokens(const Window &In, RdnaCursor &Cursor);
  template <TraceFormat LayoutFormat> void readWordsOf(const Window &In);
  void readWords(const Window &In);
  void handle(const Token &T);
  void handleHeader(const Token &T);
  void handleInst(const Token &T);
  void handleTimestamp(const Token &T);
  void handleMisc(const Token &T);
  void handleEvent(const Token &T);
  void handleRegister(const Token &T);
  void recentValu(uint64_t Code, int64_t Time, uint64_t Offset);
  void ready(uint32_t Mask, int64_t Time, uint64_t Offset);
  void startWave(const Token &T);
  void endWave(const Token &T);
  void loseTokens(const Token &T);
  void drainFull(unsigned Queue, uint64_t Offset);
  void drainUpTo(unsigned Slot, const WaveOp *Kept);
  void drainOtherSimd();
  RdnaWave &drain(unsigned Slot);

  const TraceFormat Format;
  RdnaRules Rules;
  std::vector<RdnaWave> Waves;
  Place Traced;
  RecentSlots Recent;
  uint8_t Cluster = 0;
  bool IsLastOfCluster = false;
  /// Whether the latest extended start said that it has no further bytes.
  bool ExpectsNoExtension = false;
  /// The ticks that the reference clock has lost by wrapping.
  uint64_t ReferenceEpoch = 0;
  OpQueues Queues;
};

} // namespace

uint64_t RdnaEngine::read(const Window &In) {
  const RdnaScan &Scan = RdnaScan::of(Format);
  const bool UseFastPaths = !Out.Options.AvoidFastPaths;
  for (Token T;;) {
    if (UseFastPaths && Stream.isBetweenTokens()) {
      RdnaCursor Cursor{Stream.Position - In.Begin * 8,
                        makeOp(Stream.Clock, 0)};
      if (Format == TraceFormat::Gfx1250)
        readShortTokens(In, Cursor);
      Scan.scan(In.bytes(), Cursor, Queues);
      Stream.Position = In.Begin * 8 + Cursor.Position;
      Stream.Clock = timeOf(Cursor.Clock);
    }
    if (!Stream.nextOfRdna(In, T))
      return Stream.Position / 8;
    handle(T);
    if (T.kind() == TokenKind::ShaderData && UseFastPaths &&
        Stream.isBetweenTokens())
      readWords(In);
  }
}

template <TraceFormat LayoutFormat>
void RdnaEngine::readWordsOf(const Window &In) {
  static constexpr const TokenLayout &Word =
      *TokenSets[static_cast<size_t>(LayoutFormat)].find(TokenKind::ShaderData);
  const Bytes Trace = In.bytes();
  uint64_t Position = Stream.Position - 8 * In.Begin;
  int64_t Clock = Stream.Clock;
  Output::WordWriter Writer(Out);
  for (; Position / 8 + 8 <= Trace.Size; Position += Word.Bits) {
    uint64_t Bits =
        loadUnaligned<uint64_t>(Trace.Data + Position / 8) >> Position % 8;
    if (Bits % (1U << Word.PrefixBits) != Word.Prefix ||
        Word[Field::Exec].in(Bits))
      break;
    Clock += static_cast<int64_t>(Word[Field::Delta].in(Bits));
    Writer.add({Clock, uint32_t(Word[Field::Data].in(Bits)),
                placeOf({&Word, Bits, 0, Clock, 0}), /*IsImmediate=*/false,
                Word[Field::Source].in(Bits) != 0});
  }
  Stream.Position = 8 * In.Begin + Position;
  Stream.Clock = Clock;
}

/// Reads a run of shader data, with the positions of its fields as constants.
void RdnaEngine::readWords(const Window &In) {
  // There are only two layouts.
  if (Format < TraceFormat::Gfx12)
    readWordsOf<TraceFormat::Gfx11>(In);
  else
    readWordsOf<TraceFormat::Gfx12>(In);
}

/// Takes a run of gfx1250's one-byte vector tokens.
void RdnaEngine::readShortTokens(const Window &In, RdnaCursor &Cursor) {
  constexpr const TokenSet &Tokens =
      TokenSets[static_cast<size_t>(TraceFormat::Gfx1250)];
  constexpr const TokenLayout &Valu = *Tokens.find(TokenKind::Valu);
  for (uint64_t Offset = In.Begin + Cursor.Position / 8;
       Offset < In.End && &Tokens.at(*In.at(Offset)) == &Valu;
       ++Offset, Cursor.Position += 8) {
    uint64_t Code = Valu[Field::Code].in(*In.at(Offset));
    Cursor.Clock +=
        makeOp(rdnaCycles(TraceFormat::Gfx1250, TokenKind::Valu, 0, Code), 0);
    recentValu(Code, timeOf(Cursor.Clock), Offset);
  }
}

RdnaWave &RdnaEngine::drain(unsigned Slot) {
  RdnaWave &Builder = Waves[Slot];
  if (Builder.isRunning()) {
    Builder.apply(Queues.begin(Slot), Queues.end(Slot));
    resetQueue(Slot);
  }
  return Builder;
}

void RdnaEngine::drainOtherSimd() {
  constexpr unsigned Queue = RdnaScan::OtherSimdQueue;
  const WaveOp *First = Queues.begin(Queue), *Last = Queues.end(Queue);
  std::transform(First, Last, Out.addOtherSimd(Last - First),
                 [Opcodes = Rules.Opcodes.data(), Cu = Traced.Cu](WaveOp Op) {
                   const OpcodeInfo &Info = Opcodes[Op & 0xFF];
                   return OtherSimdInstruction{timeOf(Op), Info.Cycles, Cu,
                                               Info.Kind};
                 });
  Queues.reset(Queue, true);
}

void RdnaEngine::drainFull(unsigned Queue, uint64_t Offset) {
  if (Queue == RdnaScan::OtherSimdQueue) {
    drainOtherSimd();
    return;
  }
  WaveOp *First = Queues.begin(Queue), *Last = Queues.end(Queue);
  if (!Waves[Queue].isRunning()) {
    Out.note(Anomaly::StrayToken, Offset, timeOf(*First));
    resetQueue(Queue);
    return;
  }
  // The operations of the latest cycle stay queued, since a ready token may
  // still belong before them.
  constexpr ptrdiff_t MaxKept = 8;
  WaveOp *Kept = Last;
  while (Last - Kept < MaxKept && timeOf(Kept[-1]) == timeOf(Last[-1]))
    --Kept;
  drainUpTo(Queue, Kept);
}

/// Applies a running wave's operations, except those from \p Kept on.
void RdnaEngine::drainUpTo(unsigned Slot, const WaveOp *Kept) {
  const WaveOp *Last = Queues.end(Slot);
  Waves[Slot].apply(Queues.begin(Slot), Kept);
  resetQueue(Slot);
  for (; Kept != Last; ++Kept)
    Queues.push(Slot, *Kept);
}

int64_t RdnaEngine::flushWaves(bool Commits) {
  int64_t Held = INT64_MAX;
  for (unsigned Slot = 0; Slot < Slots; ++Slot) {
    RdnaWave &Builder = Waves[Slot];
    if (Builder.wantsFlush()) {
      // A ready token may still belong before the operations of this cycle.
      const WaveOp *Kept = Queues.end(Slot);
      while (Kept != Queues.begin(Slot) && timeOf(Kept[-1]) == Stream.Clock)
        --Kept;
      if (Builder.isRunning())
        drainUpTo(Slot, Kept);
      Builder.flush(Commits);
    }
    Held = std::min(Held, Builder.heldSince());
  }
  return Held;
}

void RdnaEngine::ready(uint32_t Mask, int64_t Time, uint64_t Offset) {
  Time = std::max<int64_t>(Time - rdna::readyLag(Format), 0);
  for (; Mask; Mask &= Mask - 1) {
    unsigned Slot = __builtin_ctz(Mask);
    bool IsFull = Queues.push(Slot, makeOp(Time, rdna::ReadyOp));
    Queues.sortNewest(Slot);
    if (IsFull)
      drainFull(Slot, Offset);
  }
}

void RdnaEngine::recentValu(uint64_t Code, int64_t Time, uint64_t Offset) {
  unsigned Slot = Recent.at(Code);
  if (Slot == RecentSlots::None) {
    Out.note(Anomaly::ImpossibleToken, Offset, Time);
    return;
  }
  Recent.use(Slot);
  push(Slot, makeOp(Time, rdna::ValuOp), Offset);
}

void RdnaEngine::handle(const Token &T) {
  switch (T.kind()) {
  case TokenKind::Header:
    handleHeader(T);
    break;
  case TokenKind::Inst:
    handleInst(T);
    break;
  case TokenKind::Valu:
    if (Format == TraceFormat::Gfx1250)
      recentValu(T[Field::Code], T.Time, T.offset());
    else
      push(T[Field::Slot],
           makeOp(T.Time, rdna::ValuOp + rdna::TwoPassOp * T[Field::TwoPass]),
           T.offset());
    break;
  case TokenKind::Immed:
    push(T[Field::Slot], makeOp(T.Time, rdna::ImmedOp), T.offset());
    break;
  case TokenKind::ImmedMask:
    for (uint32_t Mask = T[Field::Mask]; Mask; Mask &= Mask - 1)
      push(__builtin_ctz(Mask), makeOp(T.Time, rdna::ImmedOp), T.offset());
    break;
  case TokenKind::WaveReady:
    ready(T[Field::Mask], T.Time, T.offset());
    break;
  case TokenKind::NewPc:
    if (unsigned Slot = T[Field::Slot]; Waves[Slot].isPresent())
      drain(Slot).newPc(T.Time, 4 * T[Field::Pc]);
    break;
  case TokenKind::WaveStart:
  case TokenKind::WaveStartExt:
    startWave(T);
    break;
  case TokenKind::Extension:
    if (ExpectsNoExtension)
      note(Anomaly::DoubtfulExtension, T);
    break;
  case TokenKind::WaveEnd:
    endWave(T);
    break;
  case TokenKind::ShaderData:
  case TokenKind::ShaderDataImm:
    // On gfx11 the hardware reports active lanes with the same token.
    if (Format != TraceFormat::Gfx11 || !T[Field::Exec])
      addShaderData(T);
    break;
  case TokenKind::Timestamp:
    handleTimestamp(T);
    break;
  case TokenKind::Misc:
    handleMisc(T);
    break;
  case TokenKind::Event:
    handleEvent(T);
    break;
  case TokenKind::Reg:
    handleRegister(T);
    break;
  case TokenKind::RegInit:
    if (T[Field::Type] == 2)
      Registers.dispatch(writeOf(T, T[Field::Me]));
    break;
  case TokenKind::Unknown:
    note(Anomaly::UnknownToken, T);
    break;
  default:
    break;
  }
}

// A file of joined captures has a header for each. A later header resets
// nothing.
void RdnaEngine::handleHeader(const Token &T) {
  bool IsFirst = T.BitOffset == 0;
  if (!IsFirst && identifyTrace({&T.Low, sizeof T.Low}).Format != Format) {
    note(Anomaly::ImpossibleToken, T);
    return;
  }
  drainOtherSimd();
  for (unsigned Slot = 0; Slot < Slots; ++Slot)
    drain(Slot);
  Rules.setHeader(T);
  Traced = placeOf(T);
  if (IsFirst)
    Out.begin({Format, Traced.Cu, static_cast<uint8_t>(1U << Traced.Simd)});
}

void RdnaEngine::handleInst(const Token &T) {
  uint64_t Opcode = T[Field::Op];
  unsigned Slot = T[Field::Slot];
  if (Opcode >= Rules.Opcodes.size()) {
    note(Anomaly::UnknownOpcode, T);
    return;
  }
  if (Opcode >= 10 && Opcode <= 14)
    Recent.use(Slot);
  bool IsOther = Rules.Opcodes[Opcode].Effect == OpcodeEffect::OtherSimd;
  push(IsOther ? RdnaScan::OtherSimdQueue : Slot,
       makeOp(T.Time, Opcode + rdna::TwoPassOp * T[Field::TwoPass]),
       T.offset());
}

void RdnaEngine::loseTokens(const Token &T) {
  addLoss(T);
  for (unsigned Slot = 0; Slot < Slots; ++Slot)
    if (Waves[Slot].isRunning())
      drain(Slot).markGap();
}

void RdnaEngine::handleTimestamp(const Token &T) {
  TimestampUse Use = useOfTimestamp(T);
  if (Use == TimestampUse::Advance && T[Field::Lost])
    loseTokens(T);
  if (Use != TimestampUse::Reference || !T[Field::Value])
    return;
  ClockPair Pair{T.Time, T[Field::Value] + ReferenceEpoch};
  ClockPair *Latest = Out.latestClockPair();
  // gfx11's 36 bits wrap every eleven minutes.
  uint64_t Period = (*T.Layout)[Field::Value].mask() + 1;
  if (Format == TraceFormat::Gfx11 && Latest &&
      Latest->Reference > Pair.Reference + Period / 8 * 7) {
    ReferenceEpoch += Period;
    Pair.Reference += Period;
  }
  if (Format >= TraceFormat::Gfx12 && Latest &&
      (Pair.Time <= Latest->Time || Pair.Reference <= Latest->Reference))
    *Latest = {(Latest->Time + Pair.Time) / 2,
               (Latest->Reference + Pair.Reference) / 2};
  else
    Out.add(Pair);
}

void RdnaEngine::handleMisc(const Token &T) {
  constexpr std::pair<Field, EventKind> Events[] = {
      {Field::Save, EventKind::SaveContext},
      {Field::TtBegin, EventKind::TraceStallBegin},
      {Field::TtEnd, EventKind::TraceStallEnd},
      {Field::DidtBegin, EventKind::ThrottleBegin},
      {Field::DidtEnd, EventKind::ThrottleEnd},
      {Field::Rinse, EventKind::Rinse},
      {Field::Spm, EventKind::SpmSample}};
  BitRange Delta = (*T.Layout)[Field::Delta];
  uint64_t Flags = T.Low >> (Delta.Shift + Delta.Width)
                                << (Delta.Shift + Delta.Width);
  // Nearly all of these tokens have no flag, or only this one.
  if (Flags == uint64_t(1) << (*T.Layout)[Field::Rinse].Shift)
    return addEvent(EventKind::Rinse, T);
  if (Flags == 0)
    return;
  if (T[Field::Lost])
    loseTokens(T);
  for (auto [Flag, Kind] : Events)
    if (T[Flag])
      addEvent(Kind, T);
  for (unsigned Slot = 0; T[Field::Save] && Slot < Slots; ++Slot)
    if (Waves[Slot].isRunning())
      drain(Slot).trap();
  if (T[Field::ClusterFirst] || T[Field::ClusterLast]) {
    Cluster = T[Field::Cluster];
    IsLastOfCluster = T[Field::ClusterLast];
  }
}

void RdnaEngine::handleRegister(const Token &T) {
  // The layout is the same in every format.
  constexpr const TokenLayout &Reg = *TokenSets[1].find(TokenKind::Reg);
  uint64_t Address = Reg[Field::Address].in(T.Low);
  bool IsCompute = Reg[Field::Compute].in(T.Low);
  if (IsCompute && Address <= Resources2)
    Registers.write(writeOf(T, T[Field::Me]));
  if (Address == user_data::PacketRegister &&
      (!IsCompute || Format == TraceFormat::Gfx10))
    ProfilerPackets.write(writeOf(T, T[Field::Me]));
}

void RdnaEngine::handleEvent(const Token &T) {
  constexpr std::pair<uint8_t, EventKind> Events[] = {
      {0x07, EventKind::PartialFlush}, {0x28, EventKind::BottomOfPipe},
      {0x04, EventKind::CacheFlush},   {0x06, EventKind::CacheFlush},
      {0x14, EventKind::CacheFlush},   {0x16, EventKind::CacheFlush},
      {0x36, EventKind::TraceFlush}};
  for (auto [Id, Kind] : Events)
    if (T[Field::Id] == Id) {
      Event Record = writeOf(T, T[Field::Me]).event(Kind);
      Record.IsPerPipe = true;
      Record.IsBottomOfPipe = T[Field::Bottom];
      Out.add(Record);
    }
}

void RdnaEngine::startWave(const Token &T) {
  Place WavePlace = placeOf(T);
  Launch Launcher{uint8_t(T[Field::Me]), uint8_t(T[Field::Pipe])};
  ExpectsNoExtension = T.Layout->has(Field::AllocForm) && !T[Field::AllocForm];
  if (ExpectsNoExtension) {
    Launcher.HasWorkgroup = true;
    Launcher.Workgroup = T[Field::Workgroup];
  }
  RdnaWave *Builder = isTraced(WavePlace) ? &drain(WavePlace.Slot) : nullptr;

  // `count` tells a launch from the other reasons to start a wave.
  uint64_t Count = T[Field::Count];
  if (Count == 66 || Count == 67 || Count == 70 || Count == 71) {
    if (Builder && Builder->isRunning())
      Builder->save(T.Time);
    SlotTracker.save(T, Launcher);
    addChange(WaveChange::Save, T);
  } else if (Count >= 68 && Count <= 75) {
    if (Builder)
      Builder->restore(T, WavePlace);
    SlotTracker.restore(T, Launcher);
    addChange(WaveChange::Restore, T);
  } else if (Count < 76 || Count > 89) {
    Launcher.Cluster = Cluster;
    if (std::exchange(IsLastOfCluster, false))
      Cluster = 0;
    Pc Entry = Registers.entry(Launcher);
    if (Builder)
      Builder->start(T, WavePlace, Entry, Launcher);
    SlotTracker.start(T, Entry, Launcher);
    addChange(WaveChange::Start, T, Entry);
  }
  if (Builder)
    resetQueue(WavePlace.Slot);
}

void RdnaEngine::endWave(const Token &T) {
  if (Place WavePlace = placeOf(T);
      isTraced(WavePlace) && Waves[WavePlace.Slot].isRunning()) {
    drain(WavePlace.Slot).end(T.Time);
    resetQueue(WavePlace.Slot);
  }
  SlotTracker.end(T);
  addChange(WaveChange::End, T);
}

void RdnaEngine::finish() {
  for (unsigned Slot = 0; Slot < Slots; ++Slot)
    drain(Slot).abandon();
  drainOtherSimd();
  SlotTracker.finish(Stream.Position / 8, Stream.Clock);
}

std::unique_ptr<Engine> sqtt::makeRdnaEngine(TraceFormat Format, Output &Out) {
  return std::make_unique<RdnaEngine>(Format, Out);
}

//===- TraceGenerator.cpp - Random programs, and their traces -------------===//

#include "TraceGenerator.h"
#include "Decoder/Tokens/TokenSet.h"
#include "sqtt/Encoder/TraceWriter.h"

using namespace sqtt;
using namespace sqtt::test;

constexpr uint64_t LoadAddress = 0x7F1200000000;
constexpr uint8_t TracedCu = 1;

namespace {

/// An opcode of an instruction token, on gfx9 and later.
struct Opcode {
  uint8_t OnGfx9, OnRdna;
};
constexpr Opcode Salu{1, 0}, Valu{5, 10}, Smem{0, 1}, Global{14, 35},
    Lds{6, 41}, Jump{12, 3}, Next{13, 4}, PcWrite{7, 5}, Message{15, 9},
    Trap{29, 6}, TrapReturn{7, 117};

struct RunningWave {
  uint8_t Simd = 0, Slot = 0;
  bool IsRunning = false;
  size_t Index = 0, ReturnTo = 0;
  unsigned LoopsLeft = 0, TurnsAsleep = 0;
};

/// What a wave does in its turn. Without an opcode it is an immediate.
struct IssuedInst {
  RunningWave *Issuer = nullptr;
  InstClass Class = InstClass::Unknown;
  std::optional<Opcode> Op;
};

class Generator {
public:
  Generator(TraceFormat Format, bool IsDisturbed, bool HasLongWaves,
            uint64_t Seed)
      : Format(Format), IsGfx9(Format == TraceFormat::Gfx9),
        IsDisturbed(IsDisturbed), HasLongWaves(HasLongWaves), Rng(Seed),
        Writer(Format) {}

  GeneratedTrace run();

private:
  using Fields = std::initializer_list<std::pair<Field, uint64_t>>;

  void put(std::string_view Name, Fields Values = {});
  void putFor(const RunningWave &W, std::string_view Name, Fields Values = {},
              uint8_t Cu = TracedCu);
  void writeProgram();
  void begin();
  void dispatch();
  void resetTime();
  void start(RunningWave &W);
  IssuedInst advance(RunningWave &W);
  void turn(bool MayStart);
  void issueOnGfx9(uint8_t Simd, const std::vector<IssuedInst> &Issues);
  void issueOnRdna(const std::vector<IssuedInst> &Issues);
  void flushTypes();
  void complete(const IssuedInst &Issued);
  void issueAlone(RunningWave &W, Opcode Op);
  void newPc(const RunningWave &W);
  void background();
  void clockPair();
  void disturb();
  void switchContext();

  const TraceFormat Format;
  const bool IsGfx9, IsDisturbed, HasLongWaves;
  Random Rng;
  TraceWriter Writer;
  GeneratedTrace Result;
  std::vector<RunningWave> Waves;
  /// gfx9: the issues whose instruction tokens are still to come.
  std::vector<IssuedInst> Unclassified;
  /// gfx9: the hardware's counter.
  uint64_t Counter = 1 << 20;
  uint64_t Reference = 1000;
  const RunningWave *LatestVector = nullptr;
};

} // namespace

void Generator::put(std::string_view Name, Fields Values) {
  Writer.write(Name, Values);
  for (auto [FieldId, Value] : Values)
    Counter += FieldId == Field::Delta ? 4 * Value : 0;
}

void Generator::putFor(const RunningWave &W, std::string_view Name,
                       Fields Values, uint8_t Cu) {
  std::optional<Token> T = Writer.make(Name);
  if (!T)
    return;
  T->set(Field::Delta, Rng.below(IsGfx9 ? 2 : 4));
  T->set(IsGfx9 ? Field::Cu : Field::Wgp, Cu);
  T->set(Field::Simd, W.Simd);
  T->set(Field::Slot, W.Slot);
  for (auto [FieldId, Value] : Values)
    T->set(FieldId, Value);
  Counter += 4 * (*T)[Field::Delta];
  Writer.write(*T);
}

void Generator::writeProgram() {
  std::vector<InstClass> Plain = {
      InstClass::Scalar, InstClass::Scalar, InstClass::ScalarMemory,
      InstClass::Vector, InstClass::Vector, InstClass::Vector,
      InstClass::Flat,   InstClass::Lds,    InstClass::Wait,
      InstClass::Silent, InstClass::Message};
  Plain.push_back(Format >= TraceFormat::Gfx12 ? InstClass::VectorMove64
                                               : InstClass::ScaledMatrix);
  std::vector<CodeInfo> &Code = Result.Code.Code;
  auto Add = [&](InstClass Class, int32_t Words = 0) {
    Code.push_back({Class, 4, PcArithmetic::None, 0, 4 * Words});
  };
  auto AddPlain = [&](int32_t Count) {
    while (Count--)
      Add(Plain[Rng.below(Plain.size())]);
  };
  AddPlain(30);
  Add(InstClass::Message);
  Add(InstClass::ConditionalBranch, 5);
  AddPlain(5);
  Add(Format >= TraceFormat::Gfx12 ? InstClass::BarrierWait
                                   : InstClass::Barrier);
  Add(InstClass::Scalar);
  // A call empties the wave's queue, so it is rare, and queues also fill.
  Add(InstClass::ConditionalBranch, 1);
  Add(InstClass::IndirectCall);
  Add(InstClass::ConditionalBranch, -static_cast<int32_t>(Code.size() + 1));
  Add(InstClass::End);
  Result.Code.Function = Code.size();
  AddPlain(6);
  Add(InstClass::IndirectJump);
}

void Generator::resetTime() {
  constexpr uint64_t TimeReset = 1;
  put("misc", {{Field::Kind, TimeReset}});
  Counter += 8;
  put("timestamp", {{Field::Value, Counter + Rng.below(4)}});
}

void Generator::begin() {
  bool HasWideMasks = Format == TraceFormat::Gfx10 && Rng.oneIn(2);
  // gfx9 bytes that come straight from the hardware have no header.
  if (!IsGfx9 || !Rng.oneIn(4))
    put("header", {{Field::Cu, TracedCu},
                   {Field::Wgp, TracedCu},
                   {Field::Slots20, HasWideMasks},
                   {Field::Dp, Rng.below(4)},
                   {Field::NoBarrierWait, 1}});
  if (IsGfx9)
    resetTime();
  constexpr uint32_t Enable = 0x434F5200, Frequency = 100000 << 12 | 0x006,
                     CounterInterval = 512 << 12 | 0x106;
  for (uint32_t Word : {Enable, Frequency, CounterInterval})
    Writer.userData(Word);
  Writer.load({Program::ObjectId, LoadAddress, 0x1000}, true);
  dispatch();

  uint8_t LastSlot = IsGfx9 ? 9 : HasWideMasks ? 19 : 15;
  uint8_t Simds = IsGfx9 ? 4 : 1;
  for (uint8_t Simd = 0; Simd < Simds; ++Simd)
    for (uint8_t Slot : {uint8_t(0), uint8_t(1), uint8_t(5), LastSlot})
      if (Simd == 0 || Rng.oneIn(3))
        Waves.push_back({Simd, Slot});
}

void Generator::dispatch() {
  Writer.setKernel(LoadAddress + Program::Entry);
  if (IsGfx9)
    put("reg_cs", {{Field::Me, 1}, {Field::Data, 1}});
  else
    put("reg_init", {{Field::Type, 2}, {Field::Data, 1}});
}

void Generator::start(RunningWave &W) {
  W = {W.Simd, W.Slot,
       true,   0,
       0,      static_cast<unsigned>(Rng.below(HasLongWaves ? 100 : 16))};
  bool IsExtended = !IsGfx9 && Rng.oneIn(2);
  putFor(W, IsExtended ? "wave_start_ext" : "wave_start",
         {{Field::Count, 32}, {Field::Workgroup, Rng.below(8)}});
  // A token whose first bit is set would be taken for more of the start.
  if (IsExtended)
    put("time", {{Field::Delta, 1}});
}

IssuedInst Generator::advance(RunningWave &W) {
  const std::vector<CodeInfo> &Code = Result.Code.Code;
  while (Code[W.Index].Class == InstClass::Silent ||
         Code[W.Index].Class == InstClass::BarrierWait)
    ++W.Index;
  const CodeInfo &Info = Code[W.Index++];
  auto Issue = [&](Opcode Op) { return IssuedInst{&W, Info.Class, Op}; };
  switch (Info.Class) {
  case InstClass::Scalar:
    return Issue(Salu);
  case InstClass::ScalarMemory:
    return Issue(Smem);
  case InstClass::Vector:
  case InstClass::VectorMove64:
  case InstClass::ScaledMatrix:
    return Issue(Valu);
  case InstClass::Flat:
    return Issue(Global);
  case InstClass::Lds:
    return Issue(Lds);
  case InstClass::Message:
  case InstClass::End:
    return Issue(Message);
  case InstClass::ConditionalBranch: {
    bool SkipsCall = Code[W.Index].Class == InstClass::IndirectCall;
    bool IsTaken =
        Info.Operand < 0 ? W.LoopsLeft-- > 0 : !Rng.oneIn(SkipsCall ? 12 : 2);
    W.Index += IsTaken ? Info.Operand / 4 : 0;
    return Issue(IsTaken ? Jump : Next);
  }
  case InstClass::IndirectCall:
    W.ReturnTo = std::exchange(W.Index, Result.Code.Function);
    return Issue(PcWrite);
  case InstClass::IndirectJump:
    W.Index = W.ReturnTo;
    return Issue(PcWrite);
  default: {
    constexpr Opcode Barrier{0, 19};
    if (Info.Class == InstClass::Barrier && !IsGfx9)
      return Issue(Barrier);
    return {&W, Info.Class, std::nullopt};
  }
  }
}

void Generator::flushTypes() {
  // Now and then the tokens come before their turn.
  if (!Unclassified.empty() && !(IsDisturbed && Rng.oneIn(50)))
    put("misc", {{Field::Delta, 2}});
  for (const IssuedInst &Issued : std::exchange(Unclassified, {}))
    putFor(*Issued.Issuer, "inst",
           {{Field::Delta, Rng.oneIn(16)},
            {Field::Op, Issued.Op.value_or(Salu).OnGfx9}});
}

void Generator::issueOnGfx9(uint8_t Simd,
                            const std::vector<IssuedInst> &Issues) {
  constexpr uint64_t Stall = 1, Inst = 2, Immed = 3;
  Token T = Writer.make("issue").value_or(Token());
  T.set(Field::Delta, 1);
  T.set(Field::Simd, Simd);
  for (const RunningWave &W : Waves)
    if (W.IsRunning && W.Simd == Simd && Rng.oneIn(6))
      T.set(issueField(W.Slot), Stall);
  for (const IssuedInst &Issued : Issues) {
    T.set(issueField(Issued.Issuer->Slot), Issued.Op ? Inst : Immed);
    if (Issued.Op)
      Unclassified.push_back(Issued);
  }
  Writer.write(T);
  Counter += 4;
  if (Unclassified.size() > 2 || !Rng.oneIn(4))
    flushTypes();
}

void Generator::issueOnRdna(const std::vector<IssuedInst> &Issues) {
  uint64_t Ready = 0, Immediates = 0;
  for (const RunningWave &W : Waves)
    Ready |= uint64_t(W.IsRunning && Rng.oneIn(10)) << W.Slot;
  if (Ready)
    put("wave_ready", {{Field::Delta, Rng.below(3)}, {Field::Mask, Ready}});
  for (const auto &[Issuer, Class, Op] : Issues) {
    bool IsVector = Op && Op->OnRdna == Valu.OnRdna;
    if (Class == InstClass::End)
      continue;
    if (!Op && Rng.oneIn(2)) {
      Immediates |= uint64_t(1) << Issuer->Slot;
    } else if (!Op) {
      putFor(*Issuer, "immed");
    } else if (IsVector &&
               (Format != TraceFormat::Gfx1250
                    ? !Rng.oneIn(4)
                    : std::exchange(LatestVector, Issuer) == Issuer)) {
      putFor(*Issuer, "valu",
             {{Field::TwoPass, Rng.oneIn(8)}, {Field::Code, Rng.below(4)}});
    } else {
      putFor(*Issuer, "inst",
             {{Field::TwoPass, Rng.oneIn(8)}, {Field::Op, Op->OnRdna}});
    }
    if (Rng.oneIn(3))
      put(Rng.oneIn(2) ? "alu_exec" : "mem_exec",
          {{Field::Delta, Rng.below(4)}, {Field::Valu, 1}});
  }
  if (Immediates)
    put("immed_mask", {{Field::Delta, 1}, {Field::Mask, Immediates}});
}

void Generator::newPc(const RunningWave &W) {
  flushTypes();
  putFor(W, IsGfx9 ? "inst_pc" : "new_pc",
         {{Field::Pc, (LoadAddress + Program::Entry) / 4 + W.Index}});
}

/// The tokens that follow an instruction's own.
void Generator::complete(const IssuedInst &Issued) {
  RunningWave &W = *Issued.Issuer;
  if (Issued.Class == InstClass::Message) {
    putFor(W, IsGfx9 || Rng.oneIn(2) ? "shader_data" : "shader_data_imm",
           {{Field::Data, Rng.bits()}});
  } else if (Issued.Class == InstClass::IndirectCall ||
             Issued.Class == InstClass::IndirectJump) {
    if (!(IsDisturbed && Rng.oneIn(8)))
      newPc(W);
  } else if (Issued.Class == InstClass::End) {
    flushTypes();
    if (!(IsDisturbed && Rng.oneIn(8)))
      putFor(W, "wave_end");
    W.IsRunning = false;
    ++Result.Waves;
  }
}

void Generator::turn(bool MayStart) {
  uint8_t Simd = Waves[Rng.below(Waves.size())].Simd;
  std::vector<IssuedInst> Issues;
  for (RunningWave &W : Waves) {
    if (W.Simd != Simd)
      continue;
    if (HasLongWaves && Rng.oneIn(2000))
      W.TurnsAsleep = Rng.below(1500);
    if (W.TurnsAsleep)
      --W.TurnsAsleep;
    else if (W.IsRunning && Rng.oneIn(2))
      Issues.push_back(advance(W));
    else if (!W.IsRunning && MayStart && Rng.oneIn(8))
      start(W);
  }
  if (IsGfx9)
    issueOnGfx9(Simd, Issues);
  else
    issueOnRdna(Issues);
  for (const IssuedInst &Issued : Issues)
    complete(Issued);
}

void Generator::clockPair() {
  constexpr uint64_t ClockRegister = 0xC343, ClockReading = 5;
  Reference += 1 + Rng.below(1000);
  if (!IsGfx9)
    return put(
        "timestamp",
        {{Field::Type, 2}, {Field::Realtime, 1}, {Field::Value, Reference}});
  for (uint64_t Word : {ClockReading, Reference, uint64_t(0), Reference})
    put("reg", {{Field::Write, 1},
                {Field::Address, ClockRegister},
                {Field::Data, Word}});
}

/// Tokens that leave the traced waves alone.
void Generator::background() {
  constexpr uint64_t OtherSimdLds = 80, PartialFlush = 7, EventReport = 0x7F;
  RunningWave Other{uint8_t(Rng.below(4)), uint8_t(Rng.below(10))};
  switch (Rng.below(8)) {
  case 0:
    putFor(Other, "wave_start", {{Field::Count, 64}}, TracedCu + 1);
    putFor(Other, "wave_end", {}, TracedCu + 1);
    return;
  case 1:
    return IsGfx9 ? resetTime() : Writer.wait(Rng.below(100000));
  case 2:
    return put(IsGfx9 ? "misc" : "time", {{Field::Delta, Rng.below(16)}});
  case 3:
    return clockPair();
  case 4:
    return dispatch();
  case 5:
    if (IsGfx9)
      return put("reg_cs",
                 {{Field::Address, EventReport}, {Field::Data, PartialFlush}});
    return put("event", {{Field::Id, PartialFlush}});
  case 6:
    Writer.load({9, LoadAddress + 0x10000, 0x1000}, false);
    Writer.unload(9);
    return Writer.writeBits(0, 64);
  default:
    if (IsGfx9)
      return putFor(Other, "perf", {{Field::Counter0, Rng.bits()}});
    for (int I = 0; I < 40 && Format >= TraceFormat::Gfx11; ++I)
      putFor(Other, "inst", {{Field::Op, OtherSimdLds}});
  }
}

void Generator::issueAlone(RunningWave &W, Opcode Op) {
  if (!IsGfx9)
    return issueOnRdna({{&W, InstClass::Unknown, Op}});
  issueOnGfx9(W.Simd, {{&W, InstClass::Unknown, Op}});
  flushTypes();
}

void Generator::switchContext() {
  constexpr uint64_t SaveContext = 6, Save = 66, Restore = 68;
  flushTypes();
  put("misc", {{Field::Kind, SaveContext}, {Field::Save, 1}});
  for (uint64_t Reason : {Save, Restore})
    for (const RunningWave &W : Waves)
      if (W.IsRunning)
        putFor(W, "wave_start", {{Field::Count, Reason}});
  for (RunningWave &W : Waves)
    if (W.IsRunning) {
      issueAlone(W, TrapReturn);
      newPc(W);
    }
}

void Generator::disturb() {
  constexpr uint64_t PacketLost = 2;
  RunningWave &W = Waves[Rng.below(Waves.size())];
  switch (Rng.below(8)) {
  case 0:
    return switchContext();
  case 1:
    for (Opcode Op : {Trap, Salu, TrapReturn})
      issueAlone(W, Op);
    return newPc(W);
  case 2:
    Unclassified.clear();
    W.Index = Rng.below(20);
    if (Format <= TraceFormat::Gfx10)
      return put("misc", {{Field::Kind, PacketLost}, {Field::Lost, 1}});
    return put("timestamp", {{Field::Lost, 1}, {Field::Value, 100}});
  case 3:
    // An instruction of a slot with no wave.
    return putFor({0, 3}, "inst", {{Field::Op, 1}});
  default:
    // Any opcode at all: replays, exports, and those that mean nothing.
    return issueAlone(W, {uint8_t(Rng.below(32)), uint8_t(Rng.below(190))});
  }
}

GeneratedTrace Generator::run() {
  const size_t Length = (HasLongWaves ? 16 : 6) * IdentityBytes;
  writeProgram();
  begin();
  auto IsRunning = [](const RunningWave &W) { return W.IsRunning; };
  while (Writer.bytes().size() < Length) {
    turn(true);
    if (Rng.oneIn(25))
      background();
    if (IsDisturbed && Rng.oneIn(HasLongWaves ? 400 : 100))
      disturb();
  }
  while (!IsDisturbed && std::any_of(Waves.begin(), Waves.end(), IsRunning))
    turn(false);
  Writer.pad();
  Result.Data = Writer.bytes();
  return std::move(Result);
}

// The first bytes are spared, so that it is still taken for a trace.
static void damage(std::vector<uint8_t> &Data, Random &Rng) {
  constexpr size_t Spared = 1024, Longest = 300;
  auto Somewhere = [&] {
    return Data.begin() + Spared + Rng.below(Data.size() - Spared - Longest);
  };
  for (uint64_t Remaining = 1 + Rng.below(30); Remaining; --Remaining) {
    auto Position = Somewhere(), End = Position + Rng.below(Longest);
    switch (Rng.below(6)) {
    case 0:
      Data.erase(Position, End);
      break;
    case 1: {
      std::vector<uint8_t> Copy(Position, End);
      Data.insert(Somewhere(), Copy.begin(), Copy.end());
      break;
    }
    case 2:
      std::generate(Position, End, [&] { return Rng.bits(); });
      break;
    default:
      *Position ^= 1 << Rng.below(8);
    }
  }
  Data.resize(Data.size() - Rng.below(Longest));
}

DecoderOptions GeneratedTrace::options(TimingRules Rules) {
  DecoderOptions Options;
  Options.Rules = Rules;
  Options.Code = &Code;
  Options.TracedCu = TracedCu;
  return Options;
}

GeneratedTrace test::generateTrace(TraceFormat Format, Condition Kind,
                                   uint64_t Seed, bool HasLongWaves) {
  GeneratedTrace Trace =
      Generator(Format, Kind != Condition::Clean, HasLongWaves, Seed).run();
  if (Random Rng(Seed); Kind == Condition::Damaged)
    damage(Trace.Data, Rng);
  return Trace;
}

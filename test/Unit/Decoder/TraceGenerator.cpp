//===- TraceGenerator.cpp - Random programs, and their traces -------------===//

#include "TraceGenerator.h"
#include "sqtt/Encoder/TraceWriter.h"

using namespace sqtt;
using namespace sqtt::test;

constexpr uint64_t LoadAddress = 0x7F1200000000;
constexpr uint8_t TracedCu = 1;

namespace {

/// An opcode of an instruction token, on gfx9 and later.
struct Opcode {
  uint8_t OnGfx9, Later;
};
constexpr Opcode Salu{1, 0}, Valu{5, 10}, Smem{0, 1}, Global{14, 35},
    Lds{6, 41}, Jump{12, 3}, Next{13, 4}, PcWrite{7, 5}, Message{15, 9},
    Trap{29, 6}, TrapReturn{7, 117};

struct RunningWave {
  uint8_t Simd = 0, Slot = 0;
  bool IsRunning = false;
  size_t Index = 0, ReturnTo = 0;
  unsigned LoopsLeft = 0;
};

/// What a wave does in its turn. Without an opcode it is an immediate.
struct Step {
  RunningWave *Who = nullptr;
  InstClass Class = InstClass::Unknown;
  std::optional<Opcode> Op;
};

class Generator {
public:
  Generator(TraceFormat Format, bool IsRough, uint64_t Seed)
      : Format(Format), IsGfx9(Format == TraceFormat::Gfx9), IsRough(IsRough),
        Dice(Seed), Writer(Format) {}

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
  Step advance(RunningWave &W);
  void turn(bool MayStart);
  void issueOnGfx9(uint8_t Simd, const std::vector<Step> &Steps);
  void issueLater(const std::vector<Step> &Steps);
  void flushTypes();
  void complete(const Step &Done);
  void issueAlone(RunningWave &W, Opcode Op);
  void newPc(const RunningWave &W);
  void background();
  void clockPair();
  void disturb();
  void switchContext();

  const TraceFormat Format;
  const bool IsGfx9, IsRough;
  Random Dice;
  TraceWriter Writer;
  GeneratedTrace Result;
  std::vector<RunningWave> Waves;
  /// gfx9: the issues whose instruction tokens are still to come.
  std::vector<Step> Untyped;
  /// gfx9: the hardware's counter.
  uint64_t Counter = 1 << 20;
  uint64_t Reference = 1000;
  const RunningWave *LatestVector = nullptr;
};

} // namespace

static Field slotField(unsigned Slot) {
  return static_cast<Field>(static_cast<unsigned>(Field::Slot0) + Slot);
}

void Generator::put(std::string_view Name, Fields Values) {
  Writer.write(Name, Values);
  for (auto [Which, Value] : Values)
    Counter += Which == Field::Delta ? 4 * Value : 0;
}

void Generator::putFor(const RunningWave &W, std::string_view Name,
                       Fields Values, uint8_t Cu) {
  std::optional<Token> T = Writer.make(Name);
  if (!T)
    return;
  T->set(Field::Delta, Dice.below(IsGfx9 ? 2 : 4));
  T->set(IsGfx9 ? Field::Cu : Field::Wgp, Cu);
  T->set(Field::Simd, W.Simd);
  T->set(Field::Slot, W.Slot);
  for (auto [Which, Value] : Values)
    T->set(Which, Value);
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
      Add(Plain[Dice.below(Plain.size())]);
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
  put("timestamp", {{Field::Value, Counter + Dice.below(4)}});
}

void Generator::begin() {
  bool HasWideMasks = Format == TraceFormat::Gfx10 && Dice.oneIn(2);
  // gfx9 bytes that come straight from the hardware have no header.
  if (!IsGfx9 || !Dice.oneIn(4))
    put("header", {{Field::Cu, TracedCu},
                   {Field::Wgp, TracedCu},
                   {Field::Slots20, HasWideMasks},
                   {Field::Dp, Dice.below(4)},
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
      if (Simd == 0 || Dice.oneIn(3))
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
  W = {W.Simd, W.Slot, true, 0, 0, static_cast<unsigned>(Dice.below(16))};
  bool IsExtended = !IsGfx9 && Dice.oneIn(2);
  putFor(W, IsExtended ? "wave_start_ext" : "wave_start",
         {{Field::Count, 32}, {Field::Workgroup, Dice.below(8)}});
  // A token whose first bit is set would be taken for more of the start.
  if (IsExtended)
    put("time", {{Field::Delta, 1}});
}

Step Generator::advance(RunningWave &W) {
  const std::vector<CodeInfo> &Code = Result.Code.Code;
  while (Code[W.Index].Class == InstClass::Silent ||
         Code[W.Index].Class == InstClass::BarrierWait)
    ++W.Index;
  const CodeInfo &Info = Code[W.Index++];
  auto Issue = [&](Opcode Op) { return Step{&W, Info.Class, Op}; };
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
        Info.Operand < 0 ? W.LoopsLeft-- > 0 : !Dice.oneIn(SkipsCall ? 12 : 2);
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
  if (!Untyped.empty() && !(IsRough && Dice.oneIn(50)))
    put("misc", {{Field::Delta, 2}});
  for (const Step &Issued : std::exchange(Untyped, {}))
    putFor(*Issued.Who, "inst",
           {{Field::Delta, Dice.oneIn(16)},
            {Field::Op, Issued.Op.value_or(Salu).OnGfx9}});
}

void Generator::issueOnGfx9(uint8_t Simd, const std::vector<Step> &Steps) {
  constexpr uint64_t Stall = 1, Inst = 2, Immed = 3;
  Token T = Writer.make("issue").value_or(Token());
  T.set(Field::Delta, 1);
  T.set(Field::Simd, Simd);
  for (const RunningWave &W : Waves)
    if (W.IsRunning && W.Simd == Simd && Dice.oneIn(6))
      T.set(slotField(W.Slot), Stall);
  for (const Step &Own : Steps) {
    T.set(slotField(Own.Who->Slot), Own.Op ? Inst : Immed);
    if (Own.Op)
      Untyped.push_back(Own);
  }
  Writer.write(T);
  Counter += 4;
  if (Untyped.size() > 2 || !Dice.oneIn(4))
    flushTypes();
}

void Generator::issueLater(const std::vector<Step> &Steps) {
  uint64_t Ready = 0, Immediates = 0;
  for (const RunningWave &W : Waves)
    Ready |= uint64_t(W.IsRunning && Dice.oneIn(10)) << W.Slot;
  if (Ready)
    put("wave_ready", {{Field::Delta, Dice.below(3)}, {Field::Mask, Ready}});
  for (const auto &[Who, Class, Op] : Steps) {
    bool IsVector = Op && Op->Later == Valu.Later;
    if (Class == InstClass::End)
      continue;
    if (!Op && Dice.oneIn(2)) {
      Immediates |= uint64_t(1) << Who->Slot;
    } else if (!Op) {
      putFor(*Who, "immed");
    } else if (IsVector && (Format != TraceFormat::Gfx1250
                                ? !Dice.oneIn(4)
                                : std::exchange(LatestVector, Who) == Who)) {
      putFor(*Who, "valu",
             {{Field::TwoPass, Dice.oneIn(8)}, {Field::Code, Dice.below(4)}});
    } else {
      putFor(*Who, "inst",
             {{Field::TwoPass, Dice.oneIn(8)}, {Field::Op, Op->Later}});
    }
    if (Dice.oneIn(3))
      put(Dice.oneIn(2) ? "alu_exec" : "mem_exec",
          {{Field::Delta, Dice.below(4)}, {Field::Valu, 1}});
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
void Generator::complete(const Step &Done) {
  RunningWave &W = *Done.Who;
  if (Done.Class == InstClass::Message) {
    putFor(W, IsGfx9 || Dice.oneIn(2) ? "shader_data" : "shader_data_imm",
           {{Field::Data, Dice.bits()}});
  } else if (Done.Class == InstClass::IndirectCall ||
             Done.Class == InstClass::IndirectJump) {
    if (!(IsRough && Dice.oneIn(8)))
      newPc(W);
  } else if (Done.Class == InstClass::End) {
    flushTypes();
    if (!(IsRough && Dice.oneIn(8)))
      putFor(W, "wave_end");
    W.IsRunning = false;
    ++Result.Waves;
  }
}

void Generator::turn(bool MayStart) {
  uint8_t Simd = Waves[Dice.below(Waves.size())].Simd;
  std::vector<Step> Steps;
  for (RunningWave &W : Waves) {
    if (W.Simd != Simd)
      continue;
    if (W.IsRunning && Dice.oneIn(2))
      Steps.push_back(advance(W));
    else if (!W.IsRunning && MayStart && Dice.oneIn(8))
      start(W);
  }
  if (IsGfx9)
    issueOnGfx9(Simd, Steps);
  else
    issueLater(Steps);
  for (const Step &Done : Steps)
    complete(Done);
}

void Generator::clockPair() {
  constexpr uint64_t ClockRegister = 0xC343, ClockReading = 5;
  Reference += 1 + Dice.below(1000);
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
  constexpr uint64_t OtherSimdLds = 80, PartialFlush = 7, Nowhere = 0x7F;
  RunningWave Other{uint8_t(Dice.below(4)), uint8_t(Dice.below(10))};
  switch (Dice.below(8)) {
  case 0:
    putFor(Other, "wave_start", {{Field::Count, 64}}, TracedCu + 1);
    putFor(Other, "wave_end", {}, TracedCu + 1);
    return;
  case 1:
    return IsGfx9 ? resetTime() : Writer.wait(Dice.below(100000));
  case 2:
    return put(IsGfx9 ? "misc" : "time", {{Field::Delta, Dice.below(16)}});
  case 3:
    return clockPair();
  case 4:
    return dispatch();
  case 5:
    if (IsGfx9)
      return put("reg_cs",
                 {{Field::Address, Nowhere}, {Field::Data, PartialFlush}});
    return put("event", {{Field::Id, PartialFlush}});
  case 6:
    Writer.load({9, LoadAddress + 0x10000, 0x1000}, false);
    Writer.unload(9);
    return Writer.writeBits(0, 64);
  default:
    if (IsGfx9)
      return putFor(Other, "perf", {{Field::Counter0, Dice.bits()}});
    for (int I = 0; I < 40 && Format >= TraceFormat::Gfx11; ++I)
      putFor(Other, "inst", {{Field::Op, OtherSimdLds}});
  }
}

void Generator::issueAlone(RunningWave &W, Opcode Op) {
  if (!IsGfx9)
    return issueLater({{&W, InstClass::Unknown, Op}});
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
  RunningWave &W = Waves[Dice.below(Waves.size())];
  switch (Dice.below(8)) {
  case 0:
    return switchContext();
  case 1:
    for (Opcode Op : {Trap, Salu, TrapReturn})
      issueAlone(W, Op);
    return newPc(W);
  case 2:
    Untyped.clear();
    W.Index = Dice.below(20);
    if (Format <= TraceFormat::Gfx10)
      return put("misc", {{Field::Kind, PacketLost}, {Field::Lost, 1}});
    return put("timestamp", {{Field::Lost, 1}, {Field::Value, 100}});
  case 3:
    // An instruction of a slot with no wave.
    return putFor({0, 3}, "inst", {{Field::Op, 1}});
  default:
    // Any opcode at all: replays, exports, and those that mean nothing.
    return issueAlone(W, {uint8_t(Dice.below(32)), uint8_t(Dice.below(190))});
  }
}

GeneratedTrace Generator::run() {
  constexpr size_t Length = 6 * IdentityBytes;
  writeProgram();
  begin();
  auto IsRunning = [](const RunningWave &W) { return W.IsRunning; };
  while (Writer.bytes().size() < Length) {
    turn(true);
    if (Dice.oneIn(25))
      background();
    if (IsRough && Dice.oneIn(100))
      disturb();
  }
  while (!IsRough && std::any_of(Waves.begin(), Waves.end(), IsRunning))
    turn(false);
  Writer.pad();
  Result.Data = Writer.bytes();
  return std::move(Result);
}

// The first bytes are spared, so that it is still taken for a trace.
static void damage(std::vector<uint8_t> &Data, Random &Dice) {
  constexpr size_t Spared = 1024, Longest = 300;
  auto Somewhere = [&] {
    return Data.begin() + Spared + Dice.below(Data.size() - Spared - Longest);
  };
  for (uint64_t Left = 1 + Dice.below(30); Left; --Left) {
    auto At = Somewhere(), End = At + Dice.below(Longest);
    switch (Dice.below(6)) {
    case 0:
      Data.erase(At, End);
      break;
    case 1: {
      std::vector<uint8_t> Piece(At, End);
      Data.insert(Somewhere(), Piece.begin(), Piece.end());
      break;
    }
    case 2:
      std::generate(At, End, [&] { return Dice.bits(); });
      break;
    default:
      *At ^= 1 << Dice.below(8);
    }
  }
  Data.resize(Data.size() - Dice.below(Longest));
}

DecoderOptions GeneratedTrace::options(TimingRules Rules) {
  DecoderOptions Options;
  Options.Rules = Rules;
  Options.Code = &Code;
  Options.TracedCu = TracedCu;
  return Options;
}

GeneratedTrace test::generateTrace(TraceFormat Format, Weather Kind,
                                   uint64_t Seed) {
  GeneratedTrace Trace = Generator(Format, Kind != Weather::Calm, Seed).run();
  if (Random Dice(Seed); Kind == Weather::Damaged)
    damage(Trace.Data, Dice);
  return Trace;
}

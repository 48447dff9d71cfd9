//===- Recorder.cpp - The thread trace of a run ---------------------------===//

#include "Emulator/Machine/Recorder.h"
#include "Decoder/Gfx9/Gfx9Phase.h"
#include "Decoder/Tokens/Opcodes.h"
#include "Decoder/UserData.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

Recorder::Recorder(const KernelLaunch &Launch, unsigned TracedCu)
    : Writer(Launch.Kernel.Chip->traceFormat()), TracedCu(TracedCu) {
  if (isGfx9()) {
    // gfx90a shares its family with other processors, so its row has none.
    constexpr unsigned Mi200Family = 4;
    unsigned Family = Launch.Kernel.Chip->TraceFamily;
    Writer.write("header", {{Field::Cu, TracedCu},
                            {Field::Simds, 0xF},
                            {Field::Family, Family ? Family : Mi200Family}});
    Writer.write("misc", {{Field::Kind, uint64_t(MiscKind::TimeReset)}});
    Writer.write("timestamp", {{Field::Value, 4096}});
  } else {
    Writer.write("header", {{Field::Wgp, TracedCu}});
  }
  Writer.userData(user_data::EnableWord);
  Writer.load({user_data::EmulatorObject, 4096, 0}, /*BeforeTrace=*/true);
  Writer.load(
      {ObjectId, Launch.CodeBase, alignTo(Launch.Kernel.Image.size(), 4096)},
      /*BeforeTrace=*/true);
  writeDispatch(Launch);
}

void Recorder::writeDispatch(const KernelLaunch &Launch) {
  auto Set = [&](unsigned Register, uint64_t Value) {
    Writer.write(isGfx9() ? "reg_cs" : "reg", {{Field::Me, isGfx9()},
                                               {Field::Compute, 1},
                                               {Field::Address, Register},
                                               {Field::Data, Value}});
  };
  constexpr unsigned LdsShift = 15, Wave32 = 1 << 15;
  Writer.setKernel(Launch.entry());
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Set(NumThreadX + Axis, Launch.Options.GroupSize[Axis]);
  Set(Resources1, Launch.Kernel.Descriptor.compute_pgm_rsrc1);
  Set(Resources2,
      Launch.Kernel.Descriptor.compute_pgm_rsrc2 |
          divideCeil(Launch.ldsBytes(), Launch.Kernel.Chip->Unit.LdsEncoding)
              << LdsShift);
  if (isGfx9())
    Set(DispatchInitiator, 1);
  else
    Writer.write(
        "reg_init",
        {{Field::Type, 2},
         {Field::Data, Launch.Kernel.waveSize() == 32 ? Wave32 | 1 : 1}});
}

/// Writes the waiting tokens whose time is at most \p Time.
void Recorder::flush(int64_t Time) {
  for (auto Next = Waiting.begin();
       Next != Waiting.end() && Next->first <= Time;
       Next = Waiting.erase(Next)) {
    auto &[TokenTime, T] = *Next;
    uint64_t Unit = isGfx9() ? 4 : 1,
             Gap = TokenTime - std::exchange(Clock, TokenTime);
    uint64_t Delta = std::min(Gap / Unit, (*T.Layout)[Field::Delta].mask());
    Writer.wait(Gap - Delta * Unit);
    T.set(Field::Delta, Delta);
    Writer.write(T);
  }
}

void Recorder::add(const Wave &W, int64_t Delay, StringRef Name, Fields Extra) {
  flush(W.Time);
  Token T = Writer.make(Name).value_or(Token());
  for (auto [Key, Value] : Fields{{Field::Cu, W.Position.Cu},
                                  {Field::Wgp, W.Position.Cu},
                                  {Field::Simd, W.Position.Simd},
                                  {Field::Slot, W.Position.Slot}})
    T.set(Key, Value);
  for (auto [Key, Value] : Extra)
    T.set(Key, Value);
  Waiting.emplace(W.Time + Delay, T);
}

void Recorder::addInstruction(const Wave &W, StringRef Name) {
  const OpcodeTable &Table = opcodesOf(Writer.format());
  const auto *Row = find_if(Table, [&](const OpcodeInfo &Opcode) {
    return StringRef(Opcode.Name) == Name;
  });
  if (isGfx9())
    add(W, 0, "issue",
        {{issueField(W.Position.Slot), uint64_t(IssueCode::Inst)}});
  add(W, isGfx9() ? tokenDelay(W.Position.Simd, Row->Cycles) : 0, "inst",
      {{Field::Op, Row - Table.begin()}});
}

void Recorder::addImmediate(const Wave &W) {
  if (isGfx9())
    add(W, 0, "issue",
        {{issueField(W.Position.Slot), uint64_t(IssueCode::Immed)}});
  else
    add(W, 0, "immed", {});
}

/// The name of the token's opcode; "" if the instruction has no such token.
static StringRef opcodeOf(const BoundInstruction &Inst, bool Jumps,
                          bool IsGfx9) {
  bool IsLong = Inst.Info.Size > 4, Writes = Inst.Parsed.writesMemory();
  switch (Inst.Info.Class) {
  case InstClass::Scalar:
  case InstClass::ScalarControl:
    return !IsGfx9 ? "salu" : IsLong ? "salu_64" : "salu_32";
  case InstClass::ScalarMemory:
    return "smem_rd";
  case InstClass::VectorMemory:
    return IsGfx9   ? (Writes ? "vmem_wr" : "vmem_rd")
           : Writes ? "buffer_wr"
                    : "buffer_rd";
  case InstClass::Flat:
    return IsGfx9 ? (Writes ? "flat_wr" : "flat_rd")
           : Inst.Parsed.mnemonic().starts_with("flat") ? "flat"
           : Writes                                     ? "global_wr"
                                                        : "global_rd";
  case InstClass::Lds:
    return IsGfx9 ? "lds" : Writes ? "lds_wr" : "lds_rd";
  case InstClass::Branch:
  case InstClass::ConditionalBranch:
    return Jumps ? "jump" : "next";
  case InstClass::DirectCall:
  case InstClass::IndirectCall:
  case InstClass::IndirectJump:
    return "pc";
  case InstClass::Message:
    // No real gfx9 trace shows which token this leaves. AMD's decoder 0.1.6
    // would drop a message token, so it gets an immediate one.
    return IsGfx9 ? "" : "message";
  case InstClass::End:
    return IsGfx9 ? "message" : "";
  case InstClass::Barrier:
    return IsGfx9 ? "message" : "barrier";
  case InstClass::BarrierSignal:
    return "barrier_signal";
  case InstClass::Matrix:
  case InstClass::ScaledMatrix:
    return IsGfx9 ? "valu_mai" : "valu";
  case InstClass::Vector:
  case InstClass::VectorMove64:
  case InstClass::Accumulator:
    return !IsGfx9 ? "valu" : IsLong ? "valu_64" : "valu_32";
  default:
    return "";
  }
}

void Recorder::issue(const Wave &W, const BoundInstruction &Inst) {
  if (W.Effects.TraceWord)
    add(W, 0, W.Effects.IsImmediateWord ? "shader_data_imm" : "shader_data",
        {{Field::Data, *W.Effects.TraceWord}});
  if (!isTraced(W))
    return;
  StringRef Opcode = opcodeOf(Inst, W.Effects.Jumps, isGfx9());
  if (Opcode == "valu")
    add(W, 0, "valu", {});
  else if (!Opcode.empty())
    addInstruction(W, Opcode);
  else if (Inst.Info.Class == InstClass::Immediate ||
           Inst.Info.Class == InstClass::ImmediateOrMessage ||
           Inst.Info.Class == InstClass::Message)
    addImmediate(W);
  if (Opcode == "pc")
    add(W, 0, isGfx9() ? "inst_pc" : "new_pc", {{Field::Pc, W.Pc / 4}});
}

// gfx11 traces only the arrival at a barrier.
void Recorder::resume(const Wave &W, const BoundInstruction &Inst) {
  if (isTraced(W) && Inst.Info.Class == InstClass::BarrierWait)
    addInstruction(W, "barrier");
  else if (isTraced(W) && (Inst.Info.Class == InstClass::Wait || isGfx9()))
    addImmediate(W);
}

void Recorder::start(const Wave &W) {
  constexpr unsigned RdnaLaunch = 127;
  add(W, 0, "wave_start",
      {{Field::Count, isGfx9() ? popcount(W.exec()) : RdnaLaunch},
       {Field::Workgroup, W.Group.SlotIndex % 8}});
}

void Recorder::end(const Wave &W) { add(W, 0, "wave_end", {}); }

const std::vector<uint8_t> &Recorder::finish() {
  flush(INT64_MAX);
  Writer.pad();
  return Writer.bytes();
}

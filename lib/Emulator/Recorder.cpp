//===- Recorder.cpp - The thread trace of a run ---------------------------===//

#include "Emulator/Recorder.h"
#include "Decoder/Gfx9/Gfx9Phase.h"
#include "Decoder/Tokens/Opcodes.h"
#include "Decoder/UserData.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

Recorder::Recorder(const KernelLaunch &Of, TraceFormat Format,
                   unsigned TracedCu)
    : Writer(Format), TracedCu(TracedCu) {
  constexpr unsigned Mi300 = 5, Mi350 = 6;
  if (isGfx9()) {
    Writer.write(
        "header",
        {{Field::Cu, TracedCu},
         {Field::Simds, 0xF},
         {Field::Family, Of.Kernel.Chip->Name == "gfx950" ? Mi350 : Mi300}});
    Writer.write("misc", {{Field::Kind, uint64_t(MiscKind::TimeReset)}});
    Writer.write("timestamp", {{Field::Value, 4096}});
  } else {
    Writer.write("header", {{Field::Wgp, TracedCu}});
  }
  Writer.userData(user_data::EnableWord);
  Writer.load({user_data::EmulatorObject, 4096, 0}, /*BeforeTrace=*/true);
  Writer.load({ObjectId, Of.CodeBase, alignTo(Of.Kernel.Image.size(), 4096)},
              /*BeforeTrace=*/true);
  writeDispatch(Of);
}

void Recorder::writeDispatch(const KernelLaunch &Of) {
  auto Set = [&](unsigned Register, uint64_t Value) {
    Writer.write(isGfx9() ? "reg_cs" : "reg", {{Field::Me, isGfx9()},
                                               {Field::Compute, 1},
                                               {Field::Address, Register},
                                               {Field::Data, Value}});
  };
  constexpr unsigned LdsShift = 15, Wave32 = 1 << 15;
  Writer.setKernel(Of.entry());
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Set(NumThreadX + Axis, Of.Options.GroupSize[Axis]);
  Set(Resources1, Of.Kernel.Descriptor.compute_pgm_rsrc1);
  Set(Resources2,
      Of.Kernel.Descriptor.compute_pgm_rsrc2 |
          divideCeil(Of.ldsBytes(),
                     Of.Kernel.Chip->Name == "gfx950" ? 1280U : 512U)
              << LdsShift);
  if (isGfx9())
    Set(DispatchInitiator, 1);
  else
    Writer.write("reg_init",
                 {{Field::Type, 2},
                  {Field::Data, Of.Kernel.waveSize() == 32 ? Wave32 | 1 : 1}});
}

void Recorder::flush(int64_t Time) {
  for (auto Next = Waiting.begin();
       Next != Waiting.end() && Next->first <= Time;
       Next = Waiting.erase(Next)) {
    auto &[When, T] = *Next;
    uint64_t Unit = isGfx9() ? 4 : 1, Gap = When - std::exchange(Clock, When);
    uint64_t Own = std::min(Gap / Unit, (*T.Layout)[Field::Delta].mask());
    Writer.wait(Gap - Own * Unit);
    T.set(Field::Delta, Own);
    Writer.write(T);
  }
}

void Recorder::add(const Wave &W, int64_t Delay, StringRef Name, Fields Given) {
  flush(W.Time);
  Token T = Writer.make(Name).value_or(Token());
  for (auto [Which, Value] : Fields{{Field::Cu, W.Where.Cu},
                                    {Field::Wgp, W.Where.Cu},
                                    {Field::Simd, W.Where.Simd},
                                    {Field::Slot, W.Where.Slot}})
    T.set(Which, Value);
  for (auto [Which, Value] : Given)
    T.set(Which, Value);
  Waiting.emplace(W.Time + Delay, T);
}

void Recorder::addInstruction(const Wave &W, StringRef Name) {
  const OpcodeTable &Table = opcodesOf(Writer.format());
  const auto *Found = find_if(Table, [&](const OpcodeInfo &Own) {
    return StringRef(Own.Name) == Name;
  });
  if (isGfx9())
    add(W, 0, "issue", {{issueField(W.Where.Slot), uint64_t(IssueCode::Inst)}});
  add(W, isGfx9() ? tokenDelay(W.Where.Simd, Found->Cycles) : 0, "inst",
      {{Field::Op, Found - Table.begin()}});
}

void Recorder::addImmediate(const Wave &W) {
  if (isGfx9())
    add(W, 0, "issue",
        {{issueField(W.Where.Slot), uint64_t(IssueCode::Immed)}});
  else
    add(W, 0, "immed", {});
}

/// The name of the token's opcode; "" if the instruction has no such token.
static StringRef opcodeOf(const Decoded &Own, bool Jumps, bool IsGfx9) {
  StringRef Text = Own.Text;
  bool IsLong = Own.Info.Size > 4, Writes = Text.contains("store") ||
                                            Text.contains("write") ||
                                            Text.contains("atomic");
  switch (Own.Info.Class) {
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
    return IsGfx9                     ? (Writes ? "flat_wr" : "flat_rd")
           : Text.starts_with("flat") ? "flat"
           : Writes                   ? "global_wr"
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
    // No trace shows the token on gfx9. AMD's decoder 0.1.6 would drop a
    // message.
    return IsGfx9 ? "" : "message";
  case InstClass::End:
    return IsGfx9 ? "message" : "";
  case InstClass::Barrier:
    return IsGfx9 ? "message" : "barrier";
  case InstClass::BarrierSignal:
    return "barrier_signal";
  case InstClass::Vector:
  case InstClass::VectorMove64:
  case InstClass::Accumulator:
    return !IsGfx9 ? "valu" : IsLong ? "valu_64" : "valu_32";
  default:
    return "";
  }
}

void Recorder::issue(const Wave &W, const Decoded &Own) {
  if (W.Did.TraceWord)
    add(W, 0, W.Did.IsImmediateWord ? "shader_data_imm" : "shader_data",
        {{Field::Data, *W.Did.TraceWord}});
  if (!isTraced(W))
    return;
  StringRef Opcode = opcodeOf(Own, W.Did.Jumps, isGfx9());
  if (Opcode == "valu")
    add(W, 0, "valu", {});
  else if (!Opcode.empty())
    addInstruction(W, Opcode);
  else if (Own.Info.Class == InstClass::Immediate ||
           Own.Info.Class == InstClass::ImmediateOrMessage ||
           Own.Info.Class == InstClass::Message)
    addImmediate(W);
  if (Opcode == "pc")
    add(W, 0, isGfx9() ? "inst_pc" : "new_pc", {{Field::Pc, W.Pc / 4}});
}

// gfx11 traces only the arrival at a barrier.
void Recorder::resume(const Wave &W, const Decoded &Own) {
  if (isTraced(W) && Own.Info.Class == InstClass::BarrierWait)
    addInstruction(W, "barrier");
  else if (isTraced(W) && (Own.Info.Class == InstClass::Wait || isGfx9()))
    addImmediate(W);
}

void Recorder::start(const Wave &W) {
  constexpr unsigned RdnaLaunch = 127;
  add(W, 0, "wave_start",
      {{Field::Count, isGfx9() ? popcount(W.exec()) : RdnaLaunch},
       {Field::Workgroup, W.Group.Tag % 8}});
}

void Recorder::end(const Wave &W) { add(W, 0, "wave_end", {}); }

const std::vector<uint8_t> &Recorder::finish() {
  flush(INT64_MAX);
  Writer.pad();
  return Writer.bytes();
}

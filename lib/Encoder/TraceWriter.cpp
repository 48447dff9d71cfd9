//===- TraceWriter.cpp - Tokens to bytes ----------------------------------===//

#include "sqtt/Encoder/TraceWriter.h"
#include "Decoder/Gfx9/Gfx9Phase.h"
#include "Decoder/Tokens/Opcodes.h"
#include "Decoder/UserData.h"

using namespace sqtt;

TraceWriter::TraceWriter(TraceFormat Format) : Set(&TokenSet::of(Format)) {}

TraceFormat TraceWriter::format() const { return Set->format(); }

std::optional<Token> TraceWriter::make(std::string_view Name) const {
  if (const TokenLayout *Layout = Set->find(Name))
    return Set->blank(*Layout);
  return std::nullopt;
}

void TraceWriter::writeBits(uint64_t Value, unsigned Count) {
  for (; Count >= 4; Count -= 4, Value >>= 4, Bits += 4) {
    if (Bits % 8 == 0)
      Written.push_back(0);
    Written.back() |= (Value & 0xF) << Bits % 8;
  }
}

void TraceWriter::write(const Token &T) {
  unsigned Count = T.Layout->Bits;
  if (T.kind() == TokenKind::Header) {
    HasSoftwareHeader |= Bits == 0 && format() == TraceFormat::Gfx9;
    Set = &Set->after(T);
  }
  writeBits(T.Low, std::min(Count, 64U));
  writeBits(T.High, Count - std::min(Count, 64U));
}

void TraceWriter::write(
    std::string_view Name,
    std::initializer_list<std::pair<Field, uint64_t>> Fields) {
  if (std::optional<Token> T = make(Name)) {
    for (auto [FieldId, Value] : Fields)
      T->set(FieldId, Value);
    write(*T);
  }
}

void TraceWriter::wait(uint64_t Cycles) {
  bool IsGfx9 = format() == TraceFormat::Gfx9;
  const TokenLayout &Layout = *Set->find(IsGfx9 ? "misc" : "timestamp");
  Field Amount = IsGfx9 ? Field::Delta : Field::Value;
  uint64_t MaxStep = std::min<uint64_t>(Layout[Amount].mask(), UINT32_MAX);
  for (uint64_t Remaining = IsGfx9 ? Cycles / 4 : Cycles; Remaining;) {
    uint64_t Step = std::min(Remaining, MaxStep);
    write(Layout.Name, {{Amount, Step}, {Field::Type, 1}});
    Remaining -= Step;
  }
}

void TraceWriter::instruction(Place Slot, std::optional<uint8_t> Opcode) {
  if (format() != TraceFormat::Gfx9) {
    write(Opcode ? "inst" : "immed", {{Field::Delta, 1},
                                      {Field::Slot, Slot.Slot},
                                      {Field::Op, Opcode.value_or(0)}});
    return;
  }
  IssueCode Code = Opcode ? IssueCode::Inst : IssueCode::Immed;
  write("issue",
        {{Field::Delta, 1},
         {Field::Simd, Slot.Simd},
         {issueField(Slot.Slot % Gfx9Slots), static_cast<uint64_t>(Code)}});
  if (!Opcode)
    return;
  const OpcodeInfo &Info = opcodesOf(TraceFormat::Gfx9)[*Opcode];
  int64_t Delay =
      tokenDelay(Slot.Simd, Info.Kind == Category::None ? 0 : Info.Cycles);
  wait(Delay);
  write("inst", {{Field::Simd, Slot.Simd},
                 {Field::Slot, Slot.Slot},
                 {Field::Op, *Opcode}});
}

// On gfx9 a register token numbers the micro-engines from 1, and a wave from 0.
void TraceWriter::setKernel(uint64_t Address, uint8_t Pipe) {
  bool IsGfx9 = format() == TraceFormat::Gfx9;
  for (auto [Register, Shift] :
       {std::pair(ProgramLow, 8), std::pair(ProgramHigh, 40)})
    write(IsGfx9 ? "reg_cs" : "reg", {{Field::Me, IsGfx9},
                                      {Field::Pipe, Pipe},
                                      {Field::Compute, 1},
                                      {Field::Address, Register},
                                      {Field::Data, Address >> Shift}});
}

void TraceWriter::userData(uint32_t Word) {
  write("reg", {{Field::Me, format() == TraceFormat::Gfx9},
                {Field::Write, 1},
                {Field::Address, user_data::PacketRegister},
                {Field::Data, Word}});
}

void TraceWriter::writeObjectField(uint32_t Type, uint32_t Value) {
  userData(user_data::header(user_data::CodeObject, Type));
  userData(Value);
}

void TraceWriter::finishPacket(uint64_t Id, uint32_t Flags) {
  if (Id >> 30) {
    writeObjectField(user_data::IdLow, Id);
    writeObjectField(user_data::IdHigh, Id >> 32);
    Id = 0;
  }
  writeObjectField(user_data::Flags, Id << 2 | Flags);
}

void TraceWriter::load(const LoadedObject &Object, bool BeforeTrace) {
  writeObjectField(user_data::AddressLow, Object.Address);
  writeObjectField(user_data::AddressHigh, Object.Address >> 32);
  writeObjectField(user_data::SizeLow, Object.Size);
  writeObjectField(user_data::SizeHigh, Object.Size >> 32);
  finishPacket(Object.Id, BeforeTrace ? 2 : 0);
}

void TraceWriter::unload(uint64_t Id) { finishPacket(Id, 1); }

void TraceWriter::pad() {
  while (Bits % 256 != (HasSoftwareHeader ? 64 : 0))
    writeBits(0, 4);
}

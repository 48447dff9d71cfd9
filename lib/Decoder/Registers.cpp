//===- Registers.cpp - Kernel launches, from register writes --------------===//

#include "Decoder/Registers.h"

using namespace sqtt;

static uint32_t bits(uint32_t Value, unsigned High, unsigned Low) {
  return Value >> Low & ((2U << (High - Low)) - 1);
}

void ComputeRegisters::write(const RegisterWrite &Write) {
  if (Write.Address <= Resources2)
    Values[Write.pipeIndex()][Write.Address] = Write.Data;
}

Pc ComputeRegisters::entry(const Launch &Launcher) const {
  const uint32_t *Regs = Values[Launcher.Me * 4 + Launcher.Pipe];
  uint64_t Address = (uint64_t(Regs[ProgramHigh]) << 32 | Regs[ProgramLow])
                     << 8;
  return Out.Objects.resolve(Address & ((uint64_t(1) << 48) - 1));
}

uint32_t ComputeRegisters::vgprUnit(bool IsWave32) const {
  if (Format == TraceFormat::Gfx1250)
    return 16;
  if (Format != TraceFormat::Gfx9)
    return IsWave32 ? 8 : 4;
  const std::string &Name = Out.Options.Processor;
  return Name.rfind("gfx90", 0) == 0 && Name != "gfx90a" ? 4 : 8;
}

uint32_t ComputeRegisters::ldsUnit() const {
  if (Format == TraceFormat::Gfx1250)
    return 1024;
  // Older producers, and tinygrad, write MI200 in the header of every GPU.
  const std::string &Name = Out.Options.Processor;
  return (Name.empty() ? HasLargeLdsUnit : Name == "gfx950") ? 1280 : 512;
}

void ComputeRegisters::dispatch(const RegisterWrite &Initiator) {
  if (!(Initiator.Data & 1))
    return;
  const uint32_t *Regs = Values[Initiator.pipeIndex()];
  Dispatch Record;
  Record.Time = Initiator.Time;
  Record.Offset = Initiator.Offset;
  Record.Me = Initiator.Me;
  Record.Pipe = Initiator.Pipe;
  Record.Entry = entry({Initiator.Me, Initiator.Pipe});
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Record.WorkgroupSize[Axis] = bits(Regs[NumThreadX + Axis], 15, 0);
  bool HasModes = Format != TraceFormat::Gfx9 && Format != TraceFormat::Gfx1250;
  bool IsWave32 =
      HasModes ? bits(Initiator.Data, 15, 15) : Format == TraceFormat::Gfx1250;
  Record.WaveSize = IsWave32 ? 32 : 64;
  Record.IsCuMode = HasModes && !bits(Regs[Resources1], 29, 29);
  Record.Vgprs = vgprUnit(IsWave32) * (bits(Regs[Resources1], 5, 0) + 1);
  Record.Sgprs = Format == TraceFormat::Gfx9
                     ? 16 * (bits(Regs[Resources1], 9, 7) + 1)
                     : 128;
  Record.UserSgprs = bits(Regs[Resources2], 5, 1);
  Record.LdsBytes = ldsUnit() * bits(Regs[Resources2], 23, 15);
  Record.InvalidatesScalarCache = bits(Initiator.Data, 10, 10);
  Record.InvalidatesVectorCache = bits(Initiator.Data, 11, 11);
  Record.RestoresContext = bits(Initiator.Data, 14, 14);
  Record.UsesScratch = bits(Regs[Resources2], 0, 0);
  Out.add(Record);
}

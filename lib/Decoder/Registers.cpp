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

// A processor's name outranks the header, since older producers and tinygrad
// write MI200's family for every GPU.
const Gpu &ComputeRegisters::gpu() const {
  for (const Gpu *Chip :
       {findGpu(Out.Options.Processor), findGpuByTraceFamily(HeaderFamily)})
    if (Chip && Chip->traceFormat() == Format)
      return *Chip;
  return assumedGpu(Format);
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
  const Gpu &Chip = gpu();
  bool IsWave32 = Chip.hasWaveSize(32) &&
                  (!Chip.hasWaveSize(64) || bits(Initiator.Data, 15, 15));
  Record.WaveSize = IsWave32 ? 32 : 64;
  Record.IsCuMode =
      Chip.has(Feature::WgpMode) && !bits(Regs[Resources1], 29, 29);
  Record.Vgprs = Chip.Unit.vgprEncoding(Record.WaveSize) *
                 (bits(Regs[Resources1], 5, 0) + 1);
  Record.Sgprs =
      Chip.Unit.Sgprs ? 16 * (bits(Regs[Resources1], 9, 7) + 1) : 128;
  Record.UserSgprs = bits(Regs[Resources2], 5, 1);
  Record.LdsBytes = Chip.Unit.LdsEncoding * bits(Regs[Resources2], 23, 15);
  Record.InvalidatesScalarCache = bits(Initiator.Data, 10, 10);
  Record.InvalidatesVectorCache = bits(Initiator.Data, 11, 11);
  Record.RestoresContext = bits(Initiator.Data, 14, 14);
  Record.UsesScratch = bits(Regs[Resources2], 0, 0);
  Out.add(Record);
}

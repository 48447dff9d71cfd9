//===- Wave.h - The state of a running wave ---------------------*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_MACHINE_WAVE_H
#define SQTT_LIB_EMULATOR_MACHINE_WAVE_H

#include "Emulator/Machine/Memory.h"
#include "Emulator/Machine/Scoreboard.h"
#include "sqtt/Decoder/Records.h"
#include "sqtt/Format/AddressRecord.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/MathExtras.h"

namespace sqtt::emulator {

/// Flat addresses with these high words are in LDS and in scratch memory.
constexpr uint64_t SharedAperture = uint64_t(1) << 48,
                   PrivateAperture = uint64_t(2) << 48;

/// On gfx90a the stack is a buffer, whose descriptor has this base.
constexpr uint64_t StackBufferBase = uint64_t(6) << 44;
/// The bit of a buffer descriptor's last two words that gives each lane a part
/// of the buffer to itself.
constexpr uint64_t AddsLaneId = uint64_t(1) << 55;

/// A value for each lane.
using Lanes = std::array<uint64_t, 64>;
/// What registers, LDS and scratch memory hold before they are written.
constexpr uint32_t Garbage = 0xBAADF00D;

/// Calls \p Visit with the number of each lane in \p Mask.
template <typename Visitor> void forEachLane(uint64_t Mask, Visitor Visit) {
  for (; Mask; Mask &= Mask - 1)
    Visit(static_cast<unsigned>(llvm::countr_zero(Mask)));
}

struct Workgroup {
  std::array<uint32_t, 3> Index = {};
  /// Its slot in the compute unit.
  unsigned SlotIndex = 0;
  std::vector<uint8_t> Lds;
  /// The number of its waves, of those that have not ended, and of those that
  /// have signalled the barrier.
  unsigned Waves = 0, Running = 0, Arrived = 0;
  uint64_t BarriersDone = 0;
};

/// What the active lanes of one instruction touched, outside their stack and
/// the kernel's arguments.
struct AccessLog {
  uint64_t Pc = 0;
  AccessKind Kind = AccessKind::Load;
  bool IsLds = false;
  unsigned Width = 0;
  std::vector<std::pair<unsigned, uint64_t>> Addresses;
};

/// What an instruction did that the scheduler or the trace must know.
struct InstEffects {
  bool Jumps = false, Ends = false, Signals = false, WaitsAtBarrier = false;
  /// If it is a wait, the time at which that ends.
  int64_t NotBefore = 0;
  std::optional<uint32_t> TraceWord;
  bool IsImmediateWord = false;
};

class Wave {
public:
  Wave(const Gpu &Chip, unsigned Size, Memory &Global, Workgroup &Group);

  /// These fail the wave if a wait is missing. A value is one or two registers.
  /// A constant is converted as for an operand of \p Bits bits.
  uint64_t read(const AsmOperand &Source,
                ReadPurpose Purpose = ReadPurpose::Scalar, unsigned Bits = 32,
                bool IsFloat = false);
  void read(const AsmOperand &Source, Lanes &Out,
            ReadPurpose Purpose = ReadPurpose::Vector, unsigned Bits = 32,
            bool IsFloat = false, Halves UsedHalves = BothHalves);
  void write(const AsmOperand &Result, uint64_t Value,
             bool ByVectorUnit = false);
  void write(const AsmOperand &Result, const Lanes &Values, uint64_t Mask,
             Halves UsedHalves = BothHalves);
  void checkM0(unsigned WaitStates);
  /// Checks the registers that a memory instruction is going to write.
  void checkLoadResult(const AsmOperand &Result);
  /// Checks the operands of \p Inst, and enters it in the scoreboard.
  void issueMatrix(const MatrixInstruction &Inst);

  AsmOperand laneMask(unsigned Register) const {
    return AsmOperand::scalar(Register, Size / 32);
  }
  /// The lanes of a VGPR or an AGPR, with no check of waits.
  std::array<uint32_t, 64> &vector(unsigned Register) {
    return Vectors[Register - reg::FirstVgpr];
  }
  uint64_t exec() const {
    return Scalars[reg::Exec] |
           (Size == 64 ? uint64_t(Scalars[reg::Exec + 1]) << 32 : 0);
  }
  /// Stops the run after the current instruction. Only the first fault is kept.
  void fail(const llvm::Twine &Message);

  const Gpu &Chip;
  const unsigned Size;
  Memory &Global;
  Workgroup &Group;
  unsigned Index = 0;
  Place Position;

  /// Once an instruction has begun, this is the address of the next one.
  uint64_t Pc = 0;
  uint32_t Scalars[reg::FirstVgpr];
  bool Scc = false;
  uint32_t Mode = 0;
  /// On gfx9, this bit of the mode makes the wave skip all vector instructions.
  static constexpr unsigned SkipBit = 28;
  bool skipsVectors() const {
    return Chip.Gen == Generation::Gfx9 && Mode >> SkipBit & 1;
  }
  /// On gfx9, the sources (bits 0 to 2) and the result (bit 3) to whose VGPR
  /// numbers M0 is added.
  unsigned IndexedOperands = 0;
  size_t ScratchBytes = 0;
  /// The scratch memory of each lane, as far as it has been used.
  std::vector<uint8_t> Scratch[64];
  /// Holds the last bytes of a buffer while a scalar load reads a whole word of
  /// them.
  std::array<uint8_t, 4> PartialWord = {};
  Scoreboard Waits;
  uint64_t BarriersPassed = 0;

  int64_t Time = 0;
  uint64_t Instructions = 0, TraceWords = 0;
  InstEffects Effects;
  std::optional<std::vector<AccessLog>> Log;
  std::string Fault;

private:
  void report(const AsmOperand &Registers, const char *Problem);

  std::vector<std::array<uint32_t, 64>> Vectors;
};

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_MACHINE_WAVE_H

//===- Wave.h - The state of a running wave ---------------------*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_WAVE_H
#define SQTT_LIB_EMULATOR_WAVE_H

#include "Emulator/Memory.h"
#include "Emulator/Scoreboard.h"
#include "sqtt/Decoder/Records.h"
#include "sqtt/Format/AddressRecord.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/MathExtras.h"
#include <functional>

namespace sqtt::emulator {

/// A value for each lane.
using Lanes = std::array<uint64_t, 64>;
/// What registers, LDS and scratch memory hold before they are written.
constexpr uint32_t Garbage = 0xBAADF00D;

/// Calls \p Visit with the number of each lane in \p Mask.
template <typename Visitor> void forLanes(uint64_t Mask, Visitor Visit) {
  for (; Mask; Mask &= Mask - 1)
    Visit(static_cast<unsigned>(llvm::countr_zero(Mask)));
}

struct Workgroup {
  std::array<uint32_t, 3> Index = {};
  /// Its slot in the compute unit.
  unsigned Tag = 0;
  std::vector<uint8_t> Lds;
  /// Of its waves: all, those that have not ended, and those that have
  /// signalled the barrier.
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
struct Effects {
  bool Jumps = false, Ends = false, Signals = false, WaitsAtBarrier = false;
  /// For a wait.
  int64_t NotBefore = 0;
  std::optional<uint32_t> TraceWord;
  bool IsImmediateWord = false;
};

class Wave {
public:
  Wave(const Gpu &Chip, unsigned Size, Memory &Global, Workgroup &Group);

  /// These check the waits. One or two registers make a value; a constant is
  /// given as an operand of \p Bits has it.
  uint64_t read(const Operand &Source, Use For = Use::Scalar,
                unsigned Bits = 32, bool IsFloat = false);
  void read(const Operand &Source, Lanes &Out, Use For = Use::Vector,
            unsigned Bits = 32, bool IsFloat = false,
            Halves Which = BothHalves);
  void write(const Operand &Result, uint64_t Value, bool ByVectorUnit = false);
  void write(const Operand &Result, const Lanes &Values, uint64_t Mask,
             Halves Which = BothHalves);
  void checkM0(unsigned WaitStates);

  Operand laneMask(unsigned Register) const {
    return Operand::scalar(Register, Size / 32);
  }
  uint64_t exec() const {
    return Scalars[Exec] | (Size == 64 ? uint64_t(Scalars[Exec + 1]) << 32 : 0);
  }
  /// Only the first fault counts. The instruction may go on.
  void fail(const llvm::Twine &Why);

  const Gpu &Chip;
  const unsigned Size;
  Memory &Global;
  Workgroup &Group;
  unsigned Index = 0;
  Place Where;

  /// Of the next instruction, once the current one has begun.
  uint64_t Pc = 0;
  uint32_t Scalars[ScalarCount];
  std::vector<std::array<uint32_t, 64>> Vectors;
  bool Scc = false;
  uint32_t Mode = 0;
  /// gfx9: the sources (bits 0 to 2) and result (bit 3) to whose VGPR numbers
  /// M0 is added.
  unsigned IndexedOperands = 0;
  size_t ScratchBytes = 0;
  /// Each lane's, as far as it was used.
  std::vector<uint8_t> Scratch[64];
  /// The end of a buffer, filled up to a word.
  std::array<uint8_t, 4> PartialWord = {};
  Scoreboard Waits;
  uint64_t BarriersPassed = 0;

  int64_t Time = 0;
  uint64_t Instructions = 0, TraceWords = 0;
  Effects Did;
  std::optional<std::vector<AccessLog>> Log;
  std::string Fault;

private:
  void report(const Operand &About, const char *Problem);
};

/// An instruction that is ready to run.
using Action = std::function<void(Wave &)>;

/// Each gives nothing unless the instruction is of its kind.
Action bindControl(Statement &Own, const Gpu &Chip);
Action bindMemory(Statement &Own, const Gpu &Chip);
Action bindCrossLane(Statement &Own, const Gpu &Chip);
Action bindMatrix(Statement &Text, const Gpu &Chip);
Action bindArithmetic(Statement &Own, const Gpu &Chip);
/// The two halves of `v_dual_*`.
Action bindDual(Statement &First, Statement &Second, const Gpu &Chip);

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_WAVE_H

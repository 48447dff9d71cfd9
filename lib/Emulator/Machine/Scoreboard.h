//===- Scoreboard.h - What a wave must wait for -----------------*- C++ -*-===//
//
// The emulator finishes each instruction at once. The scoreboard tracks what
// hardware might not have finished yet, and so finds missing waits. It tests
// generations directly, and not the hazard features of Target, so that it also
// catches a wrong row there.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_EMULATOR_MACHINE_SCOREBOARD_H
#define SQTT_LIB_EMULATOR_MACHINE_SCOREBOARD_H

#include "Emulator/Machine/MatrixScoreboard.h"
#include <array>
#include <bitset>
#include <deque>

namespace sqtt::emulator {

/// The queues of memory operations. Each finishes in order, except the scalar
/// one.
enum class MemoryQueue : uint8_t { Load, Store, Lds, Scalar };
constexpr unsigned QueueCount = 4;

/// Which 16-bit halves of a register are meant.
enum Halves : uint8_t { LowHalf = 1, HighHalf = 2, BothHalves = 3 };

/// What an instruction wants a register for, as far as that decides its wait
/// states.
enum class ReadPurpose : uint8_t {
  Scalar,
  Vector,
  VectorMemory,
  LaneSelect,
  LaneRead,
  Dpp,
  DivisionFlag,
  /// A carry, or the mask of `v_cndmask`.
  LaneMask
};

class Scoreboard {
public:
  explicit Scoreboard(const Gpu &Chip) : Chip(&Chip) {}

  /// Each check returns what is wrong, or null.
  const char *checkRead(const AsmOperand &Source, ReadPurpose Purpose,
                        Halves UsedHalves);
  const char *checkWrite(const AsmOperand &Result, bool ByVectorUnit,
                         Halves UsedHalves);
  const char *checkM0(unsigned Needed) const;
  /// Checks that a load, and the vector unit \p Needed wait states ago, have
  /// written \p Operand of a matrix instruction.
  const char *checkMatrixOperand(const AsmOperand &Operand,
                                 unsigned Needed) const;

  /// Lets \p Count wait states pass.
  void passStates(unsigned Count, bool InVectorUnit = false);
  /// Does what `s_wait_alu depctr_sa_sdst(0)` does.
  void settleScalarWrites() { Unsettled.reset(); }

  /// Finishes the oldest operation if the counter is full, since no other can
  /// issue until then.
  void makeRoom(MemoryQueue Queue);
  /// Counts an operation that finishes at \p Time. \p Result may be off.
  void issue(MemoryQueue Queue, int64_t Time, const AsmOperand &Result = {},
             Halves UsedHalves = BothHalves);
  /// Waits until at most \p Limit operations are in the queue, and returns when
  /// that is.
  int64_t wait(MemoryQueue Queue, unsigned Limit);

  MatrixScoreboard Matrix;

private:
  struct RegisterState {
    /// For each half and queue, the number of the operation that will write it.
    uint64_t Awaited[2][QueueCount] = {};
    /// When the vector unit last wrote it, in wait states.
    int64_t VectorWrite = INT32_MIN;
  };
  bool isAwaited(const RegisterState &State, Halves UsedHalves) const;
  int64_t statesSince(int64_t Then) const { return States - Then - 1; }

  const Gpu *Chip;
  std::array<RegisterState, reg::Count> Registers;
  uint64_t Finished[QueueCount] = {};
  std::deque<int64_t> Running[QueueCount];
  int64_t States = 0, M0Write = INT32_MIN;
  /// On gfx12, the pairs of SGPRs that the vector unit has read, and those of
  /// them that the scalar unit then wrote.
  std::bitset<reg::FirstVgpr> ReadByVectorUnit, Unsettled;
};

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_MACHINE_SCOREBOARD_H

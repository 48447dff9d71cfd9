//===- Scoreboard.h - What a wave must wait for -----------------*- C++ -*-===//
//
// The emulator finishes each instruction at once. This says when hardware might
// not have.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_EMULATOR_SCOREBOARD_H
#define SQTT_LIB_EMULATOR_SCOREBOARD_H

#include "Emulator/Statement.h"
#include "sqtt/Target/Gpu.h"
#include <array>
#include <bitset>
#include <deque>

namespace sqtt::emulator {

/// The queues of memory operations. Each finishes in order, except the scalar
/// one.
enum class Queue : uint8_t { Load, Store, Lds, Scalar };
constexpr unsigned QueueCount = 4;

/// Which 16-bit halves of a register are meant.
enum Halves : uint8_t { LowHalf = 1, HighHalf = 2, BothHalves = 3 };

/// What an instruction wants a register for, as far as that decides its wait
/// states.
enum class Use : uint8_t {
  Scalar,
  Vector,
  VectorMemory,
  LaneSelect,
  LaneRead,
  Dpp,
  DivisionFlag
};

class Scoreboard {
public:
  explicit Scoreboard(const Gpu &Chip) : Chip(&Chip) {}

  /// Each check returns what is wrong, or null.
  const char *checkRead(const Operand &Source, Use For, Halves Which);
  const char *checkWrite(const Operand &Result, bool ByVectorUnit,
                         Halves Which);
  const char *checkM0(unsigned Needed) const;

  void passStates(unsigned Count) { States += Count; }
  /// `s_wait_alu depctr_sa_sdst(0)`.
  void settleScalarWrites() { Unsettled.reset(); }

  /// An operation cannot issue while its counter is full, so by then the oldest
  /// has finished.
  void makeRoom(Queue In);
  /// Counts an operation that finishes at \p Time. \p Result may be off.
  void issue(Queue In, int64_t Time, const Operand &Result = {},
             Halves Which = BothHalves);
  /// Waits until at most \p Left operations are in the queue, and returns when
  /// that is.
  int64_t wait(Queue In, unsigned Left);

private:
  struct Register {
    /// For each half and queue, the number of the operation that will write it.
    uint64_t Awaited[2][QueueCount] = {};
    /// When the vector unit last wrote it, in wait states.
    int64_t VectorWrite = INT32_MIN;
  };
  Register &at(const Operand &Range, unsigned Index) {
    return Registers[(Range.Kind == Operand::Vector ? ScalarCount : 0) +
                     Range.Register + Index];
  }
  bool isAwaited(const Register &Own, Halves Which) const;
  int64_t statesSince(int64_t Then) const { return States - Then - 1; }

  const Gpu *Chip;
  std::array<Register, ScalarCount + VectorCount> Registers;
  uint64_t Finished[QueueCount] = {};
  std::deque<int64_t> Running[QueueCount];
  int64_t States = 0, M0Write = INT32_MIN;
  /// gfx12: pairs of SGPRs that the vector unit has read, and those of them
  /// that the scalar unit then wrote.
  std::bitset<ScalarCount> ReadByVectorUnit, Unsettled;
};

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_SCOREBOARD_H

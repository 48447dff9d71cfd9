//===- RdnaWave.h - The records of a wave from gfx10 on ---------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_RDNA_RDNAWAVE_H
#define SQTT_LIB_DECODER_RDNA_RDNAWAVE_H

#include "Decoder/Tokens/Opcodes.h"
#include "Decoder/WaveBuilder.h"

namespace sqtt {

/// The code of a WaveOp from gfx10 on: an opcode, or one of these.
namespace rdna {
/// This is added for a wave64 instruction that runs as two halves.
constexpr unsigned TwoPassOp = 0x100;
constexpr unsigned ValuOp = 0x200, ImmedOp = 0x201, ReadyOp = 0x202;
constexpr unsigned OpCount = 0x400;
/// Up to gfx11, a ready token reports on the cycle before its own time.
constexpr int64_t readyLag(TraceFormat Format) {
  return Format <= TraceFormat::Gfx11;
}
} // namespace rdna

/// What the operations of a trace mean, given its header.
class RdnaRules {
public:
  RdnaRules(TraceFormat Format, TimingPolicy Policy);
  void setHeader(const Token &Header);

  /// The record of an operation that does nothing but make a record. For any
  /// other operation, `Type` is 0.
  struct PlainOp {
    uint32_t Cycles = 0, Type = 0;
  };
  PlainOp Plain[rdna::OpCount];

  uint32_t cyclesOf(unsigned Code) const {
    return Cycles[Code & 0xFF] << (Code / rdna::TwoPassOp & 1);
  }

  const OpcodeTable &Opcodes;
  /// Whether the barrier's token marks the arrival, and the wait is added to
  /// it.
  const bool StretchesBarriers;
  /// Whether the token of a wait marks its start, so that only the next record
  /// shows how long it took.
  const bool MarksWaitsAtStart;
  bool MayOmitBarrierWaits = true;

private:
  TraceFormat Format;
  TimingPolicy Policy;
  /// The cycles of each opcode.
  uint32_t Cycles[256] = {};
  /// The value of each CycleUnit.
  std::array<uint32_t, 4> Units = {};
};

class RdnaWave : public WaveBuilder {
public:
  RdnaWave(Output &Out, const RdnaRules &Rules)
      : WaveBuilder(Out), Rules(Rules) {}

  void start(const Token &T, Place Slot, Pc Entry, const Launch &Launcher);
  void apply(const WaveOp *Op, const WaveOp *End);
  /// See Engine::flush().
  void flush(bool Commits);
  void newPc(int64_t Time, uint64_t Address);
  void end(int64_t Time);
  /// Hands on the wave, if there is one, whether or not it has ended.
  void abandon();

  /// From now until the handler returns, the slot's tokens are the handler's.
  void trap() { Flags.IsTrapped = true; }
  void save(int64_t Time);
  void restore(const Token &T, Place Slot);

private:
  void reset(const Token &T, Place Slot);
  const WaveOp *applyFast(const WaveOp *Op, const WaveOp *End);
  void applyOne(WaveOp Op);
  void instruction(int64_t Time, unsigned Code);
  void issue(int64_t Time, uint32_t Type, int64_t Cycles);
  void immediate(int64_t Time, uint8_t Opcode);
  void closeBarrier(int64_t Time);
  void addContext(int64_t Time, uint8_t Opcode);
  void stretchContext(int64_t Time);
  void rewind();

  const RdnaRules &Rules;
  struct {
    bool IsTrapped = false, IsAtBarrier = false;
    /// On gfx1250, whether the scales of the next instruction were loaded.
    bool HasScale = false;
    /// On gfx1250, whether an instruction is being repeated, and when that last
    /// ended.
    bool IsReplaying = false;
    int64_t ReplayEnd = INT64_MIN;
  } Flags;
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_RDNA_RDNAWAVE_H

//===- Gfx9Wave.h - The records of a gfx9 wave ------------------*- C++ -*-===//
//
// An issue token says when an instruction ran, and a later instruction token
// says what it was. Until then its record is pending, and has no category.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_GFX9_GFX9WAVE_H
#define SQTT_LIB_DECODER_GFX9_GFX9WAVE_H

#include "Decoder/Gfx9/Gfx9Phase.h"
#include "Decoder/Tokens/TokenSet.h"
#include "Decoder/WaveBuilder.h"

namespace sqtt {

/// The low bits of a gfx9 WaveOp hold an opcode or an issue code. Above them is
/// the turn of SIMD 0, minus the phase constant.
namespace gfx9 {
constexpr unsigned FirstIssueOp = 32, TurnShift = 6, OpCount = 256;
constexpr unsigned opOf(IssueCode Code) {
  return FirstIssueOp + static_cast<unsigned>(Code);
}
/// A wave's queue is numbered by its SIMD and slot, as they lie in an
/// instruction token.
constexpr unsigned queueOf(uint64_t Simd, uint64_t Slot) {
  return Simd << 4 | Slot;
}
constexpr unsigned codeOf(WaveOp Op) { return Op % (1 << TurnShift); }
constexpr unsigned turnOf(WaveOp Op) { return Op % OpCount >> TurnShift; }
} // namespace gfx9

class Gfx9Wave : public WaveBuilder {
public:
  Gfx9Wave(Output &Out, Gfx9Phase &Phase) : WaveBuilder(Out), Phase(Phase) {}

  /// Begins a wave whose start is not in the trace.
  void adopt(int64_t Time, uint64_t Offset, Place Slot);
  void start(const Token &T, Place Slot, Pc Entry, const Launch &Launcher);
  void apply(const WaveOp *Op, const WaveOp *End);
  /// See Engine::flush().
  void flush(bool Commits);
  void end(int64_t Time);
  /// Hands on the wave, if there is one, whether or not it has ended.
  void abandon(int64_t Time);

  /// Whether the tokens of this slot are the wave's own, and not a handler's.
  bool isInKernel() const { return Mode == Modes::Normal; }
  void requestSave();
  void saveOrRestore(int64_t Time);
  void loseTokens();

private:
  enum class Modes : uint8_t { Normal, SaveRequested, Saved, Resuming };

  const WaveOp *applyFast(const WaveOp *Op, const WaveOp *End);
  void applyOne(WaveOp Op);
  void issue(int64_t Time);
  void immediate(int64_t Time);
  void classify(int64_t Time, uint8_t Opcode, unsigned Turn);
  void resume(int64_t Time);
  void stretchReplayed(size_t Index, uint8_t Opcode, int64_t Time);
  unsigned guessTurn(int64_t Issued);
  void cutShort(Instruction &Record, int64_t Time);
  void skipClassified();
  void dropFirstPending();
  void dropAllPending();
  void addEndRecord(int64_t Time);

  bool hasPending() const { return FirstPending < W.Instructions.size(); }

  Gfx9Phase &Phase;
  Modes Mode = Modes::Normal;
  /// The first pending record, or the number of records if there is none. A
  /// pending record keeps its stall in its duration.
  size_t FirstPending = 0;
  /// When a stall began that no issue has ended yet.
  std::optional<int64_t> StalledSince;
  /// Under TimingPolicy::DropsMessages, when the latest dropped message issued.
  int64_t MessageTime = 0;
  /// For each opcode, the index below which no replay is charged.
  size_t Replayed[17] = {};
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_GFX9_GFX9WAVE_H

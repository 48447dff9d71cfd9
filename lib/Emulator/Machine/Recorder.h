//===- Recorder.h - The thread trace of a run -------------------*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_MACHINE_RECORDER_H
#define SQTT_LIB_EMULATOR_MACHINE_RECORDER_H

#include "Emulator/Machine/InstructionCache.h"
#include "sqtt/Encoder/TraceWriter.h"

namespace sqtt::emulator {

/// Writes the tokens that hardware gives for what waves do. Calls must come in
/// order of the waves' times.
class Recorder {
public:
  static constexpr uint64_t ObjectId = 1;

  /// Instructions are traced on \p TracedCu: on all its SIMDs on gfx9, and
  /// otherwise on the first.
  Recorder(const KernelLaunch &Launch, unsigned TracedCu);

  void start(const Wave &W);
  /// Records that \p Inst ran at the wave's time.
  void issue(const Wave &W, const BoundInstruction &Inst);
  /// Records that the wait or the barrier \p Inst is over.
  void resume(const Wave &W, const BoundInstruction &Inst);
  void end(const Wave &W);
  const std::vector<uint8_t> &finish();

  /// The least time between two instructions of a SIMD.
  int64_t turn() const { return isGfx9() ? 4 : 2; }

private:
  using Fields = std::initializer_list<std::pair<Field, uint64_t>>;
  bool isGfx9() const { return Writer.format() == TraceFormat::Gfx9; }
  bool isTraced(const Wave &W) const {
    return W.Position.Cu == TracedCu && (isGfx9() || !W.Position.Simd);
  }
  void writeDispatch(const KernelLaunch &Launch);
  void add(const Wave &W, int64_t Delay, llvm::StringRef Name, Fields Extra);
  void addInstruction(const Wave &W, llvm::StringRef Opcode);
  void addImmediate(const Wave &W);
  void flush(int64_t Time);

  TraceWriter Writer;
  unsigned TracedCu;
  /// Tokens that are not written yet, by time. On gfx9 a token may come later
  /// than its instruction.
  std::multimap<int64_t, Token> Waiting;
  int64_t Clock = 0;
};

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_MACHINE_RECORDER_H

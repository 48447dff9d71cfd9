//===- CodeModel.h - What the views know of instructions --------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_CODEMODEL_H
#define SQTT_LIB_TRACEANALYSIS_CORE_CODEMODEL_H

#include "ISA/ControlFlow.h"
#include "ISA/RegisterUse.h"
#include "ISA/WaitCounters.h"
#include "Target/Hardware.h"
#include "sqtt/Capture/Capture.h"
#include <mutex>

namespace sqtt {

/// What an instruction is for. `Load` and `Store` go to device memory.
enum class InstKind : uint8_t {
  Matrix,
  Vector,
  Scalar,
  LdsRead,
  LdsWrite,
  Load,
  Store,
  Scratch,
  ScalarLoad,
  Wait,
  Barrier,
  Branch,
  Other
};
constexpr size_t InstKindCount = static_cast<size_t>(InstKind::Other) + 1;

/// Such as "lds_read".
llvm::StringRef nameOf(InstKind Kind);
inline bool isMemory(InstKind Kind) {
  return Kind >= InstKind::LdsRead && Kind <= InstKind::ScalarLoad;
}

struct StaticInstruction {
  Pc Where;
  /// A branch names its target by address.
  std::string Text;
  InstClass Class = InstClass::Unknown;
  InstKind Kind = InstKind::Other;
  std::optional<MatrixCost> Matrix;
  /// That a lane moves; 0 if it is not known.
  unsigned Bytes = 0;
  CounterEffect Counters;
  RegisterUse Registers;
  /// Null if it is in no function that could be read.
  const ControlFlow *Function = nullptr;
  uint32_t Index = 0;

  const Loop *loop() const {
    return Function ? Function->Nodes[Index].In : nullptr;
  }
  llvm::StringRef mnemonic() const {
    return llvm::StringRef(Text).split(' ').first;
  }
};

/// Reads code as it is first needed. It may be used from several threads, and
/// what it returns lasts as long as it does.
class CodeModel {
public:
  explicit CodeModel(Capture &TheCapture) : TheCapture(TheCapture) {}

  /// Null if there is no code at \p Where.
  const StaticInstruction *at(Pc Where);
  /// The arithmetic instruction shortly before \p Own in its block that last
  /// wrote a register which it reads, or null.
  const StaticInstruction *producerOf(const StaticInstruction &Own);
  /// Whether what comes between \p Wait and the next wait, within
  /// NextInstructions, may depend on \p Access having finished.
  bool isNeededAfter(const StaticInstruction &Wait,
                     const StaticInstruction &Access, WaitCounter Counter);
  static constexpr unsigned NextInstructions = 32, ProducerDistance = 8;

  /// The innermost frame that has a line; its file is empty if there is none.
  SourceFrame lineOf(Pc Where);
  Capture &capture() { return TheCapture; }

private:
  const ControlFlow *functionAt(Pc Where);

  Capture &TheCapture;
  std::mutex Lock;
  std::map<Pc, std::optional<StaticInstruction>> Known;
  std::map<Pc, ControlFlow> Functions;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_CODEMODEL_H

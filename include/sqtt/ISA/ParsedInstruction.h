//===- ParsedInstruction.h - All that an instruction says -------*- C++ -*-===//

#ifndef SQTT_ISA_PARSEDINSTRUCTION_H
#define SQTT_ISA_PARSEDINSTRUCTION_H

#include "sqtt/Decoder/Code.h"
#include "sqtt/ISA/RegisterUse.h"
#include "sqtt/ISA/WaitCounters.h"
#include "sqtt/Target/MatrixCost.h"

namespace sqtt {

/// What an instruction is for. `Load` and `Store` go to device memory. An
/// atomic counts as a store or a write.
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
inline bool isArithmetic(InstKind Kind) { return Kind <= InstKind::Scalar; }
inline bool isMemory(InstKind Kind) {
  return Kind >= InstKind::LdsRead && Kind <= InstKind::ScalarLoad;
}

/// One instruction, parsed once from its text in LLVM's syntax.
struct ParsedInstruction {
  /// \p Class is best taken from the instruction's bits. Without it, the text
  /// decides.
  ParsedInstruction(TraceFormat Format, llvm::StringRef Text,
                    std::optional<InstClass> Class = std::nullopt);

  /// The only operation, or the first of a dual instruction.
  const AsmOperation &operation() const { return Operations.front(); }
  llvm::StringRef mnemonic() const { return operation().Mnemonic; }
  /// For a memory instruction, whether it is a store or an atomic.
  bool writesMemory() const;
  /// Whether it is `s_ttracedata` or `s_ttracedata_imm`.
  bool sendsTraceData() const { return mnemonic().starts_with("s_ttracedata"); }

  /// The cost on \p Processor, or nothing if this is no matrix instruction or
  /// its cost there is not known. If \p Processor is empty, the instruction
  /// itself suggests one of those that write \p Format.
  std::optional<MatrixCost> matrixCost(llvm::StringRef Processor,
                                       TraceFormat Format) const;

  llvm::SmallVector<AsmOperation, 1> Operations;
  /// This also says how the instruction moves the pc.
  InstClass Class;
  InstKind Kind;
  /// The bytes that one lane moves, or 0 if that is not known.
  unsigned Bytes = 0;
  CounterEffect Counters;
  RegisterUse Registers;
};

} // namespace sqtt

#endif // SQTT_ISA_PARSEDINSTRUCTION_H

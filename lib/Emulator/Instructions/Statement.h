//===- Statement.h - An operation that is being bound -----------*- C++ -*-===//
//
// Binding turns an instruction into a function that runs it. A binder takes
// each modifier that it implements out of the statement. If one is left, the
// instruction counts as not emulated, so none is ever silently ignored.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_EMULATOR_INSTRUCTIONS_STATEMENT_H
#define SQTT_LIB_EMULATOR_INSTRUCTIONS_STATEMENT_H

#include "Emulator/Machine/Wave.h"
#include "sqtt/ISA/ParsedInstruction.h"
#include <functional>

namespace sqtt::emulator {

/// Its mnemonic has lost the suffixes that only name an encoding, such as
/// `_e32`.
struct Statement : AsmOperation {
  Statement(const AsmOperation &Operation, uint32_t Word, unsigned WaveSize);

  /// Removes the modifier \p Name, and returns its value if it was there.
  std::optional<std::string> take(llvm::StringRef Name);
  int64_t takeNumber(llvm::StringRef Name, int64_t Default = 0);
  llvm::SmallVector<unsigned, 8> takeList(llvm::StringRef Name);
  /// Takes a list of flags such as `op_sel:[0,1]` as bits.
  unsigned takeBits(llvm::StringRef Name, unsigned Default = 0);
  /// Whether everything that could change the result was taken.
  bool isUnderstood() const;

  /// The first word of the instruction's encoding.
  uint32_t Word;
  /// The lanes of the waves that will run it.
  unsigned WaveSize;
};

/// An instruction that is ready to run.
using Action = std::function<void(Wave &)>;

/// Returns null if \p Inst is not emulated. \p Word is its first word.
Action bindInstruction(const ParsedInstruction &Inst, uint32_t Word,
                       const Gpu &Chip, unsigned WaveSize);

/// Each of these returns null unless the instruction is of its kind.
Action bindWait(const ParsedInstruction &Inst, uint32_t Word);
Action bindControl(Statement &Stmt, const Gpu &Chip);
Action bindMemory(Statement &Stmt, const Gpu &Chip);
Action bindCrossLane(Statement &Stmt, const Gpu &Chip);
Action bindMatrix(Statement &Stmt, const Gpu &Chip);
Action bindConversion(Statement &Stmt, const Gpu &Chip);
Action bindArithmetic(Statement &Stmt, const Gpu &Chip);
/// Binds the two halves of a `v_dual` instruction.
Action bindDual(Statement First, Statement Second, const Gpu &Chip);

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_INSTRUCTIONS_STATEMENT_H

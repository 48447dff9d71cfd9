//===- InstructionCost.h - One instruction's part of a size -----*- C++ -*-===//

#ifndef SQTT_LIB_ANALYSIS_INSTRUCTIONCOST_H
#define SQTT_LIB_ANALYSIS_INSTRUCTIONCOST_H

#include "sqtt/Analysis/FunctionCost.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace sqtt {

/// What \p Inst adds to the cost of its function.
FunctionCost costOf(const llvm::Instruction &Inst);

} // namespace sqtt

#endif // SQTT_LIB_ANALYSIS_INSTRUCTIONCOST_H

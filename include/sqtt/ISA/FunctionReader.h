//===- FunctionReader.h - Find a function's instructions --------*- C++ -*-===//

#ifndef SQTT_ISA_FUNCTIONREADER_H
#define SQTT_ISA_FUNCTIONREADER_H

#include "sqtt/Decoder/Code.h"
#include <map>

namespace sqtt {

using InstructionMap = std::map<Pc, CodeInfo>;

/// Finds the instructions in the \p Size bytes from \p Begin, even where data
/// lies between them. A word that is no instruction gets the class Unknown and
/// a size of four bytes.
InstructionMap readFunction(CodeSource &Code, TraceFormat Format, Pc Begin,
                            uint64_t Size);

/// Where \p Jump leads, if it is a branch or a long branch through `s_setpc`.
std::optional<Pc> targetOf(const InstructionMap &Instructions,
                           InstructionMap::const_iterator Jump);

/// Whether the instruction after one of \p Class may run next.
bool fallsThrough(InstClass Class);

} // namespace sqtt

#endif // SQTT_ISA_FUNCTIONREADER_H

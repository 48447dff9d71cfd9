//===- FunctionReader.h - Find a function's instructions --------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_FUNCTIONREADER_H
#define SQTT_LIB_TRACEANALYSIS_CORE_FUNCTIONREADER_H

#include "sqtt/Capture/Program.h"

namespace sqtt {

/// The instructions in the \p Size bytes from \p Begin. Data among them does
/// not put the rest out of step. A word that is no instruction has the class
/// Unknown, and four bytes.
std::map<Pc, CodeInfo> readFunction(Program &Code, TraceFormat Format, Pc Begin,
                                    uint64_t Size);

/// Where \p Jump leads, if it is a branch, or a long one through `s_setpc`.
std::optional<Pc> targetOf(const std::map<Pc, CodeInfo> &Instructions,
                           std::map<Pc, CodeInfo>::const_iterator Jump);

/// Whether the instruction after one of \p Class may run next.
bool fallsThrough(InstClass Class);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_FUNCTIONREADER_H

//===- Dependence.h - Whether a load could issue sooner ---------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_ADVICE_DEPENDENCE_H
#define SQTT_LIB_TRACEANALYSIS_ADVICE_DEPENDENCE_H

#include "TraceAnalysis/Core/CodeModel.h"

namespace sqtt {

/// Whether the address of \p Load is computed from the result of another access
/// of its kind. In a loop, only the accesses of that loop count.
bool hasLoadedAddress(CodeModel &Model, const StaticInstruction &Load);

/// Whether a barrier, or a loop that \p Load is not in, lies between it and the
/// access of its kind before it.
bool beginsPhase(CodeModel &Model, const StaticInstruction &Load);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_ADVICE_DEPENDENCE_H

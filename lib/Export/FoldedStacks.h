//===- FoldedStacks.h - Scopes, as a flame graph's input --------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_FOLDEDSTACKS_H
#define SQTT_LIB_EXPORT_FOLDEDSTACKS_H

#include "TraceAnalysis/Markers/Scopes.h"

namespace sqtt {

/// Writes a line `kernel;outer;inner CYCLES` for each path of scopes, with the
/// cycles that were spent in its last scope alone.
class FoldedStacks {
public:
  void add(const ScopeProfile &Profile);
  void print(llvm::raw_ostream &OS) const;

private:
  std::map<std::string, uint64_t> Cycles;
};

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_FOLDEDSTACKS_H

//===- FoldedStacks.h - Scopes, as a flame graph's input --------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_FOLDEDSTACKS_H
#define SQTT_LIB_EXPORT_FOLDEDSTACKS_H

#include "TraceAnalysis/Markers/Scopes.h"

namespace sqtt {

/// A line for each path, `kernel;outer;inner CYCLES`, with its self cycles.
class FoldedStacks {
public:
  void add(const ScopeProfile &Data);
  void print(llvm::raw_ostream &OS) const;

private:
  std::map<std::string, uint64_t> Cycles;
};

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_FOLDEDSTACKS_H

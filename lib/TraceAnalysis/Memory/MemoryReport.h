//===- MemoryReport.h - The report of sqtt memory ---------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MEMORY_MEMORYREPORT_H
#define SQTT_LIB_TRACEANALYSIS_MEMORY_MEMORYREPORT_H

#include "TraceAnalysis/Memory/MemoryUse.h"
#include "llvm/Support/JSON.h"

namespace sqtt {

/// Which rankings to show, and how many rows of each.
struct MemoryRankings {
  bool Lines = true, Sites = true;
  size_t Top = SIZE_MAX;
};

void printMemoryText(llvm::raw_ostream &OS,
                     llvm::ArrayRef<MemoryUse> Dispatches, MemoryRankings Shown,
                     unsigned Width);
llvm::json::Object toJson(const MemoryUse &Data, MemoryRankings Shown);
void printMemoryJson(llvm::raw_ostream &OS,
                     llvm::ArrayRef<MemoryUse> Dispatches,
                     MemoryRankings Shown);

/// An address for each of \p Count lanes; null for those that are not active.
llvm::json::Array addressesJson(const LaneAddresses &Lanes, unsigned Count);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MEMORY_MEMORYREPORT_H

//===- DispatchReport.h - What every report says of its capture -*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_DISPATCHREPORT_H
#define SQTT_LIB_TRACEANALYSIS_CORE_DISPATCHREPORT_H

#include "TraceAnalysis/Core/DispatchInfo.h"
#include "llvm/Support/JSON.h"

namespace sqtt {

/// Such as "Dispatch 6 of run/4021, agent 52193". Only the path is shortened.
std::string titleOf(const DispatchInfo &Info, unsigned Width);
/// That, and a line that names the kernel.
void printTitleAndKernel(llvm::raw_ostream &OS, const DispatchInfo &Info,
                         unsigned Width);

/// The part of the GPU that was traced in detail, as a sentence.
std::string describeSample(const DispatchInfo &Info);
std::string describeOccupancy(const DispatchInfo &Info);

void printDiagnostics(llvm::raw_ostream &OS,
                      llvm::ArrayRef<Diagnostic> Diagnostics, unsigned Width);

llvm::json::Value toJson(Pc Where);
llvm::json::Array toJson(llvm::ArrayRef<Diagnostic> Diagnostics);
llvm::json::Object toJson(const DispatchInfo &Info);

/// Writes a document that has one object for each dispatch.
void printDispatchesJson(llvm::raw_ostream &OS, llvm::json::Array Dispatches);

/// A printable name for each kernel of \p Covered, at most \p Width wide.
std::vector<std::string> shortKernelNames(const DispatchInfo &Info,
                                          unsigned Width);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_DISPATCHREPORT_H

//===- SurveyReport.h - What every report says of its capture ---*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_SURVEYREPORT_H
#define SQTT_LIB_EXPORT_SURVEYREPORT_H

#include "Views/Survey.h"
#include "llvm/Support/JSON.h"

namespace sqtt {

/// Such as "Dispatch 6 of run/4021, agent 52193". Only the path is shortened.
std::string titleOf(const Survey &Covered, unsigned Width);
/// That, and a line that names the kernel.
void printTitleAndKernel(llvm::raw_ostream &OS, const Survey &Covered,
                         unsigned Width);

/// The part of the GPU that was traced in detail, as a sentence.
std::string describeSample(const Survey &Covered);
std::string describeOccupancy(const Survey &Covered);

void printFindings(llvm::raw_ostream &OS, llvm::ArrayRef<Finding> Findings,
                   unsigned Width);

llvm::json::Value toJson(Pc Where);
llvm::json::Array toJson(llvm::ArrayRef<Finding> Findings);
llvm::json::Object toJson(const Survey &Covered);

/// Writes a document that has one object for each dispatch.
void printDispatchesJson(llvm::raw_ostream &OS, llvm::json::Array Dispatches);

/// A printable name for each kernel of \p Covered, at most \p Width wide.
std::vector<std::string> shortKernelNames(const Survey &Covered,
                                          unsigned Width);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_SURVEYREPORT_H

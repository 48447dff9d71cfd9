//===- ProfileReport.h - The reports on a profile ---------------*- C++ -*-===//
//
// Each has a text form, and adds its fields to the JSON that all share.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_PROFILEREPORT_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_PROFILEREPORT_H

#include "Capture/SourceFiles.h"
#include "Table/TextTable.h"
#include "TraceAnalysis/Advice/Advice.h"
#include "llvm/Support/JSON.h"

namespace sqtt {

struct ReportStyle {
  unsigned Width = 100;
  /// The most rows of a ranking.
  size_t Top = SIZE_MAX;
  SourceOptions Sources = {};
};

struct ProfileReport {
  void (*Print)(llvm::raw_ostream &, const DispatchProfile &,
                const ReportStyle &);
  void (*AddJson)(llvm::json::Object &, const DispatchProfile &,
                  const ReportStyle &);
};
extern const ProfileReport SummaryReport, AdviceReport, ListingReport,
    LoopReport, WaitReport, BarrierReport;

/// The title, the kernel, the waves covered, the unit and the findings. Returns
/// whether there are instructions with code to report on; if not, the findings
/// say why.
bool printHeading(llvm::raw_ostream &OS, const DispatchProfile &Data,
                  llvm::StringRef Unit, unsigned Width);
/// Such as "Only SIMD 2, cycles 100 to 200."; empty for the whole.
std::string describeSlice(const Slice &Part);
/// A line of a heading.
void printField(llvm::raw_ostream &OS, llvm::StringRef Name,
                const llvm::Twine &Text, unsigned Width);
void printTable(llvm::raw_ostream &OS, const TextTable &Rows, unsigned Width);
std::string briefLine(const DispatchProfile &Data,
                      const StaticInstruction &Code);
/// That, or else its pc.
std::string briefPlace(const DispatchProfile &Data,
                       const StaticInstruction &Code);
/// "-" if there are no values.
std::string percentileText(const Distribution &Of, unsigned Percent);

llvm::json::Value toJson(const Slice &Part);
llvm::json::Value simdsJson(const SimdTotals &Simds, uint64_t Cycles);
llvm::json::Object toJson(const DispatchProfile &Data);
llvm::json::Value toJson(const Distribution &Of);
llvm::json::Value toJson(const SourceFrame &Line);
/// Its `pc`, `instruction`, `kind` and `source`.
llvm::json::Object codeJson(const DispatchProfile &Data,
                            const StaticInstruction &Code);
llvm::json::Array causesJson(const DispatchProfile &Data,
                             llvm::ArrayRef<Cause> Causes);
llvm::json::Object regionJson(const DispatchProfile &Data,
                              const RegionSummary &Own);
llvm::json::Object loopJson(const DispatchProfile &Data,
                            const LoopSummary &Own);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_PROFILEREPORT_H

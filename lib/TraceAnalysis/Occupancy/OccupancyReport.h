//===- OccupancyReport.h - The report of sqtt occupancy ---------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYREPORT_H
#define SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYREPORT_H

#include "TraceAnalysis/Occupancy/OccupancyProfile.h"
#include "llvm/Support/JSON.h"

namespace sqtt {

/// One sentence: the limit, what sets it, and the next step.
std::string describeLimit(const OccupancyProfile &DispatchProfile);
/// The fields `limit`, `measured`, `timeline`, `tail` and `durations`.
llvm::json::Object toJson(const OccupancyProfile &DispatchProfile);

void printOccupancyText(llvm::raw_ostream &OS,
                        llvm::ArrayRef<DispatchOccupancy> Dispatches,
                        unsigned Width);
void printOccupancyJson(llvm::raw_ostream &OS,
                        llvm::ArrayRef<DispatchOccupancy> Dispatches);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_OCCUPANCY_OCCUPANCYREPORT_H

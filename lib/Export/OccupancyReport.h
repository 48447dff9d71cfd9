//===- OccupancyReport.h - The report of sqtt occupancy ---------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_OCCUPANCYREPORT_H
#define SQTT_LIB_EXPORT_OCCUPANCYREPORT_H

#include "Views/OccupancyProfile.h"
#include "llvm/Support/JSON.h"

namespace sqtt {

/// One sentence: the limit, what sets it, and the next step.
std::string describeLimit(const OccupancyProfile &Profile);
/// The fields `limit`, `measured`, `timeline`, `tail` and `durations`.
llvm::json::Object toJson(const OccupancyProfile &Profile);

void printOccupancyText(llvm::raw_ostream &OS,
                        llvm::ArrayRef<OccupancySurvey> Dispatches,
                        unsigned Width);
void printOccupancyJson(llvm::raw_ostream &OS,
                        llvm::ArrayRef<OccupancySurvey> Dispatches);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_OCCUPANCYREPORT_H

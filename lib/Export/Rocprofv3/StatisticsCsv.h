//===- StatisticsCsv.h - rocprofv3's statistics file ------------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_ROCPROFV3_STATISTICSCSV_H
#define SQTT_LIB_EXPORT_ROCPROFV3_STATISTICSCSV_H

#include "TraceAnalysis/Hotspots/Statistics.h"

namespace sqtt {

void printStatisticsCsv(llvm::raw_ostream &OS, const Statistics &Stats);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_ROCPROFV3_STATISTICSCSV_H

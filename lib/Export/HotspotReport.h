//===- HotspotReport.h - The report of sqtt hotspots ------------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_HOTSPOTREPORT_H
#define SQTT_LIB_EXPORT_HOTSPOTREPORT_H

#include "Views/Hotspots.h"

namespace sqtt {

/// Which rankings to show.
struct Rankings {
  bool Categories = false, Instructions = false, Lines = false, Paths = false;
};

void printHotspotsText(llvm::raw_ostream &OS,
                       llvm::ArrayRef<Hotspots> Dispatches, Rankings Shown,
                       unsigned Width);
void printHotspotsJson(llvm::raw_ostream &OS,
                       llvm::ArrayRef<Hotspots> Dispatches, Rankings Shown);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_HOTSPOTREPORT_H

//===- HotspotReport.h - The report of sqtt hotspots ------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_HOTSPOTS_HOTSPOTREPORT_H
#define SQTT_LIB_TRACEANALYSIS_HOTSPOTS_HOTSPOTREPORT_H

#include "TraceAnalysis/Hotspots/Hotspots.h"
#include "llvm/Support/JSON.h"

namespace sqtt {

/// Which rankings to show.
struct Rankings {
  bool Categories = false, Instructions = false, Lines = false, Paths = false,
       Loops = false;
  /// Whether loops are shown if one line has most of the cycles.
  bool LoopsIfNeeded = false;
};

void printHotspotsText(llvm::raw_ostream &OS,
                       llvm::ArrayRef<Hotspots> Dispatches, Rankings Shown,
                       unsigned Width);
void printHotspotsJson(llvm::raw_ostream &OS,
                       llvm::ArrayRef<Hotspots> Dispatches, Rankings Shown);

/// The line, without the file's folders; empty if there is none.
std::string briefLocation(const SourceFrame &Frame);
llvm::json::Object toJson(const Hotspots &Data, Rankings Shown);
llvm::json::Object costJson(const Cost &Spent);
llvm::json::Object instructionJson(const InstructionCost &Row);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_HOTSPOTS_HOTSPOTREPORT_H

//===- LoopReport.cpp - sqtt loops ----------------------------------------===//

#include "Support/Text.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "TraceAnalysis/Hotspots/HotspotReport.h"
#include "TraceAnalysis/Stalls/ProfileReport.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

static std::string rangeText(const Distribution &Of) {
  if (!Of.count())
    return "-";
  return Of.min() == Of.max() ? grouped(Of.min())
                              : grouped(Of.min()) + "-" + grouped(Of.max());
}

static void printMatrixUse(raw_ostream &OS, const DispatchProfile &Data,
                           const RegionSummary &Own, unsigned Width) {
  if (Own.UnknownMatrix)
    printField(OS, "Matrix",
               "Unknown, since the cost of " + Own.UnknownMatrix->mnemonic() +
                   " on this GPU is.",
               Width);
  else if (std::optional<double> Efficiency = Own.matrixEfficiency())
    printField(OS, "Matrix",
               formatv("{0:P1} efficient: the pipes work for {1:N} of the "
                       "SIMDs' {2:N} cycles in it.",
                       *Efficiency, Own.MatrixCycles, Own.SimdCycles),
               Width);
  auto Rate = [&](uint64_t Amount) {
    return double(Amount) / double(Own.SimdCycles);
  };
  if (Own.SimdCycles && Own.Flops + Own.MemoryBytes + Own.LdsBytes)
    printField(
        OS, "Rates",
        formatv("For a SIMD and cycle, with all lanes active: {0}{1:f1} bytes "
                "of device memory, {2:f1} of LDS.",
                Own.Flops && !Own.UnknownMatrix
                    ? formatv("{0:f0} matrix FLOPs, ", Rate(Own.Flops)).str()
                    : "",
                Rate(Own.MemoryBytes), Rate(Own.LdsBytes)),
        Width);
  constexpr unsigned SketchLines = 6;
  printField(OS, "Sketch", shortened(Own.Sketch, SketchLines * (Width - 20)),
             Width);
  if (Own.MatrixGaps.empty())
    return;
  uint64_t All = 0;
  for (const Cause &Each : Own.MatrixGaps)
    All += Each.Cycles;
  TextTable Gaps({{"of gaps"},
                  {"cycles"},
                  {"the matrix pipe waited for", TextTable::Word},
                  {"most at", TextTable::Text, false, 16},
                  {"source", TextTable::Path, false, 22}});
  for (const Cause &Each : Own.MatrixGaps)
    if (100 * Each.Cycles >= All)
      Gaps.add({percentage(Each.Cycles, All), grouped(Each.Cycles),
                describeCause(Each.Name).str(),
                Each.WorstInst ? Each.WorstInst->Text : "",
                Each.WorstInst ? briefLine(Data, *Each.WorstInst) : ""});
  printTable(OS, Gaps, Width);
}

static void printDetail(raw_ostream &OS, const DispatchProfile &Data,
                        const LoopSummary &Own, unsigned Width) {
  const LoopTally &Tally = *Own.Tally;
  uint64_t Whole = Data.Total.WaveCost.cycles();
  OS << "\nLoop at " << toString(Own.TheLoop->Where)
     << (Own.Line.File.empty()
             ? ""
             : ", " + shortened(briefLocation(Own.Line), Width - 32, true))
     << '\n';
  if (!Own.TheLoop->Parent && Data.Options.TheSlice.isWhole())
    printField(OS, "Shares",
               formatv("Of the waves' cycles, {0} come before it, {1} are in "
                       "it, and {2} come after it.",
                       percentage(Tally.CyclesBefore, Whole),
                       percentage(Tally.Cycles, Whole),
                       percentage(Tally.CyclesAfter, Whole)),
               Width);
  // A slice cuts through iterations.
  if (Own.matrixEfficiency() && Tally.Iterations &&
      Data.Options.TheSlice.isWhole())
    printField(
        OS, "Iteration",
        formatv(
            "{0} cycles at the median, with {1:N} of matrix work for its wave.",
            percentileText(Own.typicalIterations(), 50),
            Own.MatrixCycles / Tally.Iterations),
        Width);
  printMatrixUse(OS, Data, Own, Width);
}

static void printRanking(raw_ostream &OS, const DispatchProfile &Data,
                         ArrayRef<LoopSummary> Loops,
                         const ReportStyle &Style) {
  TextTable Rows({{"share"},
                  {"waves", TextTable::Number, true},
                  {"trips"},
                  {"first"},
                  {"p10", TextTable::Number, true},
                  {"median"},
                  {"p90"},
                  {"matrix"},
                  {"loop", TextTable::Word},
                  {"source", TextTable::Path}});
  for (const LoopSummary &Own : Loops.take_front(Style.Top)) {
    const LoopTally &Tally = *Own.Tally;
    std::optional<double> Efficiency = Own.matrixEfficiency();
    Rows.add(
        {percentage(Tally.Cycles, Data.Total.WaveCost.cycles()),
         grouped(Tally.Waves), rangeText(Tally.Trips),
         percentileText(Tally.FirstIterations, 50),
         percentileText(Tally.LaterIterations, 10),
         percentileText(Tally.LaterIterations, 50),
         percentileText(Tally.LaterIterations, 90),
         Efficiency          ? formatv("{0:P1}", *Efficiency).str()
         : Own.UnknownMatrix ? "?"
                             : "",
         std::string(Own.TheLoop->Depth, '>') + toString(Own.TheLoop->Where),
         briefLocation(Own.Line)});
  }
  OS << "\nCycles of an iteration: the first of each visit, then the others. "
        "Each > is a loop around it.";
  printTable(OS, Rows, Style.Width);
}

static void print(raw_ostream &OS, const DispatchProfile &Data,
                  const ReportStyle &Style) {
  if (!printHeading(OS, Data,
                    "Shader cycles. A share is of the traced waves' cycles, "
                    "with inner loops and callees.",
                    Style.Width))
    return;
  std::vector<LoopSummary> Loops = summarizeLoops(Data);
  if (Loops.empty()) {
    OS << "\nNo traced wave ran a loop.\n";
  } else {
    printRanking(OS, Data, Loops, Style);
  }
  constexpr size_t MostInDetail = 3;
  const LoopSummary *Main = mainLoop(Data, Loops);
  for (const LoopSummary &Own :
       ArrayRef(Loops).take_front(std::min(Style.Top, MostInDetail)))
    if (&Own == Main || 5 * Own.Tally->Cycles >= Data.Total.WaveCost.cycles())
      printDetail(OS, Data, Own, Style.Width);
  if (!Main) {
    OS << "\nThe whole kernel\n";
    printMatrixUse(OS, Data, summarizeKernel(Data), Style.Width);
  }
  OS << '\n';
  printWrapped(OS, "",
               "In a sketch: M matrix, V vector, R LDS read, W LDS write, L "
               "load, S store, X scratch.",
               Style.Width);
}

json::Object sqtt::regionJson(const DispatchProfile &Data,
                              const RegionSummary &Own) {
  auto Rate = [&](uint64_t Amount) {
    return Own.SimdCycles ? json::Value(double(Amount) / double(Own.SimdCycles))
                          : nullptr;
  };
  return json::Object{
      {"exposed", Own.SimdCycles},
      {"matrix_cycles",
       Own.UnknownMatrix ? nullptr : json::Value(Own.MatrixCycles)},
      {"matrix_efficiency", valueOrNull(Own.matrixEfficiency())},
      {"matrix_flops_per_cycle", Own.UnknownMatrix ? nullptr : Rate(Own.Flops)},
      {"memory_bytes_per_cycle", Rate(Own.MemoryBytes)},
      {"lds_bytes_per_cycle", Rate(Own.LdsBytes)},
      {"matrix_gaps", causesJson(Data, Own.MatrixGaps)},
      {"sketch", Own.Sketch}};
}

json::Object sqtt::loopJson(const DispatchProfile &Data,
                            const LoopSummary &Own) {
  const LoopTally &Tally = *Own.Tally;
  bool HasShares = !Own.TheLoop->Parent && Data.Options.TheSlice.isWhole();
  json::Object Fields = regionJson(Data, Own);
  Fields["header"] = toJson(Own.TheLoop->Where);
  Fields["parent"] =
      toJson(Own.TheLoop->Parent ? Own.TheLoop->Parent->Where : Pc());
  Fields["depth"] = Own.TheLoop->Depth;
  Fields["source"] = toJson(Own.Line);
  Fields["instructions"] = Own.TheLoop->Members.size();
  Fields["waves"] = Tally.Waves;
  Fields["iterations"] = Tally.Iterations;
  Fields["cycles"] = Tally.Cycles;
  Fields["cycles_before"] =
      HasShares ? json::Value(Tally.CyclesBefore) : nullptr;
  Fields["cycles_after"] = HasShares ? json::Value(Tally.CyclesAfter) : nullptr;
  Fields["trips"] = toJson(Tally.Trips);
  Fields["first_iteration"] = toJson(Tally.FirstIterations);
  Fields["later_iterations"] = toJson(Tally.LaterIterations);
  return Fields;
}

static void addJson(json::Object &To, const DispatchProfile &Data,
                    const ReportStyle &Style) {
  std::vector<LoopSummary> Loops = summarizeLoops(Data);
  To["whole_kernel"] =
      Data.hasCode() ? json::Value(regionJson(Data, summarizeKernel(Data)))
                     : nullptr;
  To["loops"] =
      jsonArray(ArrayRef(Loops).take_front(Style.Top),
                [&](const LoopSummary &Own) { return loopJson(Data, Own); });
}

const ProfileReport sqtt::LoopReport = {print, addJson};

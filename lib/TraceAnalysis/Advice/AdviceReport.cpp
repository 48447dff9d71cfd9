//===- AdviceReport.cpp - sqtt advise, and the summary --------------------===//

#include "Support/Text.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "TraceAnalysis/Hotspots/HotspotReport.h"
#include "TraceAnalysis/Occupancy/OccupancyReport.h"
#include "TraceAnalysis/Stalls/ProfileReport.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

constexpr size_t AdviceInSummary = 3;

static void printAdvice(raw_ostream &OS, ArrayRef<Advice> All, bool IsBrief,
                        unsigned Width) {
  if (All.empty())
    OS << formatv("\nNothing stands out: no cause with a known cure takes "
                  "{0:P0} of the cycles.\n",
                  MinShareForAdvice);
  else if (IsBrief)
    OS << "\nMost worth trying:\n";
  for (auto [Index, Own] : enumerate(All)) {
    OS << (IsBrief ? "" : "\n");
    std::string Gain = formatv(
        "{0}t most {1:P0} to gain.",
        Own.Share ? ", and overlaps other waiting. A" : ". A", Own.MaxGain);
    if (Own.Share && Own.MaxGain - *Own.Share < 0.01)
      Gain = ", which is the most to gain.";
    printWrapped(OS, formatv("{0}. ", Index + 1).str(),
                 Own.Problem + Gain +
                     (IsBrief ? " " + Own.Evidence + " " + Own.Suggestion : ""),
                 Width);
    if (IsBrief)
      continue;
    printWrapped(OS, "   Evidence  ", Own.Evidence, Width);
    printWrapped(OS, "   Try       ", Own.Suggestion, Width);
  }
}

static json::Array adviceJson(const DispatchProfile &Data,
                              ArrayRef<Advice> All) {
  return jsonArray(All, [&](const Advice &Own) {
    return json::Object{
        {"kind", Own.Kind},
        {"page", Own.Page},
        {"problem", jsonText(Own.Problem)},
        {"evidence", jsonText(Own.Evidence)},
        {"cure", Own.Suggestion},
        {"share", valueOrNull(Own.Share)},
        {"most_gain", Own.MaxGain},
        {"at", Own.Inst ? json::Value(codeJson(Data, *Own.Inst)) : nullptr}};
  });
}

const ProfileReport sqtt::AdviceReport = {
    [](raw_ostream &OS, const DispatchProfile &Data, const ReportStyle &Style) {
      std::vector<Advice> All = advise(Data, summarizeLoops(Data));
      if (printHeading(OS, Data,
                       "Shares of the traced SIMDs' cycles. Gains are upper "
                       "bounds, and do not add up.",
                       Style.Width) ||
          !All.empty())
        printAdvice(OS, ArrayRef(All).take_front(Style.Top), false,
                    Style.Width);
    },
    [](json::Object &To, const DispatchProfile &Data,
       const ReportStyle &Style) {
      To["advice"] = adviceJson(
          Data,
          ArrayRef(advise(Data, summarizeLoops(Data))).take_front(Style.Top));
    }};

static bool isTrusted(const DispatchInfo &Info) {
  return Info.Waves.Traced &&
         none_of(Info.Diagnostics, [](const Diagnostic &Own) {
           return Own.Severity == Diagnostic::Warning;
         });
}

static std::string describeLoop(const DispatchProfile &Data,
                                const LoopSummary &Own) {
  std::string Text = formatv(
      "At {0}, with {1} of the waves' cycles",
      Own.Line.Line ? briefLocation(Own.Line) : toString(Own.TheLoop->Where),
      percentage(Own.Tally->Cycles, Data.Total.WaveCost.cycles()));
  if (Own.Tally->Trips.count())
    Text += formatv(": {0} of {1} cycles, at the median",
                    counted(Own.Tally->Trips.percentile(50), "trip"),
                    percentileText(Own.typicalIterations(), 50));
  if (std::optional<double> Efficiency = Own.matrixEfficiency())
    Text += formatv(". Matrix efficiency {0:P0}", *Efficiency);
  return Text + ".";
}

static void printCauses(raw_ostream &OS, const DispatchProfile &Data,
                        unsigned Width) {
  constexpr size_t Shown = 7;
  TextTable Rows({{"share"},
                  {"of the cycles of " + counted(Data.Simds.Count, "SIMD"),
                   TextTable::Word},
                  {"most at", TextTable::Text, false, 20},
                  {"source", TextTable::Path, false, 22}});
  uint64_t Rest = 0;
  for (auto [Index, Own] : enumerate(findCauses(Data)))
    if (Index < Shown && 100 * Own.Cycles >= Data.simdCycles())
      Rows.add({percentage(Own.Cycles, Data.simdCycles()),
                describeCause(Own.Name).str(),
                Own.WorstInst ? Own.WorstInst->Text : "",
                Own.WorstInst ? briefLine(Data, *Own.WorstInst) : ""});
    else
      Rest += Own.Cycles;
  if (Rest)
    Rows.add({percentage(Rest, Data.simdCycles()), "all else", "", ""});
  printTable(OS, Rows, Width);
}

static void printSummary(raw_ostream &OS, const DispatchProfile &Data,
                         const ReportStyle &Style) {
  const DispatchInfo &Info = Data.Info;
  const StitchCounts &Pcs = Info.Waves.Pcs;
  unsigned Width = Style.Width;
  printTitleAndKernel(OS, Info, Width);
  printField(
      OS, "Trust",
      formatv("{0} {1} traced of {2:N} seen{3}.{4}",
              isTrusted(Info) ? "Sound." : "See the warnings.",
              counted(Info.Waves.Traced, "wave"), Info.Waves.Seen,
              Pcs.total()
                  ? ", and " +
                        percentage(Pcs.total() - Pcs.Unknown, Pcs.total()) +
                        " of their instructions matched to code"
                  : "",
              Info.IsIncomplete ? " Data was lost, so totals are lower bounds."
                                : ""),
      Width);
  if (!Data.Options.TheSlice.isWhole())
    printField(OS, "Part", describeSlice(Data.Options.TheSlice), Width);
  if (Data.WaveCycles.Count)
    printField(
        OS, "A wave",
        formatv("{0:N} shader cycles on average{1}.",
                std::llround(Data.WaveCycles.mean()),
                Data.ClockHz
                    ? formatv(", at {0:f2} GHz", *Data.ClockHz / 1e9).str()
                    : ""),
        Width);
  if (Data.Occupancy && Info.Waves.Seen)
    printField(OS, "Occupancy",
               formatv("{0:f1} waves a SIMD on average. {1}",
                       Info.meanWavesPerSimd().value_or(0),
                       describeLimit(*Data.Occupancy)),
               Width);
  std::vector<LoopSummary> Loops = summarizeLoops(Data);
  if (const LoopSummary *Main = mainLoop(Data, Loops))
    printField(OS, "Main loop", describeLoop(Data, *Main), Width);
  else if (std::optional<double> Efficiency =
               summarizeKernel(Data).matrixEfficiency())
    printField(OS, "Matrix",
               formatv("{0:P0} efficient, over the whole kernel.", *Efficiency),
               Width);
  std::vector<Diagnostic> Diagnostics = Info.Diagnostics;
  erase_if(Diagnostics, [&](const Diagnostic &Own) {
    return Own.Severity == Diagnostic::Note && !Own.IsAlwaysShown &&
           Data.hasCode();
  });
  printDiagnostics(OS, Diagnostics, Width);
  if (Data.simdCycles())
    printCauses(OS, Data, Width);
  if (std::vector<Advice> All = advise(Data, Loops);
      Data.hasCode() || !All.empty())
    printAdvice(OS, ArrayRef(All).take_front(AdviceInSummary), true, Width);
}

static void addSummary(json::Object &To, const DispatchProfile &Data,
                       const ReportStyle &) {
  std::vector<LoopSummary> Loops = summarizeLoops(Data);
  const LoopSummary *Main = mainLoop(Data, Loops);
  To["trusted"] = isTrusted(Data.Info);
  To["causes"] = causesJson(Data, findCauses(Data));
  To["main_loop"] = Main ? json::Value(loopJson(Data, *Main)) : nullptr;
  To["matrix_efficiency"] =
      valueOrNull(summarizeKernel(Data).matrixEfficiency());
  To["occupancy_limit"] =
      Data.Occupancy ? valueOrNull(Data.Occupancy->Limit) : nullptr;
  To["advice"] = adviceJson(
      Data, ArrayRef(advise(Data, Loops)).take_front(AdviceInSummary));
}

const ProfileReport sqtt::SummaryReport = {printSummary, addSummary};

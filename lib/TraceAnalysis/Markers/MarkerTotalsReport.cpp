//===- MarkerTotalsReport.cpp - What all marker reports say ---------------===//

#include "TraceAnalysis/Markers/MarkerTotalsReport.h"
#include "Support/Text.h"
#include "TraceAnalysis/Core/Diagnostics.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

void sqtt::printMarkerHeading(raw_ostream &OS, const DispatchInfo &Info,
                              const MarkerTotals &Words, unsigned Width) {
  printTitleAndKernel(OS, Info, Width);
  std::string Text = formatv("{0:N} of {1:N} seen sent {2}", Words.Waves,
                             Info.Waves.Seen, counted(Words.Markers, "marker"));
  std::set<unsigned> Units;
  for (unsigned Cu : Words.Units)
    Units.insert(Cu & 0x7F);
  if (!Units.empty())
    Text += formatv(", from {0}{1} {2}",
                    StringRef(Info.Target).starts_with("gfx9") ? "CU" : "WGP",
                    Units.size() == 1 ? "" : "s", formatRanges(Units));
  if (Words.Corrected)
    Text += formatv(". Their own clock moved {0:N} of them earlier",
                    Words.Corrected);
  if (Info.IsIncomplete)
    Text += ". Data was lost, so all totals are lower bounds";
  printWrapped(OS, "  Waves      ", Text + ".", Width);
}

json::Object sqtt::toJson(const MarkerTotals &Words) {
  json::Array Faults;
  for (const auto &[Kind, Found] : Words.Faults)
    Faults.push_back(json::Object{{"kind", StringRef(nameOf(Kind))},
                                  {"unit", StringRef(unitOf(Kind))},
                                  {"count", Found.Count},
                                  {"engine", Words.FirstEngine.at(Kind)},
                                  {"time", Found.Time},
                                  {"cu", Found.Where.Cu},
                                  {"simd", Found.Where.Simd},
                                  {"slot", Found.Where.Slot}});
  return json::Object{{"waves", Words.Waves},
                      {"cus", json::Array(Words.Units)},
                      {"count", Words.Markers},
                      {"numeric", Words.Numeric},
                      {"clock_corrected", Words.Corrected},
                      {"payload_words", Words.PayloadWords},
                      {"ignored_words", Words.IgnoredWords},
                      {"lost_words", Words.lostWords()},
                      {"faults", std::move(Faults)}};
}

//===- ProfileReport.cpp - What the reports on a profile share ------------===//

#include "TraceAnalysis/Stalls/ProfileReport.h"
#include "Support/Text.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "TraceAnalysis/Hotspots/HotspotReport.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

std::string sqtt::describeSlice(const Slice &Part) {
  std::vector<std::string> Limits;
  if (Part.Simd)
    Limits.push_back("SIMD " + utostr(*Part.Simd));
  if (Part.Wave)
    Limits.push_back("wave " + utostr(*Part.Wave) + " of each engine");
  if (!Part.Scope.empty())
    Limits.push_back("within the scope '" + Part.Scope + "'");
  if (Part.From != INT64_MIN)
    Limits.push_back("from cycle " + itostr(Part.From) +
                     (Part.To == INT64_MAX ? "" : " until " + itostr(Part.To)));
  else if (Part.To != INT64_MAX)
    Limits.push_back("before cycle " + itostr(Part.To));
  return Limits.empty() ? "" : "Only " + join(Limits, ", ") + ".";
}

void sqtt::printField(raw_ostream &OS, StringRef Name, const Twine &Text,
                      unsigned Width) {
  printWrapped(OS, formatv("  {0,-11}", Name).str(), Text.str(), Width);
}

void sqtt::printTable(raw_ostream &OS, const TextTable &Rows, unsigned Width) {
  OS << '\n';
  Rows.print(OS, Width);
}

bool sqtt::printHeading(raw_ostream &OS, const DispatchProfile &Data,
                        StringRef Unit, unsigned Width) {
  const DispatchInfo &Info = Data.Info;
  printTitleAndKernel(OS, Info, Width);
  printField(OS, "Waves",
             formatv("{0:N} traced of {1:N} seen. {2}", Info.Waves.Traced,
                     Info.Waves.Seen, describeSample(Info)),
             Width);
  if (!Data.Options.TheSlice.isWhole())
    printField(OS, "Part",
               describeSlice(Data.Options.TheSlice) + " That is in " +
                   counted(Data.WaveCycles.Count, "wave") + ".",
               Width);
  if (Data.hasCode())
    printField(OS, "Unit",
               Unit + (Info.IsIncomplete
                           ? " Data was lost, so totals are lower bounds."
                           : ""),
               Width);
  printDiagnostics(OS, Info.Diagnostics, Width);
  if (!Data.hasCode() && Data.Total.WaveCost.Hits)
    printWrapped(OS, "note: ",
                 "this report needs the kernel's code. Copy the whole folder "
                 "that rocprofv3 wrote, or give --code-object.",
                 Width);
  return Data.hasCode();
}

std::string sqtt::briefLine(const DispatchProfile &Data,
                            const StaticInstruction &Code) {
  return briefLocation(Data.Model->lineOf(Code.Where));
}

std::string sqtt::briefPlace(const DispatchProfile &Data,
                             const StaticInstruction &Code) {
  SourceFrame Line = Data.Model->lineOf(Code.Where);
  return Line.Line ? briefLocation(Line) : toString(Code.Where);
}

std::string sqtt::percentileText(const Distribution &Of, unsigned Percent) {
  return Of.count() ? grouped(Of.percentile(Percent)) : "-";
}

json::Value sqtt::toJson(const Slice &Part) {
  return json::Object{
      {"simd", valueOrNull(Part.Simd)},
      {"wave", valueOrNull(Part.Wave)},
      {"scope", textOrNull(Part.Scope)},
      {"from", Part.From == INT64_MIN ? nullptr : json::Value(Part.From)},
      {"to", Part.To == INT64_MAX ? nullptr : json::Value(Part.To)}};
}

json::Value sqtt::simdsJson(const SimdTotals &Simds, uint64_t Cycles) {
  return json::Object{{"count", Simds.Count},
                      {"cycles", Cycles},
                      {"no_wave", Simds.EmptyCycles}};
}

json::Object sqtt::toJson(const DispatchProfile &Data) {
  json::Object Own = toJson(Data.Info);
  Own["unit"] = "shader cycles; exposed ones are summed over the traced SIMDs, "
                "and others over the traced waves";
  Own["part"] = toJson(Data.Options.TheSlice);
  Own["waves_covered"] = Data.WaveCycles.Count;
  Own["total"] = costJson(Data.Total.WaveCost);
  Own["simds"] = simdsJson(Data.Simds, Data.simdCycles());
  Own["clock_hz"] = valueOrNull(Data.ClockHz);
  return Own;
}

json::Value sqtt::toJson(const Distribution &Of) {
  if (!Of.count())
    return nullptr;
  return json::Object{{"count", Of.count()},      {"min", Of.min()},
                      {"mean", Of.mean()},        {"p10", Of.percentile(10)},
                      {"p50", Of.percentile(50)}, {"p90", Of.percentile(90)},
                      {"p99", Of.percentile(99)}, {"max", Of.max()}};
}

json::Value sqtt::toJson(const SourceFrame &Line) {
  if (Line.File.empty())
    return nullptr;
  return json::Object{{"file", jsonText(Line.File)},
                      {"line", Line.Line ? json::Value(Line.Line) : nullptr},
                      {"function", textOrNull(Line.Function)}};
}

json::Object sqtt::codeJson(const DispatchProfile &Data,
                            const StaticInstruction &Code) {
  return json::Object{{"pc", toJson(Code.Where)},
                      {"instruction", jsonText(Code.Text)},
                      {"kind", nameOf(Code.Kind)},
                      {"source", toJson(Data.Model->lineOf(Code.Where))}};
}

json::Array sqtt::causesJson(const DispatchProfile &Data,
                             ArrayRef<Cause> Causes) {
  return jsonArray(Causes, [&](const Cause &Own) {
    return json::Object{
        {"cause", Own.Name},
        {"cycles", Own.Cycles},
        {"most_at", Own.WorstInst ? json::Value(codeJson(Data, *Own.WorstInst))
                                  : nullptr}};
  });
}

//===- SurveyReport.cpp - What every report says of its capture -----------===//

#include "Export/SurveyReport.h"
#include "Export/Table.h"
#include "Export/Text.h"
#include "Views/Diagnosis.h"
#include "Views/ShortNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

std::string sqtt::titleOf(const Survey &Covered, unsigned Width) {
  bool IsLoose = Covered.Tool == Producer::Unknown && !Covered.Engines.empty();
  std::string Before =
      formatv("Dispatch {0}{1} ", Covered.Number, IsLoose ? "," : " of");
  std::string After;
  if (IsLoose && Covered.Engines.size() > 1)
    After = " and " + counted(Covered.Engines.size() - 1, "other file");
  if (Covered.Agent)
    After += formatv(", agent {0}", *Covered.Agent);
  return Before +
         shortened(IsLoose ? Covered.Engines[0].File : Covered.Process,
                   Width - Before.size() - After.size(), true) +
         After;
}

std::vector<std::string> sqtt::shortKernelNames(const Survey &Covered,
                                                unsigned Width) {
  std::vector<std::string> Names;
  Names.reserve(Covered.Kernels.size() + Covered.Lookalikes.size());
  for (const KernelSurvey &Kernel : Covered.Kernels)
    Names.push_back(printable(Kernel.name()));
  for (const std::string &Symbol : Covered.Lookalikes)
    Names.push_back(printable(demangled(Symbol)));
  Names = abbreviateNames(Names, Width);
  Names.resize(Covered.Kernels.size());
  return Names;
}

void sqtt::printTitleAndKernel(raw_ostream &OS, const Survey &Covered,
                               unsigned Width) {
  OS << titleOf(Covered, Width) << '\n';
  if (!Covered.Kernels.empty()) {
    std::string After =
        Covered.Kernels.size() > 1
            ? " and " + counted(Covered.Kernels.size() - 1, "other")
            : "";
    After += " on " + Covered.Target;
    OS << "  Kernel     "
       << shortKernelNames(Covered, Width - 13 - After.size()).front() << After
       << '\n';
  }
}

static std::set<unsigned> simdsOf(const TraceHeader &Header) {
  std::set<unsigned> Simds;
  for (unsigned Simd = 0; Simd < 4; ++Simd)
    if (Header.TracedSimds >> Simd & 1)
      Simds.insert(Simd);
  return Simds;
}

std::string sqtt::describeSample(const Survey &Covered) {
  std::map<std::string, std::set<unsigned>> EnginesByUnit;
  std::set<unsigned> All;
  unsigned Units = 0;
  for (const EngineSurvey &Engine : Covered.Engines) {
    const std::optional<TraceHeader> &Header = Engine.Trace.Header;
    if (!Header)
      continue;
    All.insert(Engine.Number);
    if (!Header->TracedCu || !Engine.Waves.Traced)
      continue;
    ++Units;
    std::set<unsigned> Simds = simdsOf(*Header);
    EnginesByUnit[formatv("SIMD{0} {1} of {2}", Simds.size() == 1 ? "" : "s",
                          listOfRanges(Simds),
                          unitName(Header->Format, *Header->TracedCu))]
        .insert(Engine.Number);
  }
  auto Engines = [](const std::set<unsigned> &Numbers) {
    return (Numbers.size() == 1 ? "engine " : "engines ") +
           listOfRanges(Numbers);
  };
  std::vector<std::string> Parts;
  Parts.reserve(EnginesByUnit.size());
  for (const auto &[Unit, Numbers] : EnginesByUnit)
    Parts.push_back(Unit + " in " + Engines(Numbers));
  std::string Text = Parts.empty() ? "No instructions"
                                   : "Instructions from " + join(Parts, "; ");
  if (Units && Covered.ComputeUnits)
    Text += formatv(" ({0} of the GPU's {1} CUs)", Units, Covered.ComputeUnits);
  return All.empty() ? Text + "."
                     : Text + ". Starts and ends of waves from all of " +
                           Engines(All) + ".";
}

std::string sqtt::describeOccupancy(const Survey &Covered) {
  std::optional<double> Mean = Covered.meanWavesPerSimd();
  if (!Mean)
    return "Unknown.";
  return formatv("{0:f1} waves a SIMD on average and {1} at most, on the SIMDs "
                 "that ran any.",
                 *Mean, Covered.peakWavesPerSimd());
}

void sqtt::printFindings(raw_ostream &OS, ArrayRef<Finding> Findings,
                         unsigned Width) {
  for (const Finding &Own : Findings)
    printWrapped(OS, Own.Severity == Finding::Warning ? "warning: " : "note: ",
                 Own.Message + (Own.Advice.empty() ? "." : ". " + Own.Advice),
                 Width);
}

json::Value sqtt::toJson(Pc Where) {
  if (!Where.isKnown())
    return nullptr;
  return json::Object{{"code_object", Where.Object},
                      {"address", Where.Address}};
}

json::Array sqtt::toJson(ArrayRef<Finding> Findings) {
  json::Array List;
  for (const Finding &Own : Findings)
    List.push_back(json::Object{
        {"severity", Own.Severity == Finding::Warning ? "warning" : "note"},
        {"kind", Own.Kind},
        {"message", jsonText(Own.Message)},
        {"advice", textOrNull(Own.Advice)},
        {"engine", valueOrNull(Own.Engine)},
        {"time", valueOrNull(Own.Time)},
        {"offset", valueOrNull(Own.Offset)}});
  return List;
}

static json::Object countsJson(const WaveCounts &Waves) {
  return json::Object{{"waves", json::Object{{"seen", Waves.Seen},
                                             {"traced", Waves.Traced},
                                             {"finished", Waves.Finished}}},
                      {"instruction_records", Waves.Instructions},
                      {"wave_cycles", Waves.Cycles},
                      {"pcs", json::Object{{"exact", Waves.Pcs.Exact},
                                           {"recovered", Waves.Pcs.Recovered},
                                           {"unknown", Waves.Pcs.Unknown}}}};
}

static json::Object engineJson(const EngineSurvey &Engine) {
  json::Array Found;
  for (const auto &[Kind, Where] : Engine.Trace.Found.all())
    Found.push_back(json::Object{{"kind", std::string(nameOf(Kind))},
                                 {"harmless", harmOf(Kind) == Harm::None},
                                 {"count", Where.Count},
                                 {"time", Where.Time},
                                 {"offset", Where.Offset}});
  const std::optional<TraceHeader> &Header = Engine.Trace.Header;
  json::Object Own = countsJson(Engine.Waves);
  Own["engine"] = Engine.Number;
  Own["file"] = jsonText(Engine.File);
  Own["bytes"] = Engine.Trace.Bytes;
  Own["format"] = textOrNull(Header ? nameOf(Header->Format) : "");
  Own["traced_cu"] = Header ? valueOrNull(Header->TracedCu) : nullptr;
  Own["traced_simds"] =
      json::Array(Header ? simdsOf(*Header) : std::set<unsigned>());
  Own["end_time"] = Engine.Trace.EndTime;
  Own["reference_hz"] = Engine.Trace.ReferenceHz
                            ? json::Value(Engine.Trace.ReferenceHz)
                            : nullptr;
  Own["shader_data_records"] = Engine.ShaderWords;
  Own["counter_samples"] = Engine.CounterSamples;
  Own["clock_pairs"] = Engine.ClockPairs;
  Own["lower_bound"] = Engine.isIncomplete();
  Own["anomalies"] = std::move(Found);
  return Own;
}

static json::Object kernelJson(const KernelSurvey &Kernel) {
  json::Object Own = countsJson(Kernel.Tally.Waves);
  Own["name"] = textOrNull(demangled(Kernel.Symbol));
  Own["symbol"] = textOrNull(Kernel.Symbol);
  Own["entry"] = toJson(Kernel.Entry);
  Own["launch"] = nullptr;
  if (const std::optional<Dispatch> &Launch = Kernel.Tally.Launch)
    Own["launch"] =
        json::Object{{"workgroup_size", json::Array(Launch->WorkgroupSize)},
                     {"vgprs", Launch->Vgprs},
                     {"sgprs", Launch->Sgprs},
                     {"lds_bytes", Launch->LdsBytes},
                     {"uses_scratch", Launch->UsesScratch}};
  return Own;
}

json::Object sqtt::toJson(const Survey &Covered) {
  json::Object Own = countsJson(Covered.Waves);
  Own["dispatch"] = Covered.Number;
  Own["process"] = jsonText(Covered.Process);
  Own["agent"] = valueOrNull(Covered.Agent);
  Own["producer"] = textOrNull(nameOf(Covered.Tool));
  Own["target"] = textOrNull(Covered.Target);
  Own["compute_units"] =
      Covered.ComputeUnits ? json::Value(Covered.ComputeUnits) : nullptr;
  Own["timing_rules"] =
      Covered.Rules == TimingRules::Default ? "default" : "0.1.6";
  Own["lower_bound"] = Covered.IsIncomplete;
  Own["occupancy"] = json::Object{
      {"mean_waves_per_simd", valueOrNull(Covered.meanWavesPerSimd())},
      {"peak_waves_per_simd", Covered.peakWavesPerSimd()}};
  Own["kernels"] = jsonArray(Covered.Kernels, kernelJson);
  Own["engines"] = jsonArray(Covered.Engines, engineJson);
  Own["times_are_made_up"] = Covered.IsEmulated;
  Own["findings"] = toJson(Covered.Findings);
  return Own;
}

void sqtt::printDispatchesJson(raw_ostream &OS, json::Array Dispatches) {
  OS << formatv("{0:2}\n", json::Value(json::Object{
                               {"schema_version", SchemaVersion},
                               {"dispatches", std::move(Dispatches)}}));
}

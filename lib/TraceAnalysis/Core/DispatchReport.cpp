//===- DispatchReport.cpp - What every report says of its capture ---------===//

#include "TraceAnalysis/Core/DispatchReport.h"
#include "Support/ShortNames.h"
#include "Support/Text.h"
#include "Table/TextTable.h"
#include "TraceAnalysis/Core/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

std::string sqtt::titleOf(const DispatchInfo &Info, unsigned Width) {
  bool IsLoose = Info.CaptureTool == Producer::Unknown && !Info.Engines.empty();
  std::string Before =
      formatv("Dispatch {0}{1} ", Info.Number, IsLoose ? "," : " of");
  std::string After;
  if (IsLoose && Info.Engines.size() > 1)
    After = " and " + counted(Info.Engines.size() - 1, "other file");
  if (Info.Agent)
    After += formatv(", agent {0}", *Info.Agent);
  return Before +
         shortened(IsLoose ? Info.Engines[0].File : Info.Process,
                   Width - Before.size() - After.size(), true) +
         After;
}

std::vector<std::string> sqtt::shortKernelNames(const DispatchInfo &Info,
                                                unsigned Width) {
  std::vector<std::string> Names;
  Names.reserve(Info.Kernels.size() + Info.SimilarSymbols.size());
  for (const KernelInfo &Kernel : Info.Kernels)
    Names.push_back(printable(Kernel.name()));
  for (const std::string &Symbol : Info.SimilarSymbols)
    Names.push_back(printable(demangled(Symbol)));
  Names = abbreviateNames(Names, Width);
  Names.resize(Info.Kernels.size());
  return Names;
}

void sqtt::printTitleAndKernel(raw_ostream &OS, const DispatchInfo &Info,
                               unsigned Width) {
  OS << titleOf(Info, Width) << '\n';
  if (!Info.Kernels.empty()) {
    std::string After =
        Info.Kernels.size() > 1
            ? " and " + counted(Info.Kernels.size() - 1, "other")
            : "";
    After += " on " + Info.Target;
    OS << "  Kernel     "
       << shortKernelNames(Info, Width - 13 - After.size()).front() << After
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

std::string sqtt::describeSample(const DispatchInfo &Info) {
  std::map<std::string, std::set<unsigned>> EnginesByUnit;
  std::set<unsigned> All;
  unsigned Units = 0;
  for (const EngineInfo &Engine : Info.Engines) {
    const std::optional<TraceHeader> &Header = Engine.Trace.Header;
    if (!Header)
      continue;
    All.insert(Engine.Number);
    if (!Header->TracedCu || !Engine.Waves.Traced)
      continue;
    ++Units;
    std::set<unsigned> Simds = simdsOf(*Header);
    EnginesByUnit[formatv("SIMD{0} {1} of {2}", Simds.size() == 1 ? "" : "s",
                          formatRanges(Simds),
                          unitName(Header->Format, *Header->TracedCu))]
        .insert(Engine.Number);
  }
  auto Engines = [](const std::set<unsigned> &Numbers) {
    return (Numbers.size() == 1 ? "engine " : "engines ") +
           formatRanges(Numbers);
  };
  std::vector<std::string> Parts;
  Parts.reserve(EnginesByUnit.size());
  for (const auto &[Unit, Numbers] : EnginesByUnit)
    Parts.push_back(Unit + " in " + Engines(Numbers));
  std::string Text = Parts.empty() ? "No instructions"
                                   : "Instructions from " + join(Parts, "; ");
  if (Units && Info.ComputeUnits)
    Text += formatv(" ({0} of the GPU's {1} CUs)", Units, Info.ComputeUnits);
  return All.empty() ? Text + "."
                     : Text + ". Starts and ends of waves from all of " +
                           Engines(All) + ".";
}

std::string sqtt::describeOccupancy(const DispatchInfo &Info) {
  std::optional<double> Mean = Info.meanWavesPerSimd();
  if (!Mean)
    return "Unknown.";
  return formatv("{0:f1} waves a SIMD on average and {1} at most, on the SIMDs "
                 "that ran any.",
                 *Mean, Info.peakWavesPerSimd());
}

void sqtt::printDiagnostics(raw_ostream &OS, ArrayRef<Diagnostic> Diagnostics,
                            unsigned Width) {
  for (const Diagnostic &Own : Diagnostics)
    printWrapped(
        OS, Own.Severity == Diagnostic::Warning ? "warning: " : "note: ",
        Own.Message + (Own.Advice.empty() ? "." : ". " + Own.Advice), Width);
}

json::Value sqtt::toJson(Pc Where) {
  if (!Where.isKnown())
    return nullptr;
  return json::Object{{"code_object", Where.Object},
                      {"address", Where.Address}};
}

json::Array sqtt::toJson(ArrayRef<Diagnostic> Diagnostics) {
  json::Array List;
  for (const Diagnostic &Own : Diagnostics)
    List.push_back(json::Object{
        {"severity", Own.Severity == Diagnostic::Warning ? "warning" : "note"},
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

static json::Object engineJson(const EngineInfo &Engine) {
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

static json::Object kernelJson(const KernelInfo &Kernel) {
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

json::Object sqtt::toJson(const DispatchInfo &Info) {
  json::Object Own = countsJson(Info.Waves);
  Own["dispatch"] = Info.Number;
  Own["process"] = jsonText(Info.Process);
  Own["agent"] = valueOrNull(Info.Agent);
  Own["producer"] = textOrNull(nameOf(Info.CaptureTool));
  Own["target"] = textOrNull(Info.Target);
  Own["compute_units"] =
      Info.ComputeUnits ? json::Value(Info.ComputeUnits) : nullptr;
  Own["timing_rules"] =
      Info.Rules == TimingRules::Default ? "default" : "0.1.6";
  Own["lower_bound"] = Info.IsIncomplete;
  Own["occupancy"] = json::Object{
      {"mean_waves_per_simd", valueOrNull(Info.meanWavesPerSimd())},
      {"peak_waves_per_simd", Info.peakWavesPerSimd()}};
  Own["kernels"] = jsonArray(Info.Kernels, kernelJson);
  Own["engines"] = jsonArray(Info.Engines, engineJson);
  Own["times_are_made_up"] = Info.IsEmulated;
  Own["findings"] = toJson(Info.Diagnostics);
  return Own;
}

void sqtt::printDispatchesJson(raw_ostream &OS, json::Array Dispatches) {
  OS << formatv("{0:2}\n", json::Value(json::Object{
                               {"schema_version", SchemaVersion},
                               {"dispatches", std::move(Dispatches)}}));
}

//===- OccupancyReport.cpp - The report of sqtt occupancy -----------------===//

#include "TraceAnalysis/Occupancy/OccupancyReport.h"
#include "Support/Text.h"
#include "Table/TextTable.h"
#include "TraceAnalysis/Core/Diagnostics.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "TraceAnalysis/Stalls/ProfileReport.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;
using namespace sqtt;

static StringRef phraseOf(Resource Which) {
  constexpr StringRef Phrases[] = {"wave slots",      "the workgroup's size",
                                   "workgroup slots", "LDS",
                                   "VGPRs",           "SGPRs"};
  return Phrases[static_cast<size_t>(Which)];
}

static StringRef unitNoun(const OccupancyProfile &DispatchProfile) {
  return DispatchProfile.Format == TraceFormat::Gfx9 ? "CU" : "WGP";
}

std::string sqtt::describeLimit(const OccupancyProfile &DispatchProfile) {
  if (!DispatchProfile.ResourceLimits)
    return "The limit on waves is unknown.";
  const OccupancyLimit &Fit = *DispatchProfile.ResourceLimits;
  std::string Waves = counted(Fit.Waves, "wave") + " a SIMD";
  if (Fit.WavesOnUnit % UnitHardware::Simds)
    Waves +=
        formatv(" ({0} a {1})", Fit.WavesOnUnit, unitNoun(DispatchProfile));
  std::string Causes = phraseOf(Fit.LimitedBy).str();
  for (const ResourceLimit &Own : Fit.Resources)
    if (Own.Kind > Fit.LimitedBy && Own.NextStepBudget &&
        Own.Waves == Fit.Waves)
      Causes += " and " + phraseOf(Own.Kind).str();
  std::string Text =
      DispatchProfile.LimitedBy == "grid"
          ? "The grid is too small to reach the limit of " + Waves
          : "At most " + Waves + ", set by " + Causes;
  return Text + (DispatchProfile.NextStep.empty() ? "" : "; ") +
         DispatchProfile.NextStep + ".";
}

/// The survey's too, but for those that concern only instructions.
static std::vector<Diagnostic> findingsOf(const DispatchOccupancy &Data) {
  std::vector<Diagnostic> All;
  for (const Diagnostic &Own : Data.Info.Diagnostics)
    if (!is_contained<StringRef>(
            {"no_traced_waves", "no_instructions", "silent_waves", "no_code"},
            Own.Kind))
      All.push_back(Own);
  append_range(All, Data.Profile.Diagnostics);
  putWarningsFirst(All);
  return All;
}

static std::string describeCover(const DispatchOccupancy &Data) {
  const OccupancyProfile &DispatchProfile = Data.Profile;
  std::set<unsigned> Engines;
  for (const EngineOccupancy &Engine : DispatchProfile.Engines)
    Engines.insert(Engine.Number);
  std::string Text =
      formatv("{0} on {1} of {2} in engine{3} {4}",
              counted(DispatchProfile.Waves, "wave"),
              counted(DispatchProfile.Simds, "SIMD"),
              counted(DispatchProfile.Units, unitNoun(DispatchProfile)),
              Engines.size() == 1 ? "" : "s", formatRanges(Engines));
  if (Data.Info.ComputeUnits)
    Text += formatv(" (the GPU has {0} CUs)", Data.Info.ComputeUnits);
  if (DispatchProfile.Rounds && *DispatchProfile.Rounds >= 1)
    Text +=
        formatv(", enough to fill them {0:f2} times", *DispatchProfile.Rounds);
  return Text + ".";
}

static std::string describeMeasured(const OccupancyProfile &DispatchProfile) {
  constexpr uint64_t Fine = 1000000;
  auto Share = [&](size_t Waves) {
    return percentage(std::llround(DispatchProfile.TimeShares[Waves] * Fine),
                      Fine);
  };
  return formatv("{0:f2} waves a SIMD on average and {1} at most. A SIMD is "
                 "that full {2} of the time, and empty {3}.",
                 DispatchProfile.Mean.value_or(0), DispatchProfile.Peak,
                 Share(DispatchProfile.Peak), Share(0));
}

static std::string describeTail(const OccupancyProfile &DispatchProfile) {
  if (!DispatchProfile.HasTail)
    return "Unknown, since the last waves were not seen to end.";
  if (!DispatchProfile.Tail && !DispatchProfile.TailLoss)
    return "None, in " + counted(DispatchProfile.Span, "cycle") + ".";
  bool IsAlone = DispatchProfile.Engines.size() == 1;
  return formatv("The {0}engine drains for the last {1} of its {2} cycles "
                 "({3}). An even end{4} would save at most {5} ({6}).",
                 IsAlone ? "" : "longest ", grouped(DispatchProfile.Tail),
                 grouped(DispatchProfile.Span),
                 percentage(DispatchProfile.Tail, DispatchProfile.Span),
                 IsAlone ? "" : " on all engines",
                 grouped(DispatchProfile.TailLoss),
                 percentage(DispatchProfile.TailLoss, DispatchProfile.Span));
}

static std::string describeLives(const Distribution &Cycles) {
  if (!Cycles.count())
    return "Unknown, since no wave was seen from start to end.";
  return formatv("Cycles a wave: least {0}, median {1}, p90 {2}, most {3}; of "
                 "{4} seen from start to end.",
                 grouped(Cycles.min()), grouped(Cycles.percentile(50)),
                 grouped(Cycles.percentile(90)), grouped(Cycles.max()),
                 counted(Cycles.count(), "wave"));
}

static void printChart(raw_ostream &OS, const OccupancyProfile &DispatchProfile,
                       unsigned Width) {
  constexpr unsigned Rows = 4, Margin = 7;
  // How much of a row is filled; any wave at all shows.
  auto Mark = [](double Filled) {
    if (Filled <= 1e-9)
      return ' ';
    return Filled < 0.4 ? '.' : Filled < 0.8 ? ':' : '#';
  };
  ArrayRef<double> Columns = DispatchProfile.Buckets;
  OS << '\n';
  printWrapped(OS, "",
               DispatchProfile.Engines.size() == 1
                   ? "Waves a SIMD, from the first wave on"
                   : "Waves a SIMD, each engine from its own first wave on",
               Width);
  unsigned Top =
      std::max(DispatchProfile.Peak, DispatchProfile.Limit.value_or(0));
  for (unsigned Row = Rows; Row--;) {
    std::string Line;
    for (double Waves : Columns)
      Line += Mark(Waves * Rows / Top - Row);
    OS << formatv("{0,5} |{1}\n", Row + 1 == Rows ? utostr(Top) : "",
                  StringRef(Line).rtrim());
  }
  std::string End = counted(DispatchProfile.Span, "cycle");
  OS << "    0 +" << std::string(Columns.size(), '-') << '\n';
  OS.indent(Margin) << "0 "
                    << right_justify(End,
                                     std::max<size_t>(Columns.size(), 2) - 2)
                    << '\n';
}

static StringRef sourceOf(Resource Which, const KernelNeeds &Needs) {
  if (!isAdjustable(Which))
    return "";
  return (Which == Resource::Lds ? Needs.LdsFromObject
                                 : Needs.RegistersFromObject)
             ? "code object"
             : "dispatch";
}

static void printResources(raw_ostream &OS,
                           const OccupancyProfile &DispatchProfile,
                           const KernelNeeds &Needs, const OccupancyLimit &Fit,
                           unsigned Width) {
  const KernelDemand &Demand = Needs.Demand;
  std::string Title = "Waves a SIMD that each resource allows";
  if (Demand.WavesInWorkgroup)
    Title +=
        formatv(", in workgroups of {0} of {1} lanes",
                counted(*Demand.WavesInWorkgroup, "wave"), Demand.WaveSize);
  OS << '\n';
  printWrapped(OS, "", Title, Width);
  TextTable Rows(
      {{"resource", TextTable::Word},
       {"used"},
       {"allocated", TextTable::Number, true},
       {"of"},
       {"on a", TextTable::Word, true},
       {"waves"},
       {Fit.NextWaves ? formatv("for {0}", *Fit.NextWaves).str() : ""},
       {"from", TextTable::Word, true}});
  for (const ResourceLimit &Own : Fit.Resources) {
    std::string Name = phraseOf(Own.Kind).str();
    if (Own.Kind == Resource::Lds)
      Name += " bytes";
    if (Own.Kind == Resource::Vgprs && Needs.Agprs.value_or(0))
      Name += " with " + counted(Needs.Agprs.value_or(0), "AGPR");
    bool IsOfUnit =
        Own.Kind == Resource::Lds || Own.Kind == Resource::WorkgroupSlots;
    StringRef Unit = Demand.IsCuMode ? "CU" : unitNoun(DispatchProfile);
    Rows.add({Name, grouped(Own.Used), grouped(Own.Allocated),
              grouped(Own.Available), IsOfUnit ? Unit.str() : "SIMD",
              grouped(Own.Waves),
              Own.NextStepBudget ? grouped(*Own.NextStepBudget) : "",
              sourceOf(Own.Kind, Needs).str()});
  }
  Rows.print(OS, Width);
}

static void printSlowest(raw_ostream &OS,
                         const OccupancyProfile &DispatchProfile,
                         unsigned Width) {
  constexpr size_t Shown = 5;
  const WaveLifetimes &Lives = DispatchProfile.Lifetimes;
  if (Lives.Cycles.count() < 2)
    return;
  OS << "\nSlowest waves\n";
  TextTable Rows({{"cycles"},
                  {"of median", TextTable::Number, true},
                  {"engine"},
                  {"unit", TextTable::Word},
                  {"SIMD"},
                  {"slot"},
                  {"begins"},
                  {"instructions", TextTable::Word, true}});
  uint64_t Median = std::max<uint64_t>(Lives.Cycles.percentile(50), 1);
  for (const WaveLifetime &Life : ArrayRef(Lives.Slowest).take_front(Shown))
    Rows.add({grouped(Life.Cycles),
              formatv("{0:f2}x", double(Life.Cycles) / double(Median)),
              utostr(Life.Engine),
              unitName(DispatchProfile.Format, Life.Placement.Cu),
              utostr(Life.Placement.Simd), utostr(Life.Placement.Slot),
              grouped(Life.Begin), Life.IsOnTracedSimd ? "traced" : ""});
  Rows.print(OS, Width);
}

static void printDispatch(raw_ostream &OS, const DispatchOccupancy &Data,
                          unsigned Width) {
  const OccupancyProfile &DispatchProfile = Data.Profile;
  auto Say = [&](StringRef Lead, StringRef Text) {
    printWrapped(OS, formatv("  {0,-11}", Lead).str(), Text, Width);
  };
  printTitleAndKernel(OS, Data.Info, Width);
  if (DispatchProfile.Engines.empty()) {
    Say("Measured", "Nothing, since no wave was seen to run.");
    Say("Limit", describeLimit(DispatchProfile));
  } else {
    Say("Covers", describeCover(Data));
    Say("Measured", describeMeasured(DispatchProfile));
    Say("Limit", describeLimit(DispatchProfile));
    Say("Tail", describeTail(DispatchProfile));
    Say("Durations", describeLives(DispatchProfile.Lifetimes.Cycles));
    printChart(OS, DispatchProfile, Width);
  }
  if (DispatchProfile.Needs && DispatchProfile.ResourceLimits)
    printResources(OS, DispatchProfile, *DispatchProfile.Needs,
                   *DispatchProfile.ResourceLimits, Width);
  printSlowest(OS, DispatchProfile, Width);
  std::vector<Diagnostic> Diagnostics = findingsOf(Data);
  if (!Diagnostics.empty())
    OS << '\n';
  printDiagnostics(OS, Diagnostics, Width);
}

void sqtt::printOccupancyText(raw_ostream &OS,
                              ArrayRef<DispatchOccupancy> Dispatches,
                              unsigned Width) {
  ListSeparator Gap("\n");
  for (const DispatchOccupancy &Data : Dispatches)
    printDispatch(OS << Gap, Data, Width);
}

static json::Value limitJson(const OccupancyProfile &DispatchProfile) {
  if (!DispatchProfile.Needs || !DispatchProfile.ResourceLimits)
    return nullptr;
  const KernelNeeds &Needs = *DispatchProfile.Needs;
  const OccupancyLimit &Fit = *DispatchProfile.ResourceLimits;
  json::Object Resources;
  for (const ResourceLimit &Own : Fit.Resources)
    Resources[nameOf(Own.Kind)] =
        json::Object{{"used", Own.Used},
                     {"allocated", Own.Allocated},
                     {"available", Own.Available},
                     {"waves_per_simd", Own.Waves},
                     {"for_next_step", valueOrNull(Own.NextStepBudget)},
                     {"source", textOrNull(sourceOf(Own.Kind, Needs))}};
  return json::Object{
      {"kernel", jsonText(DispatchProfile.Kernel)},
      {"processor", jsonText(Needs.Processor)},
      {"processor_is_assumed", Needs.IsProcessorAssumed},
      {"wave_size", Needs.Demand.WaveSize},
      {"waves_per_workgroup", valueOrNull(Needs.Demand.WavesInWorkgroup)},
      {"cu_mode", Needs.Demand.IsCuMode},
      {"agprs", valueOrNull(Needs.Agprs)},
      {"waves_per_simd", Fit.Waves},
      {"waves_per_unit", Fit.WavesOnUnit},
      {"set_by", nameOf(Fit.LimitedBy)},
      {"limited_by", DispatchProfile.LimitedBy},
      {"rounds", valueOrNull(DispatchProfile.Rounds)},
      {"next_waves_per_simd", valueOrNull(Fit.NextWaves)},
      {"next_step", textOrNull(DispatchProfile.NextStep)},
      {"resources", std::move(Resources)}};
}

static json::Value engineJson(const EngineOccupancy &Engine) {
  return json::Object{
      {"engine", Engine.Number},
      {"begin", Engine.Begin},
      {"cycles", Engine.Span},
      {"waves", Engine.Waves},
      {"units", Engine.Units},
      {"simds", Engine.Simds},
      {"mean_waves_per_simd",
       Engine.waveCycles() / (double(Engine.Span) * Engine.Simds)},
      {"peak_waves_per_simd", Engine.SimdCycles.size() - 1},
      {"tail_cycles",
       Engine.Tail ? json::Value(Engine.Tail->Cycles) : nullptr}};
}

static json::Value livesJson(const WaveLifetimes &Lives) {
  const Distribution &Cycles = Lives.Cycles;
  if (!Cycles.count())
    return nullptr;
  auto LifeJson = [](const WaveLifetime &Life) {
    return json::Object{{"cycles", Life.Cycles},
                        {"engine", Life.Engine},
                        {"cu", Life.Placement.Cu},
                        {"simd", Life.Placement.Simd},
                        {"slot", Life.Placement.Slot},
                        {"begin", Life.Begin},
                        {"on_traced_simd", Life.IsOnTracedSimd}};
  };
  json::Value Own = toJson(Cycles);
  (*Own.getAsObject())["slowest"] = jsonArray(Lives.Slowest, LifeJson);
  return Own;
}

json::Object sqtt::toJson(const OccupancyProfile &DispatchProfile) {
  json::Object Own{{"limit", limitJson(DispatchProfile)},
                   {"measured", nullptr},
                   {"timeline", nullptr},
                   {"tail", nullptr},
                   {"durations", livesJson(DispatchProfile.Lifetimes)}};
  if (DispatchProfile.Engines.empty())
    return Own;
  Own["measured"] =
      json::Object{{"waves", DispatchProfile.Waves},
                   {"units", DispatchProfile.Units},
                   {"simds", DispatchProfile.Simds},
                   {"cycles", DispatchProfile.Span},
                   {"mean_waves_per_simd", valueOrNull(DispatchProfile.Mean)},
                   {"peak_waves_per_simd", DispatchProfile.Peak},
                   {"time_shares", json::Array(DispatchProfile.TimeShares)},
                   {"engines", jsonArray(DispatchProfile.Engines, engineJson)}};
  Own["timeline"] =
      json::Object{{"bucket_cycles", DispatchProfile.BucketCycles},
                   {"waves_per_simd", json::Array(DispatchProfile.Buckets)}};
  if (DispatchProfile.HasTail)
    Own["tail"] = json::Object{{"cycles", DispatchProfile.Tail},
                               {"most_saved", DispatchProfile.TailLoss}};
  return Own;
}

void sqtt::printOccupancyJson(raw_ostream &OS,
                              ArrayRef<DispatchOccupancy> Dispatches) {
  printDispatchesJson(
      OS, jsonArray(Dispatches, [](const DispatchOccupancy &Data) {
        json::Object Own = toJson(Data.Info);
        for (auto &[Key, Value] : toJson(Data.Profile))
          Own[Key] = std::move(Value);
        Own["unit"] = "waves a SIMD, over the SIMDs that ran any; cycles";
        Own["findings"] = toJson(findingsOf(Data));
        return Own;
      }));
}

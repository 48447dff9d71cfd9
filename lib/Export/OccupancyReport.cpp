//===- OccupancyReport.cpp - The report of sqtt occupancy -----------------===//

#include "Export/OccupancyReport.h"
#include "Export/ProfileReport.h"
#include "Export/SurveyReport.h"
#include "Export/Table.h"
#include "Export/Text.h"
#include "Views/Diagnosis.h"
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

static StringRef unitNoun(const OccupancyProfile &Profile) {
  return Profile.Format == TraceFormat::Gfx9 ? "CU" : "WGP";
}

std::string sqtt::describeLimit(const OccupancyProfile &Profile) {
  if (!Profile.Fit)
    return "The limit on waves is unknown.";
  const OccupancyLimit &Fit = *Profile.Fit;
  std::string Waves = counted(Fit.Waves, "wave") + " a SIMD";
  if (Fit.WavesOnUnit % UnitHardware::Simds)
    Waves += formatv(" ({0} a {1})", Fit.WavesOnUnit, unitNoun(Profile));
  std::string Causes = phraseOf(Fit.SetBy).str();
  for (const ResourceLimit &Own : Fit.Resources)
    if (Own.Which > Fit.SetBy && Own.Target && Own.Waves == Fit.Waves)
      Causes += " and " + phraseOf(Own.Which).str();
  std::string Text =
      Profile.LimitedBy == "grid"
          ? "The grid is too small to reach the limit of " + Waves
          : "At most " + Waves + ", set by " + Causes;
  return Text + (Profile.NextStep.empty() ? "" : "; ") + Profile.NextStep + ".";
}

/// The survey's too, but for those that concern only instructions.
static std::vector<Finding> findingsOf(const OccupancySurvey &Data) {
  std::vector<Finding> All;
  for (const Finding &Own : Data.Covered.Findings)
    if (!is_contained<StringRef>(
            {"no_traced_waves", "no_instructions", "silent_waves", "no_code"},
            Own.Kind))
      All.push_back(Own);
  append_range(All, Data.Profile.Findings);
  putWarningsFirst(All);
  return All;
}

static std::string describeCover(const OccupancySurvey &Data) {
  const OccupancyProfile &Profile = Data.Profile;
  std::set<unsigned> Engines;
  for (const EngineOccupancy &Engine : Profile.Engines)
    Engines.insert(Engine.Number);
  std::string Text = formatv(
      "{0} on {1} of {2} in engine{3} {4}", counted(Profile.Waves, "wave"),
      counted(Profile.Simds, "SIMD"), counted(Profile.Units, unitNoun(Profile)),
      Engines.size() == 1 ? "" : "s", listOfRanges(Engines));
  if (Data.Covered.ComputeUnits)
    Text += formatv(" (the GPU has {0} CUs)", Data.Covered.ComputeUnits);
  if (Profile.Rounds && *Profile.Rounds >= 1)
    Text += formatv(", enough to fill them {0:f2} times", *Profile.Rounds);
  return Text + ".";
}

static std::string describeMeasured(const OccupancyProfile &Profile) {
  constexpr uint64_t Fine = 1000000;
  auto Share = [&](size_t Waves) {
    return percentage(std::llround(Profile.TimeShares[Waves] * Fine), Fine);
  };
  return formatv("{0:f2} waves a SIMD on average and {1} at most. A SIMD is "
                 "that full {2} of the time, and empty {3}.",
                 Profile.Mean.value_or(0), Profile.Peak, Share(Profile.Peak),
                 Share(0));
}

static std::string describeTail(const OccupancyProfile &Profile) {
  if (!Profile.HasTail)
    return "Unknown, since the last waves were not seen to end.";
  if (!Profile.Tail && !Profile.TailLoss)
    return "None, in " + counted(Profile.Span, "cycle") + ".";
  bool IsAlone = Profile.Engines.size() == 1;
  return formatv("The {0}engine drains for the last {1} of its {2} cycles "
                 "({3}). An even end{4} would save at most {5} ({6}).",
                 IsAlone ? "" : "longest ", grouped(Profile.Tail),
                 grouped(Profile.Span), percentage(Profile.Tail, Profile.Span),
                 IsAlone ? "" : " on all engines", grouped(Profile.TailLoss),
                 percentage(Profile.TailLoss, Profile.Span));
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

static void printChart(raw_ostream &OS, const OccupancyProfile &Profile,
                       unsigned Width) {
  constexpr unsigned Rows = 4, Margin = 7;
  // How much of a row is filled; any wave at all shows.
  auto Mark = [](double Filled) {
    if (Filled <= 1e-9)
      return ' ';
    return Filled < 0.4 ? '.' : Filled < 0.8 ? ':' : '#';
  };
  ArrayRef<double> Columns = Profile.Buckets;
  OS << '\n';
  printWrapped(OS, "",
               Profile.Engines.size() == 1
                   ? "Waves a SIMD, from the first wave on"
                   : "Waves a SIMD, each engine from its own first wave on",
               Width);
  unsigned Top = std::max(Profile.Peak, Profile.Limit.value_or(0));
  for (unsigned Row = Rows; Row--;) {
    std::string Line;
    for (double Waves : Columns)
      Line += Mark(Waves * Rows / Top - Row);
    OS << formatv("{0,5} |{1}\n", Row + 1 == Rows ? utostr(Top) : "",
                  StringRef(Line).rtrim());
  }
  std::string End = counted(Profile.Span, "cycle");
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

static void printResources(raw_ostream &OS, const OccupancyProfile &Profile,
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
  Table Rows({{"resource", Table::Word},
              {"used"},
              {"allocated", Table::Number, true},
              {"of"},
              {"on a", Table::Word, true},
              {"waves"},
              {Fit.NextWaves ? formatv("for {0}", *Fit.NextWaves).str() : ""},
              {"from", Table::Word, true}});
  for (const ResourceLimit &Own : Fit.Resources) {
    std::string Name = phraseOf(Own.Which).str();
    if (Own.Which == Resource::Lds)
      Name += " bytes";
    if (Own.Which == Resource::Vgprs && Needs.Agprs.value_or(0))
      Name += " with " + counted(Needs.Agprs.value_or(0), "AGPR");
    bool IsOfUnit =
        Own.Which == Resource::Lds || Own.Which == Resource::WorkgroupSlots;
    StringRef Unit = Demand.IsCuMode ? "CU" : unitNoun(Profile);
    Rows.add({Name, grouped(Own.Used), grouped(Own.Allocated),
              grouped(Own.Available), IsOfUnit ? Unit.str() : "SIMD",
              grouped(Own.Waves), Own.Target ? grouped(*Own.Target) : "",
              sourceOf(Own.Which, Needs).str()});
  }
  Rows.print(OS, Width);
}

static void printSlowest(raw_ostream &OS, const OccupancyProfile &Profile,
                         unsigned Width) {
  constexpr size_t Shown = 5;
  const WaveLives &Lives = Profile.Lives;
  if (Lives.Cycles.count() < 2)
    return;
  OS << "\nSlowest waves\n";
  Table Rows({{"cycles"},
              {"of median", Table::Number, true},
              {"engine"},
              {"unit", Table::Word},
              {"SIMD"},
              {"slot"},
              {"begins"},
              {"instructions", Table::Word, true}});
  uint64_t Median = std::max<uint64_t>(Lives.Cycles.percentile(50), 1);
  for (const WaveLife &Life : ArrayRef(Lives.Slowest).take_front(Shown))
    Rows.add({grouped(Life.Cycles),
              formatv("{0:f2}x", double(Life.Cycles) / double(Median)),
              utostr(Life.Engine), unitName(Profile.Format, Life.Where.Cu),
              utostr(Life.Where.Simd), utostr(Life.Where.Slot),
              grouped(Life.Begin), Life.IsOnTracedSimd ? "traced" : ""});
  Rows.print(OS, Width);
}

static void printDispatch(raw_ostream &OS, const OccupancySurvey &Data,
                          unsigned Width) {
  const OccupancyProfile &Profile = Data.Profile;
  auto Say = [&](StringRef Lead, StringRef Text) {
    printWrapped(OS, formatv("  {0,-11}", Lead).str(), Text, Width);
  };
  printTitleAndKernel(OS, Data.Covered, Width);
  if (Profile.Engines.empty()) {
    Say("Measured", "Nothing, since no wave was seen to run.");
    Say("Limit", describeLimit(Profile));
  } else {
    Say("Covers", describeCover(Data));
    Say("Measured", describeMeasured(Profile));
    Say("Limit", describeLimit(Profile));
    Say("Tail", describeTail(Profile));
    Say("Durations", describeLives(Profile.Lives.Cycles));
    printChart(OS, Profile, Width);
  }
  if (Profile.Needs && Profile.Fit)
    printResources(OS, Profile, *Profile.Needs, *Profile.Fit, Width);
  printSlowest(OS, Profile, Width);
  std::vector<Finding> Findings = findingsOf(Data);
  if (!Findings.empty())
    OS << '\n';
  printFindings(OS, Findings, Width);
}

void sqtt::printOccupancyText(raw_ostream &OS,
                              ArrayRef<OccupancySurvey> Dispatches,
                              unsigned Width) {
  ListSeparator Gap("\n");
  for (const OccupancySurvey &Data : Dispatches)
    printDispatch(OS << Gap, Data, Width);
}

static json::Value limitJson(const OccupancyProfile &Profile) {
  if (!Profile.Needs || !Profile.Fit)
    return nullptr;
  const KernelNeeds &Needs = *Profile.Needs;
  const OccupancyLimit &Fit = *Profile.Fit;
  json::Object Resources;
  for (const ResourceLimit &Own : Fit.Resources)
    Resources[nameOf(Own.Which)] =
        json::Object{{"used", Own.Used},
                     {"allocated", Own.Allocated},
                     {"available", Own.Available},
                     {"waves_per_simd", Own.Waves},
                     {"for_next_step", valueOrNull(Own.Target)},
                     {"source", textOrNull(sourceOf(Own.Which, Needs))}};
  return json::Object{
      {"kernel", jsonText(Profile.Kernel)},
      {"processor", jsonText(Needs.Processor)},
      {"processor_is_assumed", Needs.IsProcessorAssumed},
      {"wave_size", Needs.Demand.WaveSize},
      {"waves_per_workgroup", valueOrNull(Needs.Demand.WavesInWorkgroup)},
      {"cu_mode", Needs.Demand.IsCuMode},
      {"agprs", valueOrNull(Needs.Agprs)},
      {"waves_per_simd", Fit.Waves},
      {"waves_per_unit", Fit.WavesOnUnit},
      {"set_by", nameOf(Fit.SetBy)},
      {"limited_by", Profile.LimitedBy},
      {"rounds", valueOrNull(Profile.Rounds)},
      {"next_waves_per_simd", valueOrNull(Fit.NextWaves)},
      {"next_step", textOrNull(Profile.NextStep)},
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

static json::Value livesJson(const WaveLives &Lives) {
  const Distribution &Cycles = Lives.Cycles;
  if (!Cycles.count())
    return nullptr;
  auto LifeJson = [](const WaveLife &Life) {
    return json::Object{{"cycles", Life.Cycles},
                        {"engine", Life.Engine},
                        {"cu", Life.Where.Cu},
                        {"simd", Life.Where.Simd},
                        {"slot", Life.Where.Slot},
                        {"begin", Life.Begin},
                        {"on_traced_simd", Life.IsOnTracedSimd}};
  };
  json::Value Own = toJson(Cycles);
  (*Own.getAsObject())["slowest"] = jsonArray(Lives.Slowest, LifeJson);
  return Own;
}

json::Object sqtt::toJson(const OccupancyProfile &Profile) {
  json::Object Own{{"limit", limitJson(Profile)},
                   {"measured", nullptr},
                   {"timeline", nullptr},
                   {"tail", nullptr},
                   {"durations", livesJson(Profile.Lives)}};
  if (Profile.Engines.empty())
    return Own;
  Own["measured"] =
      json::Object{{"waves", Profile.Waves},
                   {"units", Profile.Units},
                   {"simds", Profile.Simds},
                   {"cycles", Profile.Span},
                   {"mean_waves_per_simd", valueOrNull(Profile.Mean)},
                   {"peak_waves_per_simd", Profile.Peak},
                   {"time_shares", json::Array(Profile.TimeShares)},
                   {"engines", jsonArray(Profile.Engines, engineJson)}};
  Own["timeline"] =
      json::Object{{"bucket_cycles", Profile.BucketCycles},
                   {"waves_per_simd", json::Array(Profile.Buckets)}};
  if (Profile.HasTail)
    Own["tail"] = json::Object{{"cycles", Profile.Tail},
                               {"most_saved", Profile.TailLoss}};
  return Own;
}

void sqtt::printOccupancyJson(raw_ostream &OS,
                              ArrayRef<OccupancySurvey> Dispatches) {
  printDispatchesJson(
      OS, jsonArray(Dispatches, [](const OccupancySurvey &Data) {
        json::Object Own = toJson(Data.Covered);
        for (auto &[Key, Value] : toJson(Data.Profile))
          Own[Key] = std::move(Value);
        Own["unit"] = "waves a SIMD, over the SIMDs that ran any; cycles";
        Own["findings"] = toJson(findingsOf(Data));
        return Own;
      }));
}

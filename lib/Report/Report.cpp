//===- Report.cpp - The views of dispatches, as one page ------------------===//

#include "Report/Report.h"
#include "Export/ComparisonReport.h"
#include "Export/HotspotReport.h"
#include "Export/MemoryReport.h"
#include "Export/OccupancyReport.h"
#include "Export/ScopeReport.h"
#include "Export/SurveyReport.h"
#include "Export/Text.h"
#include "Report/TimelineData.h"
#include "Views/SourceTree.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace sqtt;

ProfileOptions Report::profileOptions(SurveyOptions Waves, Slice Part) {
  ProfileOptions All{std::move(Waves), std::move(Part)};
  All.Loops = All.Waits = All.Barriers = All.Occupancy = true;
  return All;
}

/// The files that the line tables name for what ran, the heaviest first.
static std::vector<std::string> sourcePaths(const Hotspots &Ranked) {
  SetVector<StringRef> Paths;
  for (const InstructionCost &Row : Ranked.Instructions)
    for (const SourceFrame &Frame : reverse(Row.Frames))
      if (!Frame.File.empty())
        Paths.insert(Frame.File);
  return {Paths.begin(), Paths.end()};
}

json::Array Report::addSources(Capture &Open, ArrayRef<std::string> Paths) {
  uint64_t Room = MaxSourceBytes;
  SourceFiles Files(Open.files().ViewerFolder, Options.Sources);
  return jsonArray(Paths, [&](const std::string &Path) {
    StringRef Text = Files.text(Path), Absence = "";
    if (Text.empty())
      Absence = Options.Sources.IsOff ? "off" : "missing";
    else if (Text.size() > Room)
      Absence = "large";
    else
      Room -= Text.size();
    return json::Object{
        {"file", jsonText(Path)},
        {"absence", textOrNull(Absence)},
        {"part", Absence.empty() ? json::Value(Out.addPart(Text)) : nullptr}};
  });
}

static json::Value countersJson(Capture &Open, const CounterSeries &Data) {
  if (Data.Rates.empty())
    return nullptr;
  std::vector<std::string> Names = Open.counterNames();
  while (Names.size() < Data.Rates.size())
    Names.push_back("Counter " + std::to_string(Names.size()));
  json::Array Series;
  for (auto [Name, Rates, Total] : zip(Names, Data.Rates, Data.Totals))
    Series.push_back(json::Object{{"name", jsonText(Name)},
                                  {"total", Total},
                                  {"rates", json::Array(Rates)}});
  return json::Object{{"bucket_cycles", Data.BucketCycles},
                      {"series", std::move(Series)}};
}

void Report::addTimeline(Capture &Open, const Profile &Data, json::Object &To) {
  TimelineOptions Budget;
  Budget.InFull = Options.InFull;
  if (Options.InFull)
    Budget.Steps = MaxChosenSteps;
  for (uint64_t *Each :
       {&Budget.Waves, &Budget.Steps, &Budget.Samples, &Budget.Marks})
    *Each /= Options.Dispatches;
  Timeline Recorded = recordTimeline(Open, Data, Budget);
  for (const EngineTimeline &Engine : Recorded.Engines)
    HasSteps |= any_of(Engine.Waves, [](const TimelineWave &Own) {
      return !Own.Steps.empty();
    });
  TimelineData Encoded = encodeTimeline(Open, Recorded);
  To["timeline"] =
      json::Object{{"tables", Out.addPart(std::move(Encoded.Tables))},
                   {"columns", Out.addPart(Encoded.Columns)}};
  To["counters"] = countersJson(Open, Recorded.Counters);
}

static json::Object treeJson(const SourceTree &Tree) {
  auto Row = [](const SourceTree::Node &Own) {
    return json::Object{
        {"depth", Own.Depth},         {"name", jsonText(Own.Name)},
        {"source", toJson(Own.Line)}, {"pc", toJson(Own.Heaviest)},
        {"cycles", Own.Cycles},       {"exposed", Own.Exposed}};
  };
  return json::Object{{"nodes", jsonArray(Tree.Nodes, Row)},
                      {"lines", jsonArray(Tree.Lines, Row)}};
}

static json::Object wordsJson(const Profile &Data) {
  constexpr unsigned LongestTitle = 120;
  return json::Object{
      {"title", jsonText(titleOf(Data.Covered, LongestTitle))},
      {"sample", describeSample(Data.Covered)},
      {"part", jsonText(describeSlice(Data.Options.Part))},
      {"limit", Data.Occupancy ? describeLimit(*Data.Occupancy) : ""}};
}

void Report::add(Capture &Open, const Profile &Data) {
  ReportStyle Style;
  // The files are embedded whole.
  Style.Sources.IsOff = true;
  auto Fields = [&](const ProfileReport &View, json::Object Own = {}) {
    View.AddJson(Own, Data, Style);
    return Own;
  };
  Hotspots Ranked = rankHotspots(Data, {Data.Options});
  json::Object Views{
      {"words", wordsJson(Data)},
      {"summary", Fields(SummaryReport, toJson(Data))},
      {"advise", Fields(AdviceReport)},
      {"annotate", Fields(ListingReport)},
      {"loops", Fields(LoopReport)},
      {"waits", Fields(WaitReport)},
      {"barriers", Fields(BarrierReport)},
      {"hotspots", toJson(Ranked, {true, true, true, true, true})},
      {"occupancy", toJson(Data.Occupancy.value_or(OccupancyProfile()))},
      {"tree", treeJson(buildSourceTree(Ranked))},
      {"markers", nullptr},
      {"memory", nullptr},
      {"sources", addSources(Open, sourcePaths(Ranked))}};
  Views["occupancy_findings"] =
      toJson(Data.Occupancy ? ArrayRef(Data.Occupancy->Findings)
                            : ArrayRef<Finding>());
  addTimeline(Open, Data, Views);
  if (any_of(Data.Covered.Engines, std::mem_fn(&EngineSurvey::ShaderWords))) {
    Views["markers"] = toJson(profileScopes(Open, {Data.Options.Waves}));
    Views["memory"] = toJson(measureMemoryUse(Open, {Data.Options.Waves}), {});
  }
  const Survey &Covered = Data.Covered;
  Dispatches.push_back(
      json::Object{{"dispatch", Covered.Number},
                   {"kernel", textOrNull(Covered.Kernels.empty()
                                             ? ""
                                             : Covered.Kernels.front().name())},
                   {"instruction_records", Covered.Waves.Instructions},
                   {"part", Out.addPart(std::move(Views))}});
}

void Report::add(const Comparison &Data) {
  Compared = Out.addPart(toJson(Data, SIZE_MAX));
}

void Report::write(raw_ostream &OS) {
  json::Object Causes;
  for (auto [Name, Words] : causeDescriptions())
    Causes[Name] = Words;
  Out.write(OS,
            Out.addPart(json::Object{{"dispatches", json::Array(Dispatches)},
                                     {"comparison", Compared},
                                     {"causes", std::move(Causes)}}));
}

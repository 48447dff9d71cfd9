//===- HtmlReport.cpp - The views of dispatches, as one page --------------===//

#include "Export/Html/HtmlReport.h"
#include "Export/Html/TimelineData.h"
#include "Support/ShortNames.h"
#include "Support/Text.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "TraceAnalysis/Diff/ComparisonReport.h"
#include "TraceAnalysis/Hotspots/HotspotReport.h"
#include "TraceAnalysis/Hotspots/SourceTree.h"
#include "TraceAnalysis/Markers/ScopeReport.h"
#include "TraceAnalysis/Memory/MemoryReport.h"
#include "TraceAnalysis/Occupancy/OccupancyReport.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace sqtt;

ProfileOptions Report::profileOptions(DecodeOptions Waves, Slice Part) {
  ProfileOptions All{std::move(Waves), std::move(Part)};
  All.TrackLoops = All.TrackWaits = All.TrackBarriers = All.TrackOccupancy =
      true;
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

json::Array Report::addSources(Capture &TheCapture,
                               ArrayRef<std::string> Paths) {
  uint64_t Room = MaxSourceBytes;
  SourceFiles Files(TheCapture, Options.Sources);
  json::Array Rows = jsonArray(Paths, [&](const std::string &Path) {
    const SourceFile &File = Files.find(Path);
    std::optional<SourceAbsence> Absence =
        File.Text.size() > Room ? SourceAbsence::Large : File.Absence;
    if (!Absence) {
      Room -= File.Text.size();
      Sources.add(Path, File);
    }
    return json::Object{
        {"file", jsonText(Path)},
        {"absence", textOrNull(Absence ? nameOf(*Absence) : "")},
        {"part", Absence ? nullptr : json::Value(Out.addPart(File.Text))}};
  });
  Sources.finish(Files);
  if (!Options.Sources.PrefixMap.empty() && !Paths.empty() &&
      Files.absent(SourceAbsence::Missing).size() == Paths.size())
    Diagnostics.push_back(
        {Diagnostic::Warning, "no_source",
         "--source-map leads to no file, not even to '" + Paths.front() + "'"});
  return Rows;
}

static json::Value countersJson(Capture &TheCapture,
                                const CounterSeries &Data) {
  if (Data.Rates.empty())
    return nullptr;
  std::vector<std::string> Names = TheCapture.counterNames();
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

void Report::addTimeline(Capture &TheCapture, const DispatchProfile &Data,
                         json::OStream &To) {
  TimelineOptions Budget;
  Budget.DetailedWaves = Options.InFull;
  if (Options.InFull)
    Budget.MaxInstructions = MaxChosenSteps;
  // A small part is dealt out equally, for traces that are denser than others.
  double Equal = 1 / double(Options.Dispatches), Share = Equal;
  if (Options.TraceBytes && Options.Dispatches > 1)
    Share = (Equal +
             7 * double(TheCapture.traceBytes()) / double(Options.TraceBytes)) /
            8;
  for (uint64_t *Each : {&Budget.MaxWaves, &Budget.MaxInstructions,
                         &Budget.MaxSamples, &Budget.MaxMarks})
    *Each = uint64_t(double(*Each) * Share);
  Timeline Recorded = recordTimeline(TheCapture, Data, Budget);
  for (const EngineTimeline &Engine : Recorded.Engines)
    HasSteps |= any_of(Engine.Waves, [](const TimelineWave &Own) {
      return !Own.Instructions.empty();
    });
  TimelineData Encoded = encodeTimeline(TheCapture, Recorded);
  To.attribute("timeline",
               json::Object{{"tables", Out.addPart(std::move(Encoded.Tables))},
                            {"columns", Out.addPart(Encoded.Columns)}});
  To.attribute("counters", countersJson(TheCapture, Recorded.Counters));
}

void Report::addMarkers(Capture &TheCapture, const DispatchProfile &Data,
                        json::OStream &To) {
  std::vector<Diagnostic> Warnings;
  auto Keep = [&](const DispatchInfo &Info) {
    for (const Diagnostic &Own : Info.Diagnostics)
      if (Own.Severity == Diagnostic::Warning &&
          none_of(concat<const Diagnostic>(Data.Info.Diagnostics, Warnings),
                  [&](const Diagnostic &Said) {
                    return Said.Message == Own.Message;
                  }))
        Warnings.push_back(Own);
  };
  if (any_of(Data.Info.Engines, std::mem_fn(&EngineInfo::ShaderWords))) {
    ScopeProfile Scopes = profileScopes(TheCapture, {Data.Options.Decode});
    MemoryUse Memory = measureMemoryUse(TheCapture, {Data.Options.Decode});
    for (const ScopeRow &Row : Scopes.Rows)
      FunctionNames.insert(Row.Name);
    To.attribute("markers", toJson(Scopes));
    To.attribute("memory", toJson(Memory, {}));
    Keep(Scopes.Info);
    // Without a site, it only says that addresses were not traced.
    if (!Memory.Sites.empty())
      Keep(Memory.Info);
  } else {
    To.attribute("markers", nullptr);
    To.attribute("memory", nullptr);
  }
  To.attribute("marker_warnings", toJson(Warnings));
  append_range(Diagnostics, Warnings);
}

/// The hotspots have the frames of what ran.
static void writeColdFrames(const DispatchProfile &Data, json::OStream &To) {
  SetVector<const ControlFlow *> Functions;
  for (const InstructionProfile &Row : make_second_range(Data.Instructions))
    if (Row.Inst && Row.Inst->Function)
      Functions.insert(Row.Inst->Function);
  for (const ControlFlow *Function : Functions)
    for (const ControlFlow::Node &Own : Function->Nodes) {
      if (Data.at(Own.Where).WaveCost.Hits)
        continue;
      std::vector<SourceFrame> Frames =
          Data.Model->capture().code().frames(Own.Where);
      if (Frames.size() > 1)
        To.value(json::Object{
            {"pc", toJson(Own.Where)},
            {"source", jsonArray(Frames, [](const SourceFrame &Frame) {
               return toJson(Frame);
             })}});
    }
}

static void writeTree(ArrayRef<SourceTree::Node> Nodes, json::OStream &To) {
  for (const SourceTree::Node &Own : Nodes)
    To.value(json::Object{{"depth", Own.Depth},
                          {"name", jsonText(Own.Name)},
                          {"source", toJson(Own.Line)},
                          {"pc", toJson(Own.HottestPC)},
                          {"cycles", Own.Cycles},
                          {"exposed", Own.Exposed}});
}

static json::Object wordsJson(const DispatchProfile &Data) {
  constexpr unsigned LongestTitle = 120;
  return json::Object{
      {"title", jsonText(titleOf(Data.Info, LongestTitle))},
      {"sample", describeSample(Data.Info)},
      {"part", jsonText(describeSlice(Data.Options.TheSlice))},
      {"limit", Data.Occupancy ? describeLimit(*Data.Occupancy) : ""}};
}

void Report::add(Capture &TheCapture, const DispatchProfile &Data) {
  ReportStyle Style;
  // The files are embedded whole.
  Style.Sources.OmitText = true;
  auto Fields = [&](const ProfileReport &View, json::Object Own = {}) {
    View.AddJson(Own, Data, Style);
    return Own;
  };
  Hotspots Ranked = rankHotspots(Data, {Data.Options});
  // A view is far larger as a value than as text, so one is held at a time.
  std::string Views;
  raw_string_ostream Text(Views);
  json::OStream To(Text);
  To.objectBegin();
  To.attribute("words", wordsJson(Data));
  To.attribute("summary", Fields(SummaryReport, toJson(Data)));
  To.attribute("advise", Fields(AdviceReport));
  To.attribute("annotate", Fields(ListingReport));
  To.attribute("loops", Fields(LoopReport));
  To.attribute("waits", Fields(WaitReport));
  To.attribute("barriers", Fields(BarrierReport));
  To.attribute("hotspots", toJson(Ranked, {true, true, true, true, true}));
  To.attributeArray("inlined", [&] { writeColdFrames(Data, To); });
  To.attribute("occupancy",
               toJson(Data.Occupancy.value_or(OccupancyProfile())));
  To.attribute("occupancy_findings",
               toJson(Data.Occupancy ? ArrayRef(Data.Occupancy->Diagnostics)
                                     : ArrayRef<Diagnostic>()));
  To.attributeObject("tree", [&] {
    SourceTree Tree = buildSourceTree(Ranked);
    To.attributeArray("nodes", [&] { writeTree(Tree.Nodes, To); });
    To.attributeArray("lines", [&] { writeTree(Tree.Lines, To); });
  });
  To.attribute("sources", addSources(TheCapture, sourcePaths(Ranked)));
  addTimeline(TheCapture, Data, To);
  addMarkers(TheCapture, Data, To);
  To.objectEnd();
  const DispatchInfo &Info = Data.Info;
  for (const KernelInfo &Kernel : Info.Kernels)
    FunctionNames.insert(Kernel.name());
  for (const PathCost &Path : Ranked.Paths)
    FunctionNames.insert(Path.Function);
  Dispatches.push_back(json::Object{
      {"dispatch", Info.Number},
      {"kernel",
       textOrNull(Info.Kernels.empty() ? "" : Info.Kernels.front().name())},
      {"instruction_records", Info.Waves.Instructions},
      {"part", Out.addPart(Views)}});
}

void Report::add(const Comparison &Data) {
  Compared = Out.addPart(toJson(Data, SIZE_MAX));
}

/// Pairs of a name that is too long for a label, and its abbreviation.
static json::Array abbreviations(ArrayRef<std::string> Names) {
  constexpr size_t LongestLabel = 60;
  json::Array Pairs;
  for (auto [Name, Short] : zip(Names, abbreviateNames(Names, LongestLabel)))
    if (Name != Short)
      Pairs.push_back(json::Array{jsonText(Name), jsonText(Short)});
  return Pairs;
}

void Report::write(raw_ostream &OS) {
  json::Object Causes;
  for (auto [Name, Words] : causeDescriptions())
    Causes[Name] = Words;
  Out.write(OS, Out.addPart(json::Object{
                    {"dispatches", json::Array(Dispatches)},
                    {"comparison", Compared},
                    {"short_names", abbreviations(to_vector(FunctionNames))},
                    {"causes", std::move(Causes)}}));
}

//===- HtmlReport.cpp - The views of dispatches, as one page --------------===//

#include "Export/Html/HtmlReport.h"
#include "Export/Html/TimelineData.h"
#include "Support/ShortNames.h"
#include "TraceAnalysis/Hotspots/SourceTree.h"
#include "TraceAnalysis/Markers/Scopes.h"
#include "TraceAnalysis/Memory/MemoryUse.h"
#include "TraceAnalysis/Stalls/ProfileFields.h"
#include "sqtt/Table/Writers.h"

using namespace llvm;
using namespace sqtt;

/// What the page needs of a dispatch besides its views.
struct HtmlReport::Supplement {
  struct Source {
    std::string Path;
    std::optional<SourceAbsence> Absence;
    std::optional<size_t> Part;
  };
  struct Counter {
    std::string Name;
    uint64_t Total;
    std::vector<double> Rates;
  };
  using Frames = std::pair<Pc, std::vector<SourceFrame>>;

  std::string Title;
  SourceTree Tree;
  std::vector<Frames> ColdFrames;
  std::vector<Source> Sources;
  size_t TimelineTables = 0, TimelineColumns = 0;
  uint64_t BucketCycles = 0;
  std::vector<Counter> Counters;
  std::vector<Diagnostic> MarkerWarnings;
};
using Supplement = HtmlReport::Supplement;

/// Every view but `info`, whose answer the summary has, and `what-if`, which
/// needs a change to try.
static ArrayRef<std::pair<std::string, View>> viewsInReport() {
  static const auto Views = [] {
    std::vector<std::pair<std::string, View>> Named;
#define SQTT_VIEW(Name, Command, Description)                                  \
  if (!is_contained({"info", "what-if"}, StringRef(Command)))                  \
    Named.emplace_back(convertToSnakeFromCamelCase(#Name), Name##View());
#include "sqtt/TraceAnalysis/Views.def"
    return Named;
  }();
  return Views;
}

static bool hasMarkers(AnalysisSet &Analyses) {
  return !Analyses.TheSlice.Regions.empty() ||
         scopesOf(Analyses).TracedCycles ||
         any_of(Analyses.info().Engines, std::mem_fn(&EngineInfo::ShaderWords));
}

static ViewFields<Supplement> dispatchPageFields() {
  ViewFields<Supplement> Record("Views");
  for (const auto &[Name, Shown] : viewsInReport())
    Record.add(Name, Shown.Record, "The view of that name.",
               [](auto &, auto &Context) -> auto & { return Context; });
  using Node = SourceTree::Node;
  auto NodeFields =
      Fields<Node>("TreeNode")
          .add("depth", Unit::Count, "The nodes above it.", &Node::Depth)
          .add("name", "Its function, line or opcode.", &Node::Name)
          .add("source", sourceFields(), "Its line.", &Node::Line)
          .add("pc", pcFields(), "Its hottest instruction.", &Node::HottestPC)
          .add("cycles", Unit::Cycles, "The waves' time in it.", &Node::Cycles)
          .add("exposed", Unit::Cycles, "The SIMDs' time in it.",
               &Node::Exposed);
  using Source = Supplement::Source;
  using Counter = Supplement::Counter;
  return Record.add("title", "The dispatch's title.", &Supplement::Title)
      .add("tree",
           Fields<SourceTree>()
               .add("nodes", NodeFields, "By function.", &SourceTree::Nodes)
               .add("lines", NodeFields, "By line.", &SourceTree::Lines),
           "The time as a tree, in depth-first order.", &Supplement::Tree)
      .add(
          "inlined",
          Fields<Supplement::Frames>()
              .add("pc", pcFields(), "Where it is.", &Supplement::Frames::first)
              .neverNull()
              .add("source", sourceFields(), "Its frames.",
                   &Supplement::Frames::second),
          "The inlined instructions that did not run. Hotspots have the rest.",
          &Supplement::ColdFrames)
      .add("sources",
           Fields<Source>("SourceFile")
               .add("file", "Its path.", &Source::Path)
               .add("absence", "Why its text is left out.",
                    [](auto &File) {
                      return File.Absence ? nameOf(*File.Absence) : "";
                    })
               .nullIfEmpty()
               .add("part", "The part that has its text.", &Source::Part),
           "The files that the code was compiled from.", &Supplement::Sources)
      .add("timeline",
           Fields<Supplement>()
               .add("tables", "The part with its JSON.",
                    &Supplement::TimelineTables)
               .add("columns", "The part with its numbers.",
                    &Supplement::TimelineColumns),
           "Where the timeline is.", Itself)
      .add("counters",
           Fields<Supplement>()
               .add("bucket_cycles", Unit::Cycles, "The length of each step.",
                    &Supplement::BucketCycles)
               .add("series",
                    Fields<Counter>()
                        .add("name", "Its name.", &Counter::Name)
                        .add("total", Unit::Count, "Its sum.", &Counter::Total)
                        .add("rates", Unit::PerCycle, "Its rate in each step.",
                             &Counter::Rates),
                    "The counters.", &Supplement::Counters),
           "The hardware counters over time.", Itself)
      .onlyIf([](auto &Extra) { return !Extra.Counters.empty(); })
      .add("occupancy_findings", diagnosticFields(),
           "Those of the occupancy that the summary lacks.",
           [](auto &, auto &Context) {
             return occupancyOfSlice(Context.Analyses).Diagnostics;
           })
      .add("marker_warnings", diagnosticFields(),
           "Those of the markers and the memory that the summary lacks.",
           &Supplement::MarkerWarnings);
}

/// Pairs of a name that is too long for a label, and its abbreviation.
static std::vector<std::array<std::string, 2>>
abbreviations(const HtmlReport::Index &Contents) {
  constexpr size_t LongestLabel = 60;
  auto Names = to_vector(Contents.FunctionNames);
  std::vector<std::array<std::string, 2>> Pairs;
  for (auto [Name, Short] : zip(Names, abbreviateNames(Names, LongestLabel)))
    if (Name != Short)
      Pairs.push_back({Name, Short});
  return Pairs;
}

static Fields<HtmlReport::Index> indexFields() {
  using Index = HtmlReport::Index;
  return Fields<Index>("Index")
      .add(
          "dispatches",
          Fields<Index::Entry>()
              .add("dispatch", "Its number.", &Index::Entry::Dispatch)
              .add("title", "Its title, with the whole path.",
                   &Index::Entry::Title)
              .add("kernel", "Its main kernel.", &Index::Entry::Kernel)
              .nullIfEmpty()
              .add("instruction_records", Unit::Count,
                   "Its traced instructions.",
                   &Index::Entry::InstructionRecords)
              .add("part", "The part that has its views.", &Index::Entry::Part),
          "The dispatches of the report.", &Index::Dispatches)
      .add("comparison", "The part that has their comparison.",
           &Index::ComparisonPart)
      .add("short_names", "Pairs of a long name and its abbreviation.",
           abbreviations);
}

std::vector<FieldSchema> HtmlReport::schemas() {
  return {indexFields().schema(), dispatchPageFields().schema(),
          comparisonFields().schema()};
}

HtmlReport::HtmlReport(ReportOptions Options) : Options(std::move(Options)) {
  // The files are embedded whole, and not line by line.
  OfViews.Sources.OmitText = true;
  OfViews.Flags = this->Options.Flags;
}

void HtmlReport::require(AnalysisSet &Analyses) const {
  for (const View &Shown : make_second_range(viewsInReport()))
    Shown.Require({Analyses, OfViews});
}

size_t HtmlReport::addPart(const Table &Record) {
  std::string Text;
  raw_string_ostream OS(Text);
  writeJson(OS, Record[0], /*Indent=*/0);
  return Parts.addPart(Text);
}

void HtmlReport::addSources(Capture &TheCapture, const Hotspots &Ranked,
                            Supplement &Extra) {
  SetVector<StringRef> Paths;
  for (const InstructionCost &Row : Ranked.Instructions)
    for (const SourceFrame &Frame : reverse(Row.Frames))
      if (!Frame.File.empty())
        Paths.insert(Frame.File);
  uint64_t Room = MaxSourceBytes;
  SourceFiles Files(TheCapture, Options.Sources);
  for (StringRef Path : Paths) {
    Supplement::Source &Added = Extra.Sources.emplace_back();
    Added.Path = Path;
    const SourceFile &File = Files.find(Added.Path);
    Added.Absence =
        File.Text.size() > Room ? SourceAbsence::Large : File.Absence;
    if (Added.Absence)
      continue;
    Room -= File.Text.size();
    Sources.add(Added.Path, File);
    Added.Part = Parts.addPart(File.Text);
  }
  Sources.finish(Files);
  if (!Options.Sources.PrefixMap.empty() && !Paths.empty() &&
      Files.absent(SourceAbsence::Missing).size() == Paths.size())
    Diagnostics.push_back({Diagnostic::Warning, "no_source",
                           "--source-map leads to no file, not even to '" +
                               Paths.front().str() + "'"});
}

void HtmlReport::addTimeline(AnalysisSet &Analyses, Supplement &Extra) {
  Capture &TheCapture = Analyses.TheCapture;
  TimelineOptions Budget;
  Budget.DetailedWaves = Options.DetailedWaves;
  if (Options.DetailedWaves)
    Budget.MaxInstructions = MaxChosenInstructions;
  // Most of the room goes by the size of the trace. An eighth is dealt out
  // equally, for traces that are denser than others.
  double Share = 1 / double(Options.Dispatches);
  if (Options.TraceBytes && Options.Dispatches > 1)
    Share = (Share +
             7 * double(TheCapture.traceBytes()) / double(Options.TraceBytes)) /
            8;
  for (uint64_t *Limit : {&Budget.MaxWaves, &Budget.MaxInstructions,
                          &Budget.MaxSamples, &Budget.MaxMarks})
    *Limit = uint64_t(double(*Limit) * Share);
  Timeline Recorded = recordTimeline(TheCapture, profileOf(Analyses), Budget);
  for (const EngineTimeline &Engine : Recorded.Engines)
    HasDetailedWaves |= any_of(Engine.Waves, [](const TimelineWave &Shown) {
      return !Shown.Instructions.empty();
    });
  TimelineData Encoded = encodeTimeline(TheCapture, Recorded);
  Extra.TimelineTables = Parts.addPart(std::move(Encoded.Tables));
  Extra.TimelineColumns = Parts.addPart(Encoded.Columns);

  const CounterSeries &Series = Recorded.Counters;
  std::vector<std::string> Names = TheCapture.counterNames();
  Extra.BucketCycles = Series.BucketCycles;
  for (auto [Number, Rates] : enumerate(Series.Rates))
    Extra.Counters.push_back(
        {Number < Names.size() ? Names[Number] : "Counter " + utostr(Number),
         Series.Totals[Number], Rates});
}

static std::vector<Supplement::Frames>
findColdFrames(const DispatchProfile &Profile) {
  std::vector<Supplement::Frames> Cold;
  for (const ControlFlow *Function : Profile.functionsThatRan())
    for (const ControlFlow::Node &Node : Function->Nodes)
      if (!Profile.at(Node.Where).WaveCost.Hits)
        if (auto Frames = Profile.Model->capture().code().frames(Node.Where);
            Frames.size() > 1)
          Cold.emplace_back(Node.Where, std::move(Frames));
  return Cold;
}

static std::vector<Diagnostic> findMarkerWarnings(AnalysisSet &Analyses) {
  std::vector<Diagnostic> Candidates = scopesOf(Analyses).Info.Diagnostics;
  // Without a site, the memory view only says that addresses were not traced.
  if (const MemoryUse &Memory = memoryUseOf(Analyses); !Memory.Sites.empty())
    append_range(Candidates, Memory.Info.Diagnostics);
  std::set<StringRef> Messages;
  for (const Diagnostic &Shown : profileOf(Analyses).Info.Diagnostics)
    Messages.insert(Shown.Message);
  std::vector<Diagnostic> Warnings;
  for (const Diagnostic &Candidate : Candidates)
    if (Candidate.Severity == Diagnostic::Warning &&
        Messages.insert(Candidate.Message).second)
      Warnings.push_back(Candidate);
  return Warnings;
}

void HtmlReport::add(AnalysisSet &Analyses) {
  constexpr unsigned LongestTitle = 120;
  const DispatchProfile &Profile = profileOf(Analyses);
  const DispatchInfo &Info = Profile.Info;
  Hotspots Ranked = rankHotspots(Profile, {});
  Supplement Extra;
  Table Described = dispatchFields().tabulate(Info);
  Extra.Title = titleOf(Described[0], LongestTitle);
  Extra.Tree = buildSourceTree(Ranked);
  Extra.ColdFrames = findColdFrames(Profile);
  addSources(Analyses.TheCapture, Ranked, Extra);
  addTimeline(Analyses, Extra);
  if (hasMarkers(Analyses)) {
    Extra.MarkerWarnings = findMarkerWarnings(Analyses);
    append_range(Diagnostics, Extra.MarkerWarnings);
    for (const ScopeRow &Row : scopesOf(Analyses).Rows)
      Contents.FunctionNames.insert(Row.Name);
  }
  for (const KernelInfo &Kernel : Info.Kernels)
    Contents.FunctionNames.insert(Kernel.name());
  for (const PathCost &Path : Ranked.Paths)
    Contents.FunctionNames.insert(Path.Function);
  Contents.Dispatches.push_back(
      {Info.Number, titleOf(Described[0], UINT16_MAX),
       Info.Kernels.empty() ? "" : Info.Kernels.front().name(),
       Info.Waves.Instructions,
       addPart(dispatchPageFields().tabulate(Extra, {Analyses, OfViews}))});
}

void HtmlReport::add(const Comparison &Compared) {
  Contents.ComparisonPart =
      addPart(comparisonFields().tabulate(Compared, SIZE_MAX));
}

void HtmlReport::write(raw_ostream &OS) {
  Parts.write(OS, addPart(indexFields().tabulate(Contents)));
}

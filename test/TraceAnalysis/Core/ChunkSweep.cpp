//===- ChunkSweep.cpp - Run every view at several chunk sizes -------------===//
//
// Prints each output of a capture that depends on the size of the chunks or on
// the number of threads, and then how many outputs were compared.
//
//===----------------------------------------------------------------------===//

#include "Export/Dump/Dump.h"
#include "Export/Perfetto/Trace.h"
#include "TraceAnalysis/Hotspots/Statistics.h"
#include "TraceAnalysis/Stalls/DispatchProfile.h"
#include "sqtt/Table/Writers.h"
#include "sqtt/TraceAnalysis/View.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace sqtt;

static cl::list<std::string> Paths(cl::Positional, cl::OneOrMore);
static cl::list<size_t> Sizes("chunk-bytes", cl::CommaSeparated, cl::OneOrMore);
static cl::opt<size_t> Patience("patience-bytes",
                                cl::init(CaptureOptions().PatienceBytes));
static cl::opt<bool> ComparesWithWhole(
    "against-whole",
    cl::desc("Compare with a decoder that has all the patience it needs"));
static cl::opt<bool> SkipsExports("views-only");
static cl::opt<std::string> Scope("scope");
static cl::opt<std::string> Region("region");
static ExitOnError Check("sqtt-chunk-sweep: ");

using Outputs = std::map<std::string, std::string>;

static void addViews(DispatchSelection Selection, StringRef Part,
                     const Slice &TheSlice, Outputs &Results) {
  Selection.TheSlice = TheSlice;
  std::vector<View> Views = {
#define SQTT_VIEW(Name, Command, Description) Name##View(),
#include "sqtt/TraceAnalysis/Views.def"
  };
  for (const Table &Result : Check(runViews(Selection, Views))) {
    raw_string_ostream OS(
        Results[Result[0].field().RecordName + " of " + Part.str()]);
    writeJson(OS, Result[0]);
  }
}

static void addExports(Capture &TheCapture, const DecodeOptions &Decode,
                       Outputs &Results) {
  raw_string_ostream Dump(Results["dump"]);
  dumpRecords(Dump, TheCapture,
              {Decode,
               /*ShowWaves=*/true,
               /*ShowInstructions=*/true,
               /*ShowStates=*/true,
               /*ShowOthers=*/true,
               {}});
  raw_string_ostream Sums(Results["statistics"]);
  for (const StatisticsRow &Row : gatherStatistics(TheCapture, Decode).Rows)
    Sums << Row.LineNumber << ' ' << Row.Hits << ' ' << Row.Latency << ' '
         << Row.Stall << ' ' << Row.Idle << '\n';
  raw_string_ostream Timeline(Results["perfetto"]);
  PerfettoTrace(Timeline, {Decode, Slice()}, 1).add(TheCapture);
}

/// No view shows the sums of squares, from which `diff` finds its noise.
static void addVariance(Capture &TheCapture, const DecodeOptions &Decode,
                        Outputs &Results) {
  AnalysisSet Analyses(TheCapture, Decode);
  requireProfile(Analyses).TrackVariance = true;
  Analyses.run();
  raw_string_ostream OS(Results["variance"]);
  for (const auto &Row : make_second_range(profileOf(Analyses).Instructions))
    OS << uint64_t(Row.SumOfSquares) << '\n';
}

static Outputs outputsOf(const DispatchSelection &Selection) {
  Outputs Results;
  Slice OneWave, Window, InScope;
  OneWave.Wave = 1;
  Window.From = 3000;
  Window.To = 60000;
  InScope.Scope = Scope;
  addViews(Selection, "all", {}, Results);
  addViews(Selection, "a wave", OneWave, Results);
  addViews(Selection, "a window", Window, Results);
  if (!Scope.empty())
    addViews(Selection, "a scope", InScope, Results);
  if (!Region.empty()) {
    Slice InRegion;
    InRegion.Regions = {Check(CodeRegion::parse(Region))};
    InRegion.Scope = InRegion.Regions.front().Name;
    addViews(Selection, "a region", InRegion, Results);
  }
  Check(Selection.forEach(1, [&](Capture &TheCapture) {
    addVariance(TheCapture, Selection.Decode, Results);
    if (!SkipsExports)
      addExports(TheCapture, Selection.Decode, Results);
    return Error::success();
  }));
  return Results;
}

int main(int Argc, char **Argv) {
  cl::ParseCommandLineOptions(Argc, Argv);
  unsigned Compared = 0, Different = 0;
  for (const std::string &Path : Paths) {
    DispatchSelector Selector;
    Selector.Paths = {Path};
    DispatchSelection Selection;
    Check(Selection.select(Selector));
    Selection.Decode.Threads = 1;
    Selection.Options.ChunkBytes = SIZE_MAX;
    Selection.Options.PatienceBytes = ComparesWithWhole ? SIZE_MAX : Patience;
    const Outputs Wanted = outputsOf(Selection);
    Selection.Options.PatienceBytes = Patience;
    for (auto [Index, Size] : enumerate(Sizes)) {
      Selection.Options.ChunkBytes = Size;
      Selection.Decode.Threads = Index % 2 ? 1 : 8;
      for (const auto &[Name, Text] : outputsOf(Selection)) {
        ++Compared;
        const std::string &Reference = Wanted.at(Name);
        if (Text == Reference)
          continue;
        ++Different;
        constexpr size_t Context = 60;
        size_t First = llvm::mismatch(Text, Reference).first - Text.begin();
        First -= std::min(First, Context);
        outs() << Path << ": " << Name << " differs in chunks of " << Size
               << " bytes:\n";
        outs().write_escaped(Text.substr(First, 2 * Context)) << '\n';
        outs().write_escaped(Reference.substr(First, 2 * Context)) << '\n';
      }
    }
  }
  outs() << Compared << " outputs compared, " << Different << " differ\n";
  return Different != 0;
}

// Defines a view that counts each traced wave's instructions, and runs it
// beside the toolkit's `hotspots`. The two share one decode.

#include <deque>
#include <sqtt/Table/Writers.h>
#include <sqtt/TraceAnalysis/CommonFields.h>
#include <sqtt/TraceAnalysis/View.h>

using namespace sqtt;

namespace {
struct WaveLength {
  uint64_t Wave, Instructions;
};

/// Engines are decoded in parallel, so each has a consumer of its own.
struct LengthCounter final : EngineConsumer {
  explicit LengthCounter(SliceFilter Filter) : Filter(std::move(Filter)) {}
  // The chunks of the running waves come in turn.
  void onChunk(const WaveChunk &Chunk) override {
    Selected[Chunk.Index] += llvm::count(Filter.select(Chunk), 1);
  }
  void onTracedWave(const TracedWave &W) override {
    if (uint64_t Count = std::exchange(Selected[W.Index], 0))
      Lengths.push_back({W.Number, Count});
  }

  SliceFilter Filter;
  std::array<uint64_t, WaveChunk::MaxInFlight> Selected = {};
  std::vector<WaveLength> Lengths;
};

struct LengthAnalysis final : Analysis {
  using Analysis::Analysis;
  EngineConsumer &addEngine(size_t Engine) override {
    return Counters.emplace_back(SliceFilter(Analyses, Engine));
  }
  void finish(const DispatchInfo &) override {
    for (const LengthCounter &Counter : Counters)
      llvm::append_range(Lengths, Counter.Lengths);
  }

  std::deque<LengthCounter> Counters;
  std::vector<WaveLength> Lengths;
};
} // namespace

static View lengthsView() {
  auto Length =
      Fields<WaveLength>()
          .add("wave", "Its number in its engine.", &WaveLength::Wave)
          .add("instructions", Unit::Count,
               "The instructions that it executed.", &WaveLength::Instructions);
  return {[](const ViewContext &Context) {
            Context.Analyses.require<LengthAnalysis>();
          },
          ViewFields<ViewContext>("Lengths")
              .include(dispatchFields(),
                       [](const ViewContext &Context) {
                         return Context.Analyses.info();
                       })
              .add("lengths", Length, "The traced waves.",
                   [](const ViewContext &Context) {
                     return Context.Analyses.get<LengthAnalysis>().Lengths;
                   })};
}

int main(int Argc, char **Argv) {
  if (Argc != 2) {
    llvm::errs() << "usage: own-view CAPTURE\n";
    return 1;
  }
  llvm::ExitOnError Check("own-view: ");
  DispatchSelector Selector;
  Selector.Paths = {Argv[1]};
  DispatchSelection Selection;
  Check(Selection.select(Selector));
  std::vector<Table> Results =
      Check(runViews(Selection, {lengthsView(), hotspotsView()}));

  writeCsv(llvm::outs(),
           Check(flatten(Results[0][0]["dispatches"], "lengths")));
  for (Cell Dispatch : Results[1][0]["dispatches"].items())
    llvm::outs() << "cycles: " << Dispatch["total.cycles"].count() << '\n';
}

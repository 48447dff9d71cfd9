//===- CaptureHealth.cpp - Whether a capture can be trusted ---------------===//

#include "TraceAnalysis/Core/CaptureHealth.h"
#include "TraceAnalysis/Core/Diagnostics.h"
#include <deque>

using namespace llvm;
using namespace sqtt;

namespace {

class HitCounter final : public EngineConsumer {
public:
  explicit HitCounter(SliceFilter Filter) : Filter(std::move(Filter)) {}

  uint64_t RecordBudget = 0;
  bool HasSkipped = false;
  std::vector<std::pair<Pc, uint64_t>> Hits;

private:
  bool wantsWave(uint64_t) override {
    HasSkipped |= RecordBudget == 0;
    return RecordBudget != 0;
  }
  void onNumberedWave(Wave &W, uint64_t Number) override {
    RecordBudget -= std::min<uint64_t>(RecordBudget, W.Instructions.size());
    HitsByCode.resize(W.Code->size());
    for (auto [Record, IsInSlice] :
         zip(W.Instructions, Filter.select(W, Number)))
      HitsByCode[Record.code()] += IsInSlice;
  }
  void finish(const EngineInfo &, const CodeTable *Code) override {
    for (auto [Index, Count] : enumerate(HitsByCode))
      if (Count)
        Hits.emplace_back(Index ? Code->pc(Index) : Pc(), Count);
  }

  SliceFilter Filter;
  std::vector<uint64_t> HitsByCode;
};

} // namespace

bool sqtt::diagnoseDamagedDebugInfo(Capture &TheCapture, DispatchInfo &Info) {
  for (const KernelInfo &Kernel : Info.Kernels)
    if (Kernel.Tally.StitchedWaves)
      TheCapture.code().frames(Kernel.Entry);
  std::vector<Diagnostic> Damage = TheCapture.code().debugInfoDiagnostics();
  if (Damage.empty())
    return false;
  erase_if(Info.Diagnostics,
           [&](const Diagnostic &Diag) { return Diag.Kind == Damage[0].Kind; });
  append_range(Info.Diagnostics, Damage);
  putWarningsFirst(Info.Diagnostics);
  return true;
}

void sqtt::diagnoseMissingLines(Capture &TheCapture, DispatchInfo &Info,
                                uint64_t RecordsWithSource) {
  if (!diagnoseDamagedDebugInfo(TheCapture, Info) && !RecordsWithSource &&
      Info.Waves.Pcs.total() > Info.Waves.Pcs.Unknown)
    Info.Diagnostics.push_back(
        {Diagnostic::Note, "no_lines", "the code has no line information",
         "Compile with -gline-tables-only, or with -g."});
}

namespace {
struct HealthAnalysis final : Analysis {
  using Analysis::Analysis;

  EngineConsumer &addEngine(size_t Engine) override {
    constexpr double SampleRecords = 1 << 21;
    Capture &TheCapture = Analyses.TheCapture;
    HitCounter &Counter = Counters.emplace_back(SliceFilter(Analyses, Engine));
    // Each engine gets the share of the sample that it has of the bytes. Other
    // analyses may stitch every wave anyway.
    Counter.RecordBudget =
        ChecksAllWaves || Analyses.size() > 1 || !Analyses.TheSlice.isWhole()
            ? UINT64_MAX
            : 1 + uint64_t(SampleRecords *
                           double(TheCapture.bytes(Engine).Size) /
                           double(TheCapture.traceBytes() + 1));
    return Counter;
  }

  void finish(const DispatchInfo &Info) override {
    Result.Info = Info;
    std::map<Pc, uint64_t> Hits;
    for (const HitCounter &Counter : Counters) {
      Result.IsSample |= Counter.HasSkipped;
      for (auto [PC, Count] : Counter.Hits)
        Hits[PC] += Count;
    }
    for (auto [PC, Count] : Hits) {
      Result.RecordsChecked += Count;
      Result.RecordsWithCode += PC.isKnown() ? Count : 0;
      if (PC.isKnown() && !Analyses.TheCapture.code().frames(PC).empty())
        Result.RecordsWithSource += Count;
    }
    if (!Result.RecordsChecked && Info.Waves.Traced)
      Result.Info.Diagnostics.push_back(
          Analyses.explainEmptySlice("traced instruction"));
    else
      diagnoseMissingLines(Analyses.TheCapture, Result.Info,
                           Result.RecordsWithSource);
  }

  bool ChecksAllWaves = false;
  std::deque<HitCounter> Counters;
  CaptureHealth Result;
};
} // namespace

void sqtt::requireHealth(AnalysisSet &Analyses, bool ChecksAllWaves) {
  Analyses.require<HealthAnalysis>().ChecksAllWaves |= ChecksAllWaves;
}

const CaptureHealth &sqtt::healthOf(AnalysisSet &Analyses) {
  return Analyses.get<HealthAnalysis>().Result;
}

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

  std::vector<std::pair<Pc, uint64_t>> Hits;

private:
  void onChunk(const WaveChunk &Chunk) override {
    HitsByCode.resize(Chunk.Code->size());
    uint64_t *Counts = HitsByCode.data();
    const uint8_t *IsInSlice = Filter.select(Chunk).data();
    for (Instruction Record : Chunk.Instructions)
      Counts[Record.code()] += *IsInSlice++;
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
    return Counters.emplace_back(SliceFilter(Analyses, Engine));
  }

  void finish(const DispatchInfo &Info) override {
    Result.Info = Info;
    std::map<Pc, uint64_t> Hits;
    for (const HitCounter &Counter : Counters)
      for (auto [PC, Count] : Counter.Hits)
        Hits[PC] += Count;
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

  std::deque<HitCounter> Counters;
  CaptureHealth Result;
};
} // namespace

void sqtt::requireHealth(AnalysisSet &Analyses) {
  Analyses.require<HealthAnalysis>();
}

const CaptureHealth &sqtt::healthOf(AnalysisSet &Analyses) {
  return Analyses.get<HealthAnalysis>().Result;
}

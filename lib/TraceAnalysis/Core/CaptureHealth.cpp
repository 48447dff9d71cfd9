//===- CaptureHealth.cpp - Whether a capture can be trusted ---------------===//

#include "TraceAnalysis/Core/CaptureHealth.h"
#include "TraceAnalysis/Core/Diagnostics.h"

using namespace llvm;
using namespace sqtt;

namespace {

class HitCounter final : public EngineConsumer {
public:
  uint64_t RecordBudget = 0;
  bool HasSkipped = false;
  std::vector<std::pair<Pc, uint64_t>> Hits;

private:
  bool wantsWave(uint64_t) override {
    HasSkipped |= RecordBudget == 0;
    return RecordBudget != 0;
  }
  void onWave(Wave &W) override {
    RecordBudget -= std::min<uint64_t>(RecordBudget, W.Instructions.size());
    HitsByCode.resize(W.Code->size());
    for (const Instruction &Record : W.Instructions)
      ++HitsByCode[Record.code()];
  }
  void finish(const EngineInfo &, const CodeTable *Code) override {
    for (auto [Index, Count] : enumerate(HitsByCode))
      if (Index && Count)
        Hits.emplace_back(Code->pc(Index), Count);
  }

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

CaptureHealth sqtt::checkHealth(Capture &TheCapture,
                                const HealthOptions &Options) {
  // Each engine gets the share of the sample that it has of the bytes.
  std::vector<HitCounter> Counters(TheCapture.files().Engines.size());
  for (auto [Engine, Counter] : enumerate(Counters))
    Counter.RecordBudget =
        Options.SampleRecords == UINT64_MAX
            ? UINT64_MAX
            : 1 + uint64_t(double(Options.SampleRecords) *
                           double(TheCapture.bytes(Engine).Size) /
                           double(TheCapture.traceBytes() + 1));
  CaptureHealth Result;
  Result.Info = decodeDispatch(
      TheCapture, Options.Decode,
      [&](size_t Engine) -> EngineConsumer & { return Counters[Engine]; });
  std::map<Pc, uint64_t> Hits;
  for (const HitCounter &Counter : Counters) {
    Result.IsSample |= Counter.HasSkipped;
    for (auto [PC, Count] : Counter.Hits)
      Hits[PC] += Count;
  }
  for (auto [PC, Count] : Hits)
    if (!TheCapture.code().frames(PC).empty())
      Result.RecordsWithSource += Count;
  diagnoseMissingLines(TheCapture, Result.Info, Result.RecordsWithSource);
  return Result;
}

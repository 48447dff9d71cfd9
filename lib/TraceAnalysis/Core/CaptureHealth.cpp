//===- CaptureHealth.cpp - Can I trust this capture? ----------------------===//

#include "TraceAnalysis/Core/CaptureHealth.h"
#include "TraceAnalysis/Core/Diagnostics.h"

using namespace llvm;
using namespace sqtt;

namespace {

class HitCounter final : public EngineConsumer {
public:
  uint64_t Allowance = 0;
  bool HasSkipped = false;
  std::vector<std::pair<Pc, uint64_t>> Hits;

private:
  bool wants(uint64_t) override {
    HasSkipped |= Allowance == 0;
    return Allowance != 0;
  }
  void onWave(Wave &W) override {
    Allowance -= std::min<uint64_t>(Allowance, W.Instructions.size());
    ByCode.resize(W.Code->size());
    for (const Instruction &Record : W.Instructions)
      ++ByCode[Record.code()];
  }
  void finish(const EngineInfo &, const CodeTable *Code) override {
    for (auto [Index, Count] : enumerate(ByCode))
      if (Index && Count)
        Hits.emplace_back(Code->pc(Index), Count);
  }

  std::vector<uint64_t> ByCode;
};

} // namespace

bool sqtt::noteDamagedLines(Capture &TheCapture, DispatchInfo &Info) {
  for (const KernelInfo &Kernel : Info.Kernels)
    if (Kernel.Tally.Stitched)
      TheCapture.code().frames(Kernel.Entry);
  std::vector<Diagnostic> Damage = TheCapture.code().debugInfoDiagnostics();
  if (Damage.empty())
    return false;
  erase_if(Info.Diagnostics,
           [&](const Diagnostic &Said) { return Said.Kind == Damage[0].Kind; });
  append_range(Info.Diagnostics, Damage);
  putWarningsFirst(Info.Diagnostics);
  return true;
}

void sqtt::noteMissingLines(Capture &TheCapture, DispatchInfo &Info,
                            uint64_t WithSource) {
  if (!noteDamagedLines(TheCapture, Info) && !WithSource &&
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
    Counter.Allowance =
        Options.SampleRecords == UINT64_MAX
            ? UINT64_MAX
            : 1 + uint64_t(double(Options.SampleRecords) *
                           double(TheCapture.bytes(Engine).Size) /
                           double(TheCapture.traceBytes() + 1));
  CaptureHealth Result;
  Result.Info = decodeDispatch(
      TheCapture, Options.Waves,
      [&](size_t Engine) -> EngineConsumer & { return Counters[Engine]; });
  std::map<Pc, uint64_t> Hits;
  for (const HitCounter &Counter : Counters) {
    Result.IsSample |= Counter.HasSkipped;
    for (auto [Where, Count] : Counter.Hits)
      Hits[Where] += Count;
  }
  for (auto [Where, Count] : Hits)
    if (!TheCapture.code().frames(Where).empty())
      Result.WithSource += Count;
  noteMissingLines(TheCapture, Result.Info, Result.WithSource);
  return Result;
}

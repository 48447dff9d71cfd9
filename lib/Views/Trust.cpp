//===- Trust.cpp - Can I trust this capture? ------------------------------===//

#include "Views/Trust.h"
#include "Views/Diagnosis.h"

using namespace llvm;
using namespace sqtt;

namespace {

class HitCounter final : public EngineView {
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
  void finish(const EngineSurvey &, const CodeTable *Code) override {
    for (auto [Index, Count] : enumerate(ByCode))
      if (Index && Count)
        Hits.emplace_back(Code->pc(Index), Count);
  }

  std::vector<uint64_t> ByCode;
};

} // namespace

bool sqtt::noteDamagedLines(Capture &Open, Survey &Covered) {
  for (const KernelSurvey &Kernel : Covered.Kernels)
    if (Kernel.Tally.Stitched)
      Open.code().frames(Kernel.Entry);
  std::vector<Finding> Damage = Open.code().debugInfoFindings();
  if (Damage.empty())
    return false;
  erase_if(Covered.Findings,
           [&](const Finding &Said) { return Said.Kind == Damage[0].Kind; });
  append_range(Covered.Findings, Damage);
  putWarningsFirst(Covered.Findings);
  return true;
}

void sqtt::noteMissingLines(Capture &Open, Survey &Covered,
                            uint64_t WithSource) {
  if (!noteDamagedLines(Open, Covered) && !WithSource &&
      Covered.Waves.Pcs.total() > Covered.Waves.Pcs.Unknown)
    Covered.Findings.push_back(
        {Finding::Note, "no_lines", "the code has no line information",
         "Compile with -gline-tables-only, or with -g."});
}

Trust sqtt::assessTrust(Capture &Open, const TrustOptions &Options) {
  // Each engine gets the share of the sample that it has of the bytes.
  std::vector<HitCounter> Counters(Open.files().Engines.size());
  for (auto [Engine, Counter] : enumerate(Counters))
    Counter.Allowance = Options.SampleRecords == UINT64_MAX
                            ? UINT64_MAX
                            : 1 + uint64_t(double(Options.SampleRecords) *
                                           double(Open.bytes(Engine).Size) /
                                           double(Open.traceBytes() + 1));
  Trust Result;
  Result.Covered =
      survey(Open, Options.Waves,
             [&](size_t Engine) -> EngineView & { return Counters[Engine]; });
  std::map<Pc, uint64_t> Hits;
  for (const HitCounter &Counter : Counters) {
    Result.IsSample |= Counter.HasSkipped;
    for (auto [Where, Count] : Counter.Hits)
      Hits[Where] += Count;
  }
  for (auto [Where, Count] : Hits)
    if (!Open.code().frames(Where).empty())
      Result.WithSource += Count;
  noteMissingLines(Open, Result.Covered, Result.WithSource);
  return Result;
}

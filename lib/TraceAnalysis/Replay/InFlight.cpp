//===- InFlight.cpp - The bytes that a CU has asked for -------------------===//

#include "TraceAnalysis/Replay/InFlight.h"

using namespace llvm;
using namespace sqtt;

std::optional<BytesInFlight> sqtt::measureInFlight(const Forecaster &Replays) {
  const Script *Traced = Replays.script();
  if (!Traced || !Traced->MemoryLatency)
    return std::nullopt;
  BytesInFlight Result{*Traced->MemoryLatency, 0, 0, std::nullopt};
  std::vector<std::pair<int64_t, double>> Changes;
  for (const Script::MemoryAccess &Access : Traced->Accesses) {
    const Script::Step &Issued = Traced->Steps[Access.StepIndex];
    if (!Access.IsVector || !Issued.Resource)
      continue;
    double Bytes = Traced->instOf(Issued)->Bytes * Replays.Profile.WaveSize;
    int64_t End = std::min(Issued.Issue + Access.Latency,
                           Traced->Waves[0].Begin + Traced->TracedCycles);
    Changes.insert(Changes.end(), {{Issued.Issue, Bytes}, {End, -Bytes}});
    Result.Mean += Bytes * double(End - Issued.Issue);
  }
  sort(Changes);
  double Bytes = 0;
  for (double Change : make_second_range(Changes))
    Result.Most = std::max(Result.Most, Bytes += Change);

  double Factor = Replays.untracedFactor();
  Result.Mean *= Factor / double(Traced->TracedCycles);
  Result.Most *= Factor;
  if (const Device &Gpu = Replays.Peaks.Gpu; Gpu.Model && Gpu.ClockHz)
    Result.Needed = double(Result.Latency) / *Gpu.ClockHz *
                    Gpu.Model->Bandwidth / Gpu.ComputeUnits;
  return Result;
}

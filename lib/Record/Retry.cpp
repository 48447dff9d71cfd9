//===- Retry.cpp - What a second run should change ------------------------===//

#include "Record/Retry.h"
#include "TraceAnalysis/Advice/CaptureAdvice.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

static bool anyEngine(ArrayRef<DispatchInfo> Dispatches,
                      function_ref<bool(const EngineInfo &)> Predicate) {
  return any_of(Dispatches, [&](const DispatchInfo &Info) {
    return any_of(Info.Engines, Predicate);
  });
}

/// Returns the flags of \p After that \p Before lacks, or gives another value.
static std::string changedFlags(const TraceSettings &Before,
                                const TraceSettings &After) {
  std::vector<std::string> Old = Before.flags(), New = After.flags(), Changed;
  for (StringRef Flag : {"--att-target-cu", "--att-simd-select",
                         "--att-shader-engine-mask", "--att-buffer-size"}) {
    auto OldFlag = find(Old, Flag), NewFlag = find(New, Flag);
    if (NewFlag != New.end() &&
        (OldFlag == Old.end() || OldFlag[1] != NewFlag[1]))
      Changed.push_back(Flag.str() + "=" + NewFlag[1]);
  }
  return join(Changed, " ");
}

std::optional<Retry> sqtt::planRetry(const TraceSettings &Settings,
                                     ArrayRef<DispatchInfo> Dispatches) {
  TraceSettings Next = Settings;
  // The traces show the generation better than the driver's list does.
  for (const DispatchInfo &Info : Dispatches)
    for (const EngineInfo &Engine : Info.Engines)
      if (Engine.Trace.Header)
        Next.Gpu.Format = Engine.Trace.Header->Format;
  const TraceSettings First = Next;
  const uint64_t Buffer = Settings.BufferSize.value_or(0);
  std::vector<StringRef> Reasons;

  if (CaptureAdvice Advice = adviseWhereToTrace(Dispatches);
      !Advice.flags().empty()) {
    Reasons.emplace_back("no wave ran where instructions were traced");
    if (Advice.TargetCu)
      Next.TargetCu = Advice.TargetCu;
    if (Advice.SimdSelect)
      Next.SimdSelect = Advice.SimdSelect;
    if (Advice.TraceAllEngines) {
      Next.EngineMask = UINT32_MAX;
      Next.BufferSize.reset();
    }
  }
  // A buffer may fill just as no wave is running.
  uint64_t NearlyFull = Buffer / Settings.tracedEngines() / 100 * 99;
  if (anyEngine(Dispatches, [&](const EngineInfo &Engine) {
        return Engine.Trace.Found.count(Anomaly::UnfinishedWave) ||
               Engine.Trace.Bytes >= NearlyFull;
      })) {
    Reasons.emplace_back("the trace ended before the kernel did");
    Next.BufferSize =
        std::max(Buffer, std::min(4 * Buffer, Next.largestBuffer()));
  }
  if (unsigned Simds = Next.SimdSelect.value_or(0xF);
      Next.Gpu.hasSimdMask() && popcount(Simds) > 1 &&
      anyEngine(Dispatches, [](const EngineInfo &Engine) {
        return Engine.Trace.Found.count(Anomaly::PacketsLost);
      })) {
    Reasons.emplace_back("the hardware dropped tokens");
    Next.SimdSelect = 1U << countr_zero(Simds);
  }
  if (Next.EngineMask != Settings.EngineMask) {
    // Only the mask and the buffer size are taken from the completed settings.
    // The traced unit stays as it was.
    TraceSettings Completed = Next;
    consumeError(Completed.complete());
    Next.EngineMask = Completed.EngineMask;
    Next.BufferSize = std::max(Completed.BufferSize, Settings.BufferSize);
  }
  std::string Changes = changedFlags(First, Next);
  if (Changes.empty())
    return std::nullopt;
  return Retry{Next, join(Reasons, ", and "), Changes};
}

//===- CaptureAdvice.cpp - What to trace next time ------------------------===//

#include "TraceAnalysis/Advice/CaptureAdvice.h"
#include "sqtt/ISA/FunctionReader.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

std::string CaptureAdvice::flags() const {
  std::vector<std::string> Flags;
  if (TargetCu)
    Flags.push_back("--att-target-cu=" + utostr(*TargetCu));
  if (SimdSelect)
    Flags.push_back("--att-simd-select=" + utostr(*SimdSelect));
  if (TraceAllEngines)
    Flags.emplace_back("--att-shader-engine-mask=0xFFFFFFFF");
  return join(Flags, " ");
}

namespace {
/// What tracing one SIMD or unit would have captured. A better yield compares
/// greater.
struct TraceYield {
  std::set<const DispatchInfo *> Dispatches;
  bool SentMarkers = false;
  uint64_t Waves = 0;

  bool operator<(const TraceYield &Other) const {
    return std::tuple(Dispatches.size(), SentMarkers, Waves) <
           std::tuple(Other.Dispatches.size(), Other.SentMarkers, Other.Waves);
  }
};
} // namespace

CaptureAdvice sqtt::adviseWhereToTrace(ArrayRef<DispatchInfo> Dispatches) {
  // Shader array 1 has higher numbers, and is never traced in detail.
  constexpr unsigned LastTargetCu = 15, AllSimds = 0xF;
  std::map<std::pair<unsigned, unsigned>, TraceYield> ByUnitAndSelect;
  std::optional<TraceHeader> Traced;
  for (const DispatchInfo &Info : Dispatches)
    for (const EngineInfo &Engine : Info.Engines) {
      if (!Engine.Trace.Header)
        continue;
      Traced = Engine.Trace.Header;
      for (auto [Place, Starts] : Engine.Occupancy.StartsBySimd) {
        if (Place / 4 > LastTargetCu)
          continue;
        TraceYield &Sum = ByUnitAndSelect[{
            Place / 4, hasFeature(Traced->Format, Feature::SimdMask)
                           ? AllSimds
                           : Place % 4}];
        Sum.Dispatches.insert(&Info);
        Sum.SentMarkers |= Engine.SendingSimds[Place];
        Sum.Waves += Starts;
      }
    }

  CaptureAdvice Advice;
  size_t WithDetail = count_if(
      Dispatches, [](const DispatchInfo &Info) { return Info.Waves.Traced; });
  auto Best = max_element(ByUnitAndSelect, less_second());
  if (!Traced || Best == ByUnitAndSelect.end()) {
    Advice.TraceAllEngines = !WithDetail;
  } else if (Best->second.Dispatches.size() > WithDetail) {
    auto [Unit, Select] = Best->first;
    bool IsMask = hasFeature(Traced->Format, Feature::SimdMask);
    bool IsSameSelect = Traced->TracedSimds == (IsMask ? Select : 1U << Select);
    if (Traced->TracedCu == Unit && IsSameSelect)
      return Advice;
    Advice.TargetCu = Unit;
    if (!IsMask || !IsSameSelect)
      Advice.SimdSelect = Select;
  }
  return Advice;
}

bool sqtt::mayFilterMarkers(Capture &TheCapture, const KernelInfo &Kernel) {
  Pc Entry = TheCapture.entryOrAssumed(Kernel.Entry);
  const Funcmap *Map = TheCapture.code().funcmapAt(Entry);
  std::optional<FunctionRange> Range = TheCapture.code().functionAt(Entry);
  std::optional<TraceFormat> Format = TheCapture.format();
  if (!Map || Map->Markers.empty() || !Range || !Format)
    return false;
  return any_of(
      readFunction(TheCapture.code(), *Format, {Range->Address, Entry.Object},
                   Range->Size),
      [&](const auto &Instruction) {
        const auto &[PC, Info] = Instruction;
        return Info.Class == InstClass::ScalarControl &&
               StringRef(TheCapture.code().text(PC)).contains("_HW_ID");
      });
}

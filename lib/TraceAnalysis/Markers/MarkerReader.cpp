//===- MarkerReader.cpp - A view that reads markers -----------------------===//

#include "TraceAnalysis/Markers/MarkerReader.h"

using namespace llvm;
using namespace sqtt;

const Funcmap *MarkerReader::funcmapAt(Pc Entry) {
  return TheCapture.code().funcmapAt(TheCapture.entryOrAssumed(Entry));
}

bool MarkerReader::wantsKernel(Pc Entry) {
  if (Options.Kernel.empty())
    return true;
  auto [It, IsNew] = Wanted.try_emplace(Entry, false);
  if (IsNew)
    It->second = Options.includes(TheCapture, Entry);
  return It->second;
}

// All kernels count here, so that choosing one does not change its times.
ClockLags MarkerReader::findLags() {
  MarkerConsumer NoMarkers;
  TraceConsumer NoRecords;
  MarkerOptions Own;
  Own.OnlyMeasure = true;
  MarkerDecoder Measuring(*this, NoMarkers, Own);
  TheCapture.decode(Engine, NoRecords,
                    {/*KeepTimelines=*/false,
                     /*MaxBytes=*/SIZE_MAX, &Measuring});
  return Measuring.finish().Lags;
}

WordConsumer *MarkerReader::words() {
  MarkerOptions Own;
  Own.FindLags = [this] { return findLags(); };
  return &Reader.emplace(static_cast<FuncmapSource &>(*this), *this, Own);
}

void MarkerReader::finish(const EngineInfo &, const CodeTable *) {
  if (Reader)
    Summary = Reader->finish();
  Reader.reset();
}

void MarkerTotals::add(const MarkerReader &View, unsigned Engine) {
  const MarkerSummary &More = View.Summary;
  Waves += More.Waves;
  Markers += More.Markers;
  PayloadWords += More.PayloadWords;
  IgnoredWords += More.IgnoredWords;
  Numeric += More.Numeric;
  Corrected += More.Corrected;
  Units.insert(View.Units.begin(), View.Units.end());
  for (const auto &[Kind, Found] : More.Faults)
    if (FirstEngine.try_emplace(Kind, Engine).second)
      Faults[Kind] = Found;
    else
      Faults[Kind].Count += Found.Count;
}

std::string sqtt::markerName(uint32_t Id, const FuncmapMarker *Row) {
  if (!Row)
    return "numeric_" + std::to_string(Id);
  return Row->Kind == MarkerKind::Function ? demangled(Row->Name) : Row->Name;
}

StringRef sqtt::actionName(MarkerAction Action) {
  constexpr StringRef Actions[] = {"point", "exit", "enter", "transition"};
  return Actions[static_cast<size_t>(Action)];
}

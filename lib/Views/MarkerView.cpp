//===- MarkerView.cpp - A view that reads markers -------------------------===//

#include "Views/MarkerView.h"

using namespace llvm;
using namespace sqtt;

const Funcmap *MarkerView::funcmapAt(Pc Entry) {
  return Open.code().funcmapAt(Open.entryOrAssumed(Entry));
}

bool MarkerView::wantsKernel(Pc Entry) {
  if (Options.Kernel.empty())
    return true;
  auto [It, IsNew] = Wanted.try_emplace(Entry, false);
  if (IsNew)
    It->second = Options.includes(Open, Entry);
  return It->second;
}

// All kernels count here, so that choosing one does not change its times.
ClockLags MarkerView::findLags() {
  MarkerConsumer NoMarkers;
  TraceConsumer NoRecords;
  MarkerOptions Own;
  Own.OnlyMeasure = true;
  MarkerDecoder Measuring(*this, NoMarkers, Own);
  Open.decode(Engine, NoRecords, /*KeepTimelines=*/false, /*Prefix=*/SIZE_MAX,
              &Measuring);
  return Measuring.finish().Lags;
}

WordConsumer *MarkerView::words() {
  MarkerOptions Own;
  Own.FindLags = [this] { return findLags(); };
  return &Reader.emplace(static_cast<FuncmapSource &>(*this), *this, Own);
}

void MarkerView::finish(const EngineSurvey &, const CodeTable *) {
  if (Reader)
    Summary = Reader->finish();
  Reader.reset();
}

void MarkerTotals::add(const MarkerView &View, unsigned Engine) {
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

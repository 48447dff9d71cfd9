//===- MarkerReader.cpp - The base of analyses of markers -----------------===//

#include "TraceAnalysis/Markers/MarkerReader.h"
#include "Format/RowText.h"

using namespace llvm;
using namespace sqtt;

const Funcmap *MarkerReader::funcmapAt(Pc Entry) {
  return TheCapture.code().funcmapAt(TheCapture.entryOrAssumed(Entry));
}

bool MarkerReader::wantsKernel(Pc Entry) {
  if (Options.KernelFilter.empty())
    return true;
  auto [It, IsNew] = IsKernelWanted.try_emplace(Entry, false);
  if (IsNew)
    It->second = Options.includesKernel(TheCapture, Entry);
  return It->second;
}

// The lags are measured over all kernels, so that filtering by kernel does not
// change any marker's time.
ClockLags MarkerReader::findLags() {
  MarkerConsumer NoMarkers;
  TraceConsumer NoRecords;
  MarkerOptions DecoderOptions;
  DecoderOptions.OnlyMeasure = true;
  MarkerDecoder Measuring(*this, NoMarkers, DecoderOptions);
  TheCapture.decode(Engine, NoRecords,
                    {/*KeepTimelines=*/false,
                     /*MaxBytes=*/SIZE_MAX, &Measuring});
  return Measuring.finish().Lags;
}

WordConsumer *MarkerReader::wordConsumer() {
  MarkerOptions DecoderOptions;
  DecoderOptions.FindLags = [this] { return findLags(); };
  return &Decoder.emplace(static_cast<FuncmapSource &>(*this), *this,
                          DecoderOptions);
}

void MarkerReader::finish(const EngineInfo &, const CodeTable *) {
  if (Decoder)
    Summary = Decoder->finish();
  Decoder.reset();
}

void MarkerTotals::add(const MarkerReader &Reader, unsigned Engine) {
  const MarkerSummary &EngineSummary = Reader.Summary;
  Waves += EngineSummary.Waves;
  Markers += EngineSummary.Markers;
  PayloadWords += EngineSummary.PayloadWords;
  IgnoredWords += EngineSummary.IgnoredWords;
  Numeric += EngineSummary.Numeric;
  Corrected += EngineSummary.Corrected;
  Units.insert(Reader.Units.begin(), Reader.Units.end());
  for (const auto &[Kind, Fault] : EngineSummary.Faults)
    if (FirstEngine.try_emplace(Kind, Engine).second)
      Faults[Kind] = Fault;
    else
      Faults[Kind].Count += Fault.Count;
}

std::string sqtt::markerName(uint32_t Id, const FuncmapMarker *Row) {
  if (!Row)
    return numericName(Id);
  return Row->Kind == MarkerKind::Function ? demangled(Row->Name) : Row->Name;
}

StringRef sqtt::actionName(MarkerAction Action) {
  constexpr StringRef Actions[] = {"point", "exit", "enter", "transition"};
  return Actions[static_cast<size_t>(Action)];
}

//===- MarkerReader.cpp - The base of analyses of markers -----------------===//

#include "TraceAnalysis/Markers/MarkerReader.h"
#include "Format/RowText.h"

using namespace llvm;
using namespace sqtt;

void ScopeFollower::begin(const MarkerWave &W) {
  Depths.resize(std::max<size_t>(Depths.size(), W.Index + 1));
  Depths[W.Index].reset();
}

bool ScopeFollower::followNamed(const DecodedMarker &Marker) {
  std::optional<uint32_t> &Depth = Depths[Marker.Wave->Index];
  if (Marker.Closes && Depth == Marker.Depth)
    Depth.reset();
  if (Depth || !Marker.opens())
    return Depth.has_value();
  auto [It, IsNew] = HasName.try_emplace({Marker.Row, Marker.Id});
  if (IsNew)
    It->second = markerName(Marker.Id, Marker.Row) == Name;
  if (It->second)
    Depth = Marker.Depth;
  return It->second;
}

MarkerReader::MarkerReader(AnalysisSet &Analyses, size_t Engine)
    : TheCapture(Analyses.TheCapture), Engine(Engine),
      TheSlice(Analyses.TheSlice), Options(Analyses.Decode),
      WaveOffset(TheSlice.Wave ? Analyses.bounds(Engine).WaveOffset
                               : std::nullopt) {}

bool MarkerReader::wantsWordsOf(const MarkerWave &W) {
  return TheSlice.hasSimd(W.Where.Simd) &&
         (!TheSlice.Wave || WaveOffset == W.Offset) && wantsKernel(W.Entry);
}

bool MarkerReader::wantsKernel(Pc Entry) {
  if (Options.KernelFilter.empty())
    return true;
  auto [It, IsNew] = IsKernelWanted.try_emplace(Entry, false);
  if (IsNew)
    It->second = Options.includesKernel(TheCapture, Entry);
  return It->second;
}

WordConsumer *MarkerReader::wordConsumer() {
  MarkerOptions DecoderOptions;
  DecoderOptions.FindLags = [this] { return TheCapture.clockLags(Engine); };
  return &Decoder.emplace(TheCapture, *this, DecoderOptions);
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

bool MarkerTotals::isOutsideSlice(const DispatchInfo &Info) const {
  bool HasWords = any_of(Info.Engines, std::mem_fn(&EngineInfo::ShaderWords));
  return !Info.Part.isWhole() && (Markers || (HasWords && Faults.empty()));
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

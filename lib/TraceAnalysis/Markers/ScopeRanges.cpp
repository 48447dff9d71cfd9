//===- ScopeRanges.cpp - Where waves are inside a named scope -------------===//

#include "TraceAnalysis/Markers/ScopeRanges.h"
#include "TraceAnalysis/Markers/MarkerReader.h"
#include "llvm/ADT/StringExtras.h"
#include <deque>

using namespace llvm;
using namespace sqtt;

namespace {
class RangeFinder final : public MarkerReader {
public:
  RangeFinder(Capture &TheCapture, size_t Engine, const DecodeOptions &Options,
              StringRef Name)
      : MarkerReader(TheCapture, Engine, Options), Name(Name) {}

  ScopeRanges Ranges;
  /// The scopes that traced waves entered, by their rows.
  std::map<const FuncmapMarker *, std::string> Names;

private:
  void onWaveEnd(const MarkerWave &W) override { Depths.erase(W.Offset); }
  void onMarkers(Batch<DecodedMarker> Markers) override {
    for (const DecodedMarker &Marker : Markers)
      if (Marker.Action != MarkerAction::Point &&
          Header.TracedCu == Marker.Wave->Where.Cu)
        addMarker(Marker);
  }

  void addMarker(const DecodedMarker &Marker) {
    uint64_t Wave = Marker.Wave->Offset;
    if (auto It = Depths.find(Wave);
        It != Depths.end() && Marker.Closes && It->second == Marker.Depth) {
      Depths.erase(It);
      Ranges[Wave].push_back(Marker.Word);
    }
    if (!Marker.opens())
      return;
    std::string &ScopeName = Names[Marker.Row];
    if (ScopeName.empty() || !Marker.Row)
      ScopeName = markerName(Marker.Id, Marker.Row);
    if (ScopeName == Name && Depths.try_emplace(Wave, Marker.Depth).second)
      Ranges[Wave].push_back(Marker.Word);
  }

  StringRef Name;
  /// For each wave that is inside, the depth of its outermost visit.
  std::map<uint64_t, uint32_t> Depths;
};
} // namespace

std::vector<ScopeRanges>
sqtt::findScopeRanges(Capture &TheCapture, const DecodeOptions &Options,
                      StringRef Name, std::vector<Diagnostic> &Diagnostics) {
  std::deque<RangeFinder> Finders;
  for (size_t Engine = 0; Engine < TheCapture.files().Engines.size(); ++Engine)
    Finders.emplace_back(TheCapture, Engine, Options, Name);
  decodeDispatch(TheCapture, Options, [&](size_t Engine) -> EngineConsumer & {
    return Finders[Engine];
  });

  std::vector<ScopeRanges> RangesByEngine;
  std::set<std::string> Names;
  for (RangeFinder &Finder : Finders) {
    RangesByEngine.push_back(std::move(Finder.Ranges));
    for (const auto &RowAndName : Finder.Names)
      Names.insert(RowAndName.second);
  }
  if (all_of(RangesByEngine, std::mem_fn(&ScopeRanges::empty)))
    Diagnostics.push_back(
        {Diagnostic::Warning, "no_such_scope",
         ("no traced wave entered a scope called '" + Name + "'").str(),
         Names.empty() ? "None entered any; sqtt markers says why."
                       : "They entered: " + join(Names, ", ") + "."});
  return RangesByEngine;
}

//===- ViewerEngine.h - The viewer's files for one engine -------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_ROCPROFV3_VIEWERENGINE_H
#define SQTT_LIB_EXPORT_ROCPROFV3_VIEWERENGINE_H

#include "Export/Rocprofv3/ViewerMarkers.h"
#include "Support/StagedFolder.h"
#include "TraceAnalysis/Hotspots/Statistics.h"
#include "sqtt/ISA/ParsedInstruction.h"
#include "llvm/Support/JSON.h"

namespace sqtt {

/// An instruction's line number in `code.json`, and what it does to the
/// counters.
struct ViewerLine {
  uint32_t Number = 0;
  CounterEffect Effect;
};
using ViewerLines = std::map<Pc, ViewerLine>;

/// Writes the files that belong to one engine alone, and keeps its part of
/// those that all share.
class ViewerEngine final : public EngineConsumer {
public:
  ViewerEngine(StagedFolder &Folder, const ViewerLines &Lines, unsigned Number)
      : Number(Number), Folder(Folder), Lines(Lines) {}

  /// Has the shader data rewritten as plain markers.
  void decodeMarkers(Capture &TheCapture, size_t Engine,
                     const DecodeOptions &Options) {
    Markers.emplace(TheCapture, Engine, Options,
                    [this](Batch<ShaderData> Words) { writeWords(Words); });
  }

  const unsigned Number;
  std::optional<ViewerMarkers> Markers;
  /// Its entries in `filenames.json`.
  llvm::json::Object WaveFiles;
  llvm::json::Array ShaderDataFiles, OtherSimdFiles;
  std::vector<Occupancy> Occupancies;
  std::vector<ClockPair> ClockPairs;
  std::vector<Dispatch> Dispatches;
  std::vector<Event> Events;
  unsigned CounterBanks = 0;
  /// By WaveState: twice each time at which a wave left it, and one more than
  /// twice each time at which one entered it.
  std::vector<int64_t> StateChanges[5];

private:
  void onWave(Wave &W) override;
  void onOccupancy(Batch<Occupancy> Records) override {
    llvm::append_range(Occupancies, Records);
  }
  void onClockPairs(Batch<ClockPair> Records) override {
    llvm::append_range(ClockPairs, Records);
  }
  void onCounters(Batch<CounterSample> Records) override {
    llvm::append_range(Samples, Records);
  }
  void onDispatch(const Dispatch &Record) override {
    Dispatches.push_back(Record);
  }
  void onEvent(const Event &Record) override { Events.push_back(Record); }
  void onShaderData(Batch<ShaderData> Records) override {
    if (!Markers)
      writeWords(Records);
  }
  WordConsumer *wordConsumer() override {
    return Markers ? Markers->wordConsumer() : nullptr;
  }
  void onOtherSimd(Batch<OtherSimdInstruction> Records) override;
  void finish(const EngineInfo &, const CodeTable *) override;

  void writeWords(Batch<ShaderData> Records);
  void printWave(llvm::raw_ostream &OS, const Wave &W, size_t Serial) const;
  void printWaits(llvm::raw_ostream &OS, const Wave &W) const;

  StagedFolder &Folder;
  const ViewerLines &Lines;
  /// By Instruction::code().
  std::vector<const ViewerLine *> ByCode;
  std::vector<CounterSample> Samples;
};

/// Writes `[[a,b,...],...]`. A gigabyte of numbers is too much for json::Value.
template <typename Range, typename Cells>
void printRows(llvm::raw_ostream &OS, const Range &Items, Cells CellsOf) {
  const char *Before = "[[";
  for (const auto &Item : Items) {
    OS << std::exchange(Before, "],[");
    llvm::interleave(CellsOf(Item), OS, ",");
  }
  OS << (Before[0] == '[' ? "[]" : "]]");
}

template <typename... T> std::array<int64_t, sizeof...(T)> cells(T... Values) {
  return {static_cast<int64_t>(Values)...};
}

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_ROCPROFV3_VIEWERENGINE_H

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

/// Writes the files that belong to one engine alone, and keeps that engine's
/// records for the files that all engines share.
class ViewerEngine final : public EngineConsumer {
public:
  ViewerEngine(StagedFolder &Folder, const ViewerLines &Lines, unsigned Number)
      : Number(Number), Folder(Folder), Lines(Lines) {}

  /// Makes the engine write its shader data as plain markers; see
  /// ViewerMarkers.
  void decodeMarkers(Capture &TheCapture, size_t Engine,
                     const DecodeOptions &Options) {
    Markers.emplace(TheCapture, Engine, Options,
                    [this](Batch<ShaderData> Words) { writeWords(Words); });
  }

  const unsigned Number;
  std::optional<ViewerMarkers> Markers;
  /// The engine's entries in `filenames.json`.
  llvm::json::Object WaveFiles;
  llvm::json::Array ShaderDataFiles, OtherSimdFiles;
  std::vector<Occupancy> Occupancies;
  std::vector<ClockPair> ClockPairs;
  std::vector<Dispatch> Dispatches;
  std::vector<Event> Events;
  unsigned CounterBanks = 0;
  /// For each WaveState, the times at which a wave left or entered it. Each is
  /// doubled, and has its lowest bit set for an entry, so that sorting puts
  /// exits first.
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
  void printWave(llvm::json::OStream &JSON, const Wave &W, size_t Serial) const;
  void printWaits(llvm::json::OStream &JSON, const Wave &W) const;

  StagedFolder &Folder;
  const ViewerLines &Lines;
  /// The line of each instruction, by Instruction::code().
  std::vector<const ViewerLine *> LineByCode;
  std::vector<CounterSample> Samples;
};

/// Writes a JSON object with the attributes that \p Fill gives it.
void writeJsonObject(StagedFolder &Folder, const llvm::Twine &Name,
                     llvm::function_ref<void(llvm::json::OStream &)> Fill);

/// Writes one array of integers.
template <typename... Numbers>
void printRow(llvm::json::OStream &JSON, Numbers... Cells) {
  JSON.arrayBegin();
  (JSON.value(static_cast<int64_t>(Cells)), ...);
  JSON.arrayEnd();
}

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_ROCPROFV3_VIEWERENGINE_H

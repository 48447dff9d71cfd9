//===- ViewerEngine.h - The viewer's files for one engine -------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_ROCPROFV3_VIEWERENGINE_H
#define SQTT_LIB_EXPORT_ROCPROFV3_VIEWERENGINE_H

#include "Export/Rocprofv3/ViewerMarkers.h"
#include "Export/Rocprofv3/ViewerStates.h"
#include "TraceAnalysis/Core/WaveSpool.h"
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
  ViewerEngine(StagedFolder &Folder, Spool &Storage, const ViewerLines &Lines,
               unsigned Number)
      : Number(Number), Occupancies(Storage), ClockPairs(Storage),
        Dispatches(Storage), Events(Storage), States(Storage), Folder(Folder),
        Storage(Storage), Lines(Lines), Unfinished(Storage), Samples(Storage) {}

  /// Makes the engine write its shader data as plain markers; see
  /// ViewerMarkers.
  void decodeMarkers(Capture &TheCapture, size_t Engine,
                     const DecodeOptions &Options) {
    Markers.emplace(TheCapture, Engine, Options,
                    [this](Batch<ShaderData> Words) { writeWords(Words); });
  }

  /// Prints the engine's entry in `wave_filenames`, if it has one.
  void printWaveFiles(llvm::json::OStream &JSON) const;

  const unsigned Number;
  std::optional<ViewerMarkers> Markers;
  /// The engine's other entries in `filenames.json`.
  llvm::json::Array ShaderDataFiles, OtherSimdFiles;
  SpooledArray<Occupancy> Occupancies;
  SpooledArray<ClockPair> ClockPairs;
  SpooledArray<Dispatch> Dispatches;
  SpooledArray<Event> Events;
  unsigned CounterBanks = 0;
  StateChanges States;

private:
  struct Lifetime {
    int64_t Begin = 0, End = 0;
  };

  void onChunk(const WaveChunk &Chunk) override { Unfinished.add(Chunk); }
  void onTracedWave(const TracedWave &W) override;
  void onOccupancy(Batch<Occupancy> Records) override {
    Occupancies.append(Records.Data, Records.Size);
  }
  void onClockPairs(Batch<ClockPair> Records) override {
    ClockPairs.append(Records.Data, Records.Size);
  }
  void onCounters(Batch<CounterSample> Records) override {
    Samples.append(Records.Data, Records.Size);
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
  std::string waveFileName(unsigned Simd, unsigned Slot, size_t Serial) const;
  void printWave(llvm::json::OStream &JSON, const TracedWave &W,
                 const SpooledWave &Records, size_t Serial) const;
  void printWaits(llvm::json::OStream &JSON, const SpooledWave &Records) const;

  StagedFolder &Folder;
  Spool &Storage;
  const ViewerLines &Lines;
  WaveSpool Unfinished;
  /// The waves that have a file, by their SIMDs and slots.
  std::map<unsigned, std::map<unsigned, SpooledArray<Lifetime>>> Written;
  /// The line of each instruction, by Instruction::code().
  std::vector<const ViewerLine *> LineByCode;
  SpooledArray<CounterSample> Samples;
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

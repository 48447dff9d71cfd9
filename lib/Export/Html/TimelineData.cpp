//===- TimelineData.cpp - A timeline, for the page ------------------------===//

#include "Export/Html/TimelineData.h"
#include "Export/Dump/RecordWriter.h"
#include "Support/Text.h"
#include "TraceAnalysis/Core/Diagnostics.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;
using namespace sqtt;

namespace {

class Column {
public:
  void add(int64_t Value) {
    uint8_t Encoded[10];
    Bytes.append(Encoded, Encoded + encodeSLEB128(Value, Encoded));
    ++Count;
  }
  /// As the difference from the value before it.
  void addChange(int64_t Value) { add(Value - std::exchange(Last, Value)); }
  void write(raw_ostream &OS) const {
    encodeSLEB128(Count, OS);
    OS << Bytes;
  }

private:
  std::string Bytes;
  int64_t Count = 0, Last = 0;
};

/// Gives each distinct key a row in a JSON array.
template <typename Key> struct Interned {
  template <typename Describe> int64_t indexOf(const Key &Own, Describe Row) {
    auto [It, IsNew] = Indices.try_emplace(Own, Rows.size());
    if (IsNew)
      Rows.push_back(Row());
    return It->second;
  }

  std::map<Key, int64_t> Indices;
  json::Array Rows;
};

class Encoder {
public:
  explicit Encoder(Capture &TheCapture) : TheCapture(TheCapture) {}

  void addEngine(const EngineTimeline &Engine);
  TimelineData finish(const Timeline &Data);

private:
  /// In the order in which they are written.
  enum Columns : uint8_t {
    WaveLane,
    WaveBegin,
    WaveCycles,
    WaveFlags,
    WaveKernel,
    WaveNumber,
    WaveInstructions,
    WaveEvents,
    WaveSamples,
    StepRow,
    StepIdle,
    StepStall,
    StepIssue,
    SampleRow,
    SamplePhase,
    MarkLane,
    MarkBegin,
    MarkCycles,
    MarkName,
    MarkDepth,
    MarkValue,
    MarkUnclosed,
    ColumnCount
  };
  int64_t laneOf(Place Where);
  void addWave(const TimelineWave &Own, ArrayRef<int64_t> RowOf);

  Capture &TheCapture;
  Column All[ColumnCount];
  json::Array Engines;
  /// The names of those of the engine that is being added.
  json::Object Units;
  Interned<std::tuple<size_t, uint8_t, uint8_t, uint8_t>> Lanes;
  Interned<std::pair<Pc, std::string_view>> Rows;
  Interned<Pc> Kernels;
  Interned<std::string> Names;
};

} // namespace

int64_t Encoder::laneOf(Place Where) {
  return Lanes.indexOf({Engines.size(), Where.Cu, Where.Simd, Where.Slot}, [&] {
    Units[std::to_string(Where.Cu)] =
        unitName(TheCapture.format().value_or(TraceFormat::Gfx9), Where.Cu);
    return json::Array{Engines.size(), Where.Cu, Where.Simd, Where.Slot};
  });
}

void Encoder::addWave(const TimelineWave &Own, ArrayRef<int64_t> RowOf) {
  All[WaveLane].addChange(laneOf(Own.Placement));
  All[WaveBegin].addChange(Own.Begin);
  All[WaveCycles].add(Own.End - Own.Begin);
  All[WaveFlags].add(Own.HasStart | Own.HasEnd << 1);
  All[WaveKernel].add(Kernels.indexOf(
      Own.Entry, [&] { return jsonText(kernelName(TheCapture, Own.Entry)); }));
  All[WaveNumber].add(Own.Number ? int64_t(*Own.Number) : -1);
  All[WaveInstructions].add(int64_t(Own.NumInstructions));
  All[WaveEvents].add(int64_t(Own.Instructions.size()));
  All[WaveSamples].add(int64_t(Own.Samples.size()));
  for (const TimelineInstruction &Step : Own.Instructions) {
    All[StepRow].addChange(RowOf[Step.Row]);
    All[StepIdle].add(Step.Idle);
    All[StepStall].add(Step.Stall);
    All[StepIssue].add(Step.Issue);
  }
  for (TimelineSample Sample : Own.Samples) {
    All[SampleRow].addChange(RowOf[Sample.Row]);
    All[SamplePhase].add(static_cast<int64_t>(Sample.WavePhase));
  }
}

void Encoder::addEngine(const EngineTimeline &Engine) {
  std::vector<int64_t> RowOf;
  RowOf.reserve(Engine.Rows.size());
  for (const EngineTimeline::Row &Own : Engine.Rows)
    RowOf.push_back(Rows.indexOf({Own.PC, Own.Kind}, [&] {
      return json::Object{{"pc", toJson(Own.PC)},
                          {"kind", std::string(Own.Kind)}};
    }));
  uint64_t Sampled = 0, Cut = 0;
  std::set<unsigned> InFull;
  for (const TimelineWave &Own : Engine.Waves) {
    addWave(Own, RowOf);
    if (Own.Number && Own.NumInstructions &&
        Own.Instructions.size() == Own.NumInstructions)
      InFull.insert(*Own.Number);
    else if (Own.NumInstructions)
      ++(Own.Instructions.empty() ? Sampled : Cut);
  }
  for (const TimelineMark &Own : Engine.Marks) {
    const std::string &Name = Engine.Names[Own.Name];
    All[MarkLane].addChange(laneOf(Own.Placement));
    All[MarkBegin].addChange(Own.Begin);
    All[MarkCycles].add(Own.End ? *Own.End - Own.Begin : -1);
    All[MarkName].add(Names.indexOf(Name, [&] { return jsonText(Name); }));
    All[MarkDepth].add(Own.Depth);
    All[MarkValue].add(Own.Value ? int64_t(*Own.Value) : -1);
    All[MarkUnclosed].add(Own.IsUnclosed);
  }
  Engines.push_back(json::Object{
      {"engine", Engine.Number},
      {"units", std::exchange(Units, {})},
      {"cycles", json::Array(make_first_range(Engine.Knots))},
      {"axis", json::Array(make_second_range(Engine.Knots))},
      {"in_full", formatRanges(InFull)},
      {"waves_in_full", InFull.size()},
      {"waves_cut", Cut},
      {"waves_sampled", Sampled},
      {"marks_left_out", Engine.DroppedMarks},
      {"marks_cut_from", Engine.DroppedMarks ? Engine.FirstDroppedTime : 0}});
}

TimelineData Encoder::finish(const Timeline &Data) {
  constexpr StringLiteral Axes[] = {"own", "aligned", "unaligned"};
  TimelineData Result;
  Result.Tables = json::Object{{"axis", Axes[static_cast<size_t>(Data.Axis)]},
                               {"axis_notes", toJson(Data.AxisNotes)},
                               {"sample_cycles", Data.SampleCycles},
                               {"waves_left_out", Data.DroppedWaves},
                               {"engines", std::move(Engines)},
                               {"lanes", std::move(Lanes.Rows)},
                               {"rows", std::move(Rows.Rows)},
                               {"kernels", std::move(Kernels.Rows)},
                               {"names", std::move(Names.Rows)}};
  raw_string_ostream OS(Result.Columns);
  for (const Column &Own : All)
    Own.write(OS);
  return Result;
}

TimelineData sqtt::encodeTimeline(Capture &TheCapture, const Timeline &Data) {
  Encoder Own(TheCapture);
  for (const EngineTimeline &Engine : Data.Engines)
    Own.addEngine(Engine);
  return Own.finish(Data);
}

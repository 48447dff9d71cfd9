//===- TimelineData.cpp - A timeline, for the page ------------------------===//

#include "Export/Html/TimelineData.h"
#include "Export/Dump/RecordWriter.h"
#include "Support/Text.h"
#include "TraceAnalysis/Core/Diagnostics.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;
using namespace sqtt;

namespace {

class PackedColumn {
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
  template <typename Describe>
  int64_t indexOf(const Key &Wanted, Describe Row) {
    auto [It, IsNew] = Indices.try_emplace(Wanted, Rows.size());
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
  TimelineData finish(const Timeline &Recorded);

private:
  /// In the order in which they are written.
  enum Columns : uint8_t {
    WaveLane,
    WaveBegin,
    WaveCycles,
    WaveOverhang,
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
  void addWave(const TimelineWave &Shown, ArrayRef<int64_t> RowOf);

  Capture &TheCapture;
  PackedColumn Data[ColumnCount];
  json::Array Engines;
  /// The names of the CUs or WGPs of the engine that is being added.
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

void Encoder::addWave(const TimelineWave &Shown, ArrayRef<int64_t> RowOf) {
  Data[WaveLane].addChange(laneOf(Shown.Placement));
  Data[WaveBegin].addChange(Shown.Begin);
  Data[WaveCycles].add(Shown.End - Shown.Begin);
  Data[WaveOverhang].add(Shown.Overhang);
  Data[WaveFlags].add(Shown.HasStart | Shown.HasEnd << 1);
  Data[WaveKernel].add(Kernels.indexOf(Shown.Entry, [&] {
    return jsonText(kernelName(TheCapture, Shown.Entry));
  }));
  Data[WaveNumber].add(Shown.Number ? int64_t(*Shown.Number) : -1);
  Data[WaveInstructions].add(int64_t(Shown.NumInstructions));
  Data[WaveEvents].add(int64_t(Shown.Instructions.size()));
  Data[WaveSamples].add(int64_t(Shown.Samples.size()));
  for (const TimelineInstruction &Step : Shown.Instructions) {
    Data[StepRow].addChange(RowOf[Step.Row]);
    Data[StepIdle].add(Step.Idle);
    Data[StepStall].add(Step.Stall);
    Data[StepIssue].add(Step.Issue);
  }
  for (TimelineSample Sample : Shown.Samples) {
    Data[SampleRow].addChange(RowOf[Sample.Row]);
    Data[SamplePhase].add(static_cast<int64_t>(Sample.WavePhase));
  }
}

void Encoder::addEngine(const EngineTimeline &Engine) {
  std::vector<int64_t> RowOf;
  RowOf.reserve(Engine.Rows.size());
  for (const EngineTimeline::Row &Row : Engine.Rows)
    RowOf.push_back(Rows.indexOf({Row.PC, Row.Kind}, [&] {
      return json::Object{{"pc", toJson(Row.PC)},
                          {"kind", std::string(Row.Kind)}};
    }));
  uint64_t Sampled = 0, Cut = 0;
  std::set<unsigned> InFull;
  for (const TimelineWave &Shown : Engine.Waves) {
    addWave(Shown, RowOf);
    if (Shown.Number && Shown.NumInstructions &&
        Shown.Instructions.size() == Shown.NumInstructions)
      InFull.insert(*Shown.Number);
    else if (Shown.NumInstructions)
      ++(Shown.Instructions.empty() ? Sampled : Cut);
  }
  for (const TimelineMark &Mark : Engine.Marks) {
    const std::string &Name = Engine.Names[Mark.Name];
    Data[MarkLane].addChange(laneOf(Mark.Placement));
    Data[MarkBegin].addChange(Mark.Begin);
    Data[MarkCycles].add(Mark.End ? *Mark.End - Mark.Begin : -1);
    Data[MarkName].add(Names.indexOf(Name, [&] { return jsonText(Name); }));
    Data[MarkDepth].add(Mark.Depth);
    Data[MarkValue].add(Mark.Value ? int64_t(*Mark.Value) : -1);
    Data[MarkUnclosed].add(Mark.IsUnclosed);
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

TimelineData Encoder::finish(const Timeline &Recorded) {
  constexpr StringLiteral Axes[] = {"own", "aligned", "unaligned"};
  TimelineData Result;
  Result.Tables =
      json::Object{{"axis", Axes[static_cast<size_t>(Recorded.Axis)]},
                   {"axis_notes", toJson(Recorded.AxisNotes)},
                   {"sample_cycles", Recorded.SampleCycles},
                   {"waves_left_out", Recorded.DroppedWaves},
                   {"engines", std::move(Engines)},
                   {"lanes", std::move(Lanes.Rows)},
                   {"rows", std::move(Rows.Rows)},
                   {"kernels", std::move(Kernels.Rows)},
                   {"names", std::move(Names.Rows)}};
  raw_string_ostream OS(Result.Columns);
  for (const PackedColumn &Values : Data)
    Values.write(OS);
  return Result;
}

TimelineData sqtt::encodeTimeline(Capture &TheCapture,
                                  const Timeline &Recorded) {
  Encoder Writer(TheCapture);
  for (const EngineTimeline &Engine : Recorded.Engines)
    Writer.addEngine(Engine);
  return Writer.finish(Recorded);
}

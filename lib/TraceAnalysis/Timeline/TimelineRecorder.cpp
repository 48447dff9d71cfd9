//===- TimelineRecorder.cpp - The timeline of one engine ------------------===//

#include "TraceAnalysis/Timeline/TimelineRecorder.h"
#include "sqtt/Format/AddressSite.h"

using namespace llvm;
using namespace sqtt;

constexpr uint32_t MaxDepth = 16;

TimelineRecorder::TimelineRecorder(Capture &TheCapture, size_t Engine,
                                   const DispatchProfile &Profile,
                                   const TimelineOptions &Options,
                                   TimelineBudget Budget, CounterTally Counters,
                                   CodeLabeller &Labeller)
    : MarkerReader(TheCapture, Engine, Profile.Options.Decode),
      Counters(std::move(Counters)), Profile(Profile), Options(Options),
      Budget(std::move(Budget)), Unfinished(TheCapture.spool()),
      Paths(Labeller) {
  Result.Number = TheCapture.files().Engines[Engine].Number;
}

uint32_t TimelineRecorder::rowOf(const TracedWave &W, Instruction Record) {
  uint32_t Key = Record.code() << 4 | static_cast<uint32_t>(Record.category());
  auto [It, IsNew] = Rows.try_emplace(Key, Result.Rows.size());
  if (IsNew) {
    Pc PC = W.pcOf(Record);
    const StaticInstruction *Inst =
        PC.isKnown() ? Profile.Model->at(PC) : nullptr;
    Result.Rows.push_back({PC, Inst ? std::string_view(nameOf(Inst->Kind))
                                    : nameOf(Record.category())});
  }
  return It->second;
}

// Returns how many of the wave's instructions to keep. A wave that does not fit
// is kept in part only if it was asked for, or if no other wave was kept.
size_t TimelineRecorder::takeInstructionBudget(const TracedWave &W) {
  if (Options.DetailedWaves &&
      none_of(*Options.DetailedWaves, [&](const WaveRange &Range) {
        return Range.contains(Result.Number, W.Number);
      }))
    return 0;
  size_t Count = W.Instructions;
  if (Count > Budget.Instructions)
    Count =
        HasKeptInstructions && !Options.DetailedWaves ? 0 : Budget.Instructions;
  HasKeptInstructions |= Count != 0;
  Budget.Instructions -= Count;
  return Count;
}

void TimelineRecorder::onChunk(const WaveChunk &Chunk) {
  Unfinished.add(Chunk);
  if (Paths.covers(Chunk.Entry))
    Paths.walk(Chunk, *this);
}

// Each run is drawn as it was, so scopes that are interleaved take turns.
void TimelineRecorder::onRunBegin(const WaveChunk &Chunk, uint32_t Node,
                                  int64_t Time, uint32_t, const LabelUse &) {
  const LabelPaths::Node &Path = Paths[Node];
  if (!Path.Label)
    return;
  if (Path.Depth > MaxDepth || LabelRuns.size() >= Budget.LabelRuns) {
    ++Result.DroppedMarks;
    Result.FirstDroppedTime = std::min(Result.FirstDroppedTime, Time);
    return OpenRuns[Chunk.Index].push_back(Unrecorded);
  }
  auto [Name, IsNew] = LabelNames.try_emplace(Path.Label, Result.Names.size());
  if (IsNew)
    Result.Names.push_back(Path.Label->Name);
  OpenRuns[Chunk.Index].push_back(LabelRuns.size());
  LabelRuns.push_back(
      {Chunk.Where, Time, Time, Name->second, Path.Depth - 1, std::nullopt});
}

void TimelineRecorder::onRunEnd(const WaveChunk &Chunk, uint32_t Node,
                                int64_t Time, const LabelUse &) {
  std::vector<size_t> &Open = OpenRuns[Chunk.Index];
  if (!Paths[Node].Label)
    return;
  if (Open.back() != Unrecorded)
    LabelRuns[Open.back()].End = Time;
  Open.pop_back();
}

void TimelineRecorder::onTracedWave(const TracedWave &W) {
  SpooledWave Records = Unfinished.take(W);
  if (!hasRoomForWave())
    return;
  int64_t Lifetime = std::max<int64_t>(W.End - W.Begin, 0);
  TimelineWave &Recorded = Result.Waves.emplace_back();
  Recorded = {W.Where,    W.Entry,  W.Begin,  W.Begin + Lifetime,
              W.HasStart, W.HasEnd, W.Number, W.Instructions,
              {},         {}};
  if (!W.Instructions)
    return;
  size_t NumKept = takeInstructionBudget(W), Samples = 0;
  if (NumKept < W.Instructions)
    Samples = std::max<uint64_t>(Lifetime / Budget.SampleCycles, 1);
  Recorded.Instructions.reserve(NumKept);
  Recorded.Samples.reserve(Samples);
  auto NextSample = [&] {
    return Recorded.Samples.size() == Samples
               ? INT64_MAX
               : int64_t((double(Recorded.Samples.size()) + 0.5) *
                         double(Lifetime) / double(Samples));
  };
  auto Cycles = [](int64_t Count) {
    return uint32_t(std::min<int64_t>(Count, INT32_MAX));
  };
  int64_t SampleTime = NextSample();
  Records.forEachSpan(W, [&](Instruction Record, RecordSpan Span) {
    auto [IdleStart, Start, Issued, End] = Span;
    if (Recorded.Instructions.size() < NumKept)
      Recorded.Instructions.push_back(
          {rowOf(W, Record), Cycles(Start - IdleStart), Cycles(Issued - Start),
           Cycles(End - Issued)});
    for (; SampleTime < End; SampleTime = NextSample())
      Recorded.Samples.push_back(
          {rowOf(W, Record), SampleTime < Start    ? Phase::Idle
                             : SampleTime < Issued ? Phase::Stall
                                                   : Phase::Issue});
  });
}

// Ends need not be paired with starts.
void TimelineRecorder::onOccupancy(Batch<Occupancy> Records) {
  for (const Occupancy &Record : Records) {
    if (auto Previous = Running.find(slotOf(Record.Where));
        Previous != Running.end()) {
      TimelineWave &Recorded = OccupancyWaves[Previous->second];
      Recorded.End = std::max(Recorded.Begin, Record.Time);
      Recorded.HasEnd = !Record.IsStart;
      Running.erase(Previous);
    }
    if (!Record.IsStart || !Budget.Units[Record.Where.Cu] ||
        OccupancyWaves.size() >= Budget.Waves || !wantsKernel(Record.Entry))
      continue;
    Running[slotOf(Record.Where)] = OccupancyWaves.size();
    OccupancyWaves.push_back({Record.Where,
                              Record.Entry,
                              Record.Time,
                              Record.Time,
                              /*HasStart=*/true,
                              /*HasEnd=*/false,
                              std::nullopt,
                              0,
                              {},
                              {}});
  }
}

void TimelineRecorder::onCounters(Batch<CounterSample> Records) {
  for (const CounterSample &Record : Records)
    Counters.add(Record);
}

void TimelineRecorder::onClockPairs(Batch<ClockPair> Records) {
  for (ClockPair Record : Records)
    Clock.add(Record);
}

void TimelineRecorder::onWaveBegin(const MarkerWave &W) {
  MarkerReader::onWaveBegin(W);
  Scopes.resize(std::max<size_t>(Scopes.size(), W.Index + 1));
  Scopes[W.Index] = {{}, W.Begin};
}

// Half of the room is kept for the unit whose instructions are traced.
size_t TimelineRecorder::addMark(const DecodedMarker &Marker, int64_t Time) {

  auto [It, IsNew] = Names.try_emplace({Marker.Row, Marker.Id});
  if (IsNew && !(Marker.Row && AddressSite::fromRow(Marker.Id, *Marker.Row))) {
    It->second = Result.Names.size();
    Result.Names.push_back(markerName(Marker.Id, Marker.Row));
  }
  std::optional<uint32_t> Name = It->second;
  if (!Name)
    return Unrecorded;
  Place Placement = Marker.Wave->Where;
  bool IsOnUntracedUnit = Header.TracedCu && Header.TracedCu != Placement.Cu;
  bool IsDetailed = Budget.DetailedMarks &&
                    Budget.DetailedWaves.contains(Marker.Wave->Offset);
  bool HasRoom = IsDetailed ||
                 (SharedMarks < Budget.Marks &&
                  (!IsOnUntracedUnit || 2 * UntracedUnitMarks < Budget.Marks));
  if (!Budget.Units[Placement.Cu] || Marker.Depth >= MaxDepth || !HasRoom) {
    ++Result.DroppedMarks;
    Result.FirstDroppedTime = std::min(Result.FirstDroppedTime, Time);
    return Unrecorded;
  }
  Budget.DetailedMarks -= IsDetailed;
  SharedMarks += !IsDetailed;
  UntracedUnitMarks += IsOnUntracedUnit;
  Result.Marks.push_back({Placement, Time, std::nullopt, *Name, Marker.Depth,
                          Marker.Payload.Size == 1 && !Marker.IsPartial
                              ? std::optional(Marker.Payload.Data[0])
                              : std::nullopt});
  return Result.Marks.size() - 1;
}

// Clock correction may put a marker before the last one. It then takes no time.
void TimelineRecorder::onMarkers(Batch<DecodedMarker> Markers) {
  for (const DecodedMarker &Marker : Markers) {
    OpenScopes &Stack = Scopes[Marker.Wave->Index];
    int64_t Time = std::max(Stack.LastTime, Marker.Time);
    if (Marker.Action == MarkerAction::Point) {
      addMark(Marker, Time);
      continue;
    }
    Stack.LastTime = Time;
    if (Marker.Closes) {
      if (Stack.Marks.back() != Unrecorded)
        Result.Marks[Stack.Marks.back()].End = Time;
      Stack.Marks.pop_back();
    }
    if (Marker.opens())
      Stack.Marks.push_back(addMark(Marker, Time));
  }
}

void TimelineRecorder::onWaveEnd(const MarkerWave &W) {
  OpenScopes Stack = std::exchange(Scopes[W.Index], {});
  for (size_t Index : Stack.Marks)
    if (Index != Unrecorded) {
      Result.Marks[Index].End = std::max(
          Stack.LastTime, W.IsCut ? W.LastWord : W.End.value_or(W.LastWord));
      Result.Marks[Index].IsUnclosed = true;
    }
}

void TimelineRecorder::finish(const EngineInfo &Info, const CodeTable *Code) {
  MarkerReader::finish(Info, Code);
  for (size_t Index : make_second_range(Running))
    OccupancyWaves[Index].End =
        std::max(OccupancyWaves[Index].Begin, Info.Trace.EndTime);
  std::set<Slot> Traced;
  std::map<std::pair<Slot, int64_t>, int64_t> Ends;
  for (const TimelineWave &Seen : OccupancyWaves)
    if (Seen.HasEnd && isTraced(Header, Seen.Placement))
      Ends[{slotOf(Seen.Placement), Seen.Begin}] = Seen.End;
  for (TimelineWave &Recorded : Result.Waves) {
    Traced.insert(slotOf(Recorded.Placement));
    if (auto It = Ends.find({slotOf(Recorded.Placement), Recorded.Begin});
        It != Ends.end() && Recorded.HasEnd)
      Recorded.Overhang = Recorded.End - It->second;
  }
  for (TimelineWave &Recorded : OccupancyWaves)
    if (!Traced.count(slotOf(Recorded.Placement)))
      Result.Waves.push_back(std::move(Recorded));
  OccupancyWaves = {};
  sort(Result.Waves, [](const TimelineWave &A, const TimelineWave &B) {
    return std::tuple(slotOf(A.Placement), A.Begin, A.End, A.Number) <
           std::tuple(slotOf(B.Placement), B.Begin, B.End, B.Number);
  });
  // These lie below the scopes of markers, with which they need not nest.
  uint32_t MarkedDepths = 0;
  for (const TimelineMark &Mark : Result.Marks)
    if (Mark.End)
      MarkedDepths = std::max(MarkedDepths, Mark.Depth + 1);
  for (TimelineMark &Run : LabelRuns) {
    Run.Depth = std::min(Run.Depth + MarkedDepths, MaxDepth - 1);
    Result.Marks.push_back(Run);
  }
  sort(Result.Marks, [](const TimelineMark &A, const TimelineMark &B) {
    return std::tuple(slotOf(A.Placement), A.Begin, A.Depth, A.End, A.Name,
                      A.Value) < std::tuple(slotOf(B.Placement), B.Begin,
                                            B.Depth, B.End, B.Name, B.Value);
  });
}

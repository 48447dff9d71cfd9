//===- TimelineRecorder.cpp - The timeline of one engine ------------------===//

#include "TraceAnalysis/Timeline/TimelineRecorder.h"
#include "sqtt/Format/AddressSite.h"

using namespace llvm;
using namespace sqtt;

TimelineRecorder::TimelineRecorder(Capture &TheCapture, size_t Engine,
                                   const DispatchProfile &Data,
                                   const TimelineOptions &Options,
                                   TimelineBudget Budget, CounterTally Counters)
    : MarkerReader(TheCapture, Engine, Data.Options.Waves),
      Counters(std::move(Counters)), Data(Data), Options(Options),
      Budget(std::move(Budget)) {
  Result.Number = TheCapture.files().Engines[Engine].Number;
}

uint32_t TimelineRecorder::rowOf(const Wave &W, Instruction Record) {
  uint32_t Key = Record.code() << 4 | static_cast<uint32_t>(Record.category());
  auto [It, IsNew] = Rows.try_emplace(Key, Result.Rows.size());
  if (IsNew) {
    Pc Where = W.pcOf(Record);
    const StaticInstruction *Code =
        Where.isKnown() ? Data.Model->at(Where) : nullptr;
    Result.Rows.push_back({Where, Code ? std::string_view(nameOf(Code->Kind))
                                       : nameOf(Record.category())});
  }
  return It->second;
}

// A part of a wave is kept if that wave was asked for, or is the only one.
size_t TimelineRecorder::stepsFor(const Wave &W, uint64_t Number) {
  if (Options.InFull && none_of(*Options.InFull, [&](const WaveRange &Own) {
        return Own.contains(Result.Number, Number);
      }))
    return 0;
  size_t Count = W.Instructions.size();
  if (Count > Budget.Steps)
    Count = HasSteps && !Options.InFull ? 0 : Budget.Steps;
  HasSteps |= Count != 0;
  Budget.Steps -= Count;
  return Count;
}

void TimelineRecorder::onNumberedWave(Wave &W, uint64_t Number) {
  int64_t Life = std::max<int64_t>(W.End - W.Begin, 0);
  TimelineWave &Own = Result.Waves.emplace_back();
  Own = {W.Where,    W.Entry,  W.Begin, W.Begin + Life,
         W.HasStart, W.HasEnd, Number,  W.Instructions.size(),
         {},         {}};
  if (W.Instructions.empty())
    return;
  size_t Steps = stepsFor(W, Number), Samples = 0;
  if (Steps < W.Instructions.size())
    Samples = std::max<uint64_t>(Life / Budget.SampleCycles, 1);
  Own.Steps.reserve(Steps);
  Own.Samples.reserve(Samples);
  auto NextSample = [&] {
    return Own.Samples.size() == Samples
               ? INT64_MAX
               : int64_t((double(Own.Samples.size()) + 0.5) * double(Life) /
                         double(Samples));
  };
  auto Cycles = [](int64_t Count) {
    return uint32_t(std::min<int64_t>(Count, INT32_MAX));
  };
  int64_t Due = NextSample();
  forEachSpan(W, [&](Instruction Record, int64_t Before, int64_t Start,
                     int64_t Issued, int64_t End) {
    if (Own.Steps.size() < Steps)
      Own.Steps.push_back({rowOf(W, Record), Cycles(Start - Before),
                           Cycles(Issued - Start), Cycles(End - Issued)});
    for (; Due < End; Due = NextSample())
      Own.Samples.push_back({rowOf(W, Record), Due < Start    ? Phase::Idle
                                               : Due < Issued ? Phase::Stall
                                                              : Phase::Issue});
  });
}

// Ends need not be paired with starts.
void TimelineRecorder::onOccupancy(Batch<Occupancy> Records) {
  for (const Occupancy &Record : Records) {
    if (auto Found = Running.find(slotOf(Record.Where));
        Found != Running.end()) {
      TimelineWave &Own = Lives[Found->second];
      Own.End = std::max(Own.Begin, Record.Time);
      Own.HasEnd = !Record.IsStart;
      Running.erase(Found);
    }
    if (!Record.IsStart || !Budget.Units[Record.Where.Cu] ||
        Lives.size() >= Budget.Waves)
      continue;
    auto [It, IsNew] = Included.try_emplace(Record.Entry, false);
    if (IsNew)
      It->second = Data.Options.Waves.includes(TheCapture, Record.Entry);
    if (!It->second)
      continue;
    Running[slotOf(Record.Where)] = Lives.size();
    Lives.push_back({Record.Where,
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
  constexpr uint32_t MaxDepth = 16;
  auto [It, IsNew] = Names.try_emplace({Marker.Row, Marker.Id});
  if (IsNew && !(Marker.Row && AddressSite::fromRow(Marker.Id, *Marker.Row))) {
    It->second = Result.Names.size();
    Result.Names.push_back(markerName(Marker.Id, Marker.Row));
  }
  std::optional<uint32_t> Name = It->second;
  if (!Name)
    return Unrecorded;
  Place Where = Marker.Wave->Where;
  bool IsElsewhere = Header.TracedCu && Header.TracedCu != Where.Cu;
  bool IsChosen =
      Budget.ChosenMarks && Budget.Chosen.contains(Marker.Wave->Offset);
  bool HasRoom =
      IsChosen || (MarksShared < Budget.Marks &&
                   (!IsElsewhere || 2 * MarksElsewhere < Budget.Marks));
  if (!Budget.Units[Where.Cu] || Marker.Depth >= MaxDepth || !HasRoom) {
    ++Result.MarksLeftOut;
    Result.MarksCutFrom = std::min(Result.MarksCutFrom, Time);
    return Unrecorded;
  }
  Budget.ChosenMarks -= IsChosen;
  MarksShared += !IsChosen;
  MarksElsewhere += IsElsewhere;
  Result.Marks.push_back({Where, Time, std::nullopt, *Name, Marker.Depth,
                          Marker.Payload.Size == 1 && !Marker.IsPartial
                              ? std::optional(Marker.Payload.Data[0])
                              : std::nullopt});
  return Result.Marks.size() - 1;
}

// Clock correction may put a marker before the last one. It then takes no time.
void TimelineRecorder::onMarkers(Batch<DecodedMarker> Markers) {
  for (const DecodedMarker &Marker : Markers) {
    OpenScopes &Own = Scopes[Marker.Wave->Index];
    int64_t Time = std::max(Own.Done, Marker.Time);
    if (Marker.Action == MarkerAction::Point) {
      addMark(Marker, Time);
      continue;
    }
    Own.Done = Time;
    if (Marker.Closes) {
      if (Own.Marks.back() != Unrecorded)
        Result.Marks[Own.Marks.back()].End = Time;
      Own.Marks.pop_back();
    }
    if (Marker.opens())
      Own.Marks.push_back(addMark(Marker, Time));
  }
}

void TimelineRecorder::onWaveEnd(const MarkerWave &W) {
  OpenScopes Own = std::exchange(Scopes[W.Index], {});
  for (size_t Index : Own.Marks)
    if (Index != Unrecorded) {
      Result.Marks[Index].End =
          std::max(Own.Done, W.IsCut ? W.LastWord : W.End.value_or(W.LastWord));
      Result.Marks[Index].IsUnclosed = true;
    }
}

void TimelineRecorder::finish(const EngineInfo &Found, const CodeTable *Code) {
  MarkerReader::finish(Found, Code);
  for (size_t Index : make_second_range(Running))
    Lives[Index].End = std::max(Lives[Index].Begin, Found.Trace.EndTime);
  std::set<Slot> Traced;
  for (const TimelineWave &Own : Result.Waves)
    Traced.insert(slotOf(Own.Where));
  for (TimelineWave &Own : Lives)
    if (!Traced.count(slotOf(Own.Where)))
      Result.Waves.push_back(std::move(Own));
  Lives = {};
  sort(Result.Waves, [](const TimelineWave &A, const TimelineWave &B) {
    return std::tuple(slotOf(A.Where), A.Begin, A.End, A.Number) <
           std::tuple(slotOf(B.Where), B.Begin, B.End, B.Number);
  });
  sort(Result.Marks, [](const TimelineMark &A, const TimelineMark &B) {
    return std::tuple(slotOf(A.Where), A.Begin, A.Depth, A.End, A.Name,
                      A.Value) < std::tuple(slotOf(B.Where), B.Begin, B.Depth,
                                            B.End, B.Name, B.Value);
  });
}

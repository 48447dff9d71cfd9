//===- Output.cpp - Hand records on to the consumer -----------------------===//

#include "Decoder/Output.h"

using namespace sqtt;

template <typename List, typename T>
void Output::flush(List &Records, void (TraceConsumer::*Callback)(Batch<T>)) {
  if (!Records.empty())
    (Consumer.*Callback)({Records.data(), Records.size()});
  Records.clear();
}

void Output::begin(const TraceHeader &Header) {
  Summary.Header = Header;
  if (Options.Code) {
    Stitching = std::make_shared<StitchContext>(
        Header.Format, Options.Rules, *Options.Code, Options.Stitching);
    Summary.Code = {Stitching, &Stitching->Graph};
  }
  Consumer.onHeader(Header);
}

void Output::add(WaveChunk &Chunk) {
  passWords();
  Chunk.NotBefore = CommittedUntil;
  if (Options.Waves)
    Options.Waves->onChunk(Chunk);
  else if (Wave *Whole = WholeWaves.add(Chunk))
    Consumer.onWave(*Whole);
}

void Output::advanceWatermark(int64_t Held, int64_t Now, bool Commits) {
  if (Commits)
    CommittedUntil = std::exchange(LatestCommit, Now);
  if (Options.Waves)
    Options.Waves->onWatermark(std::max(CommittedUntil, std::min(Held, Now)));
}

void Output::add(const Occupancy &Record) {
  if (Occupancies.size() == BatchSize)
    flushOccupancy();
  if (!Occupancies.empty() && Record.Time < Occupancies.back().Time)
    OccupancyIsSorted = false;
  Occupancies.push_back(Record);
}

void Output::flushOccupancy() {
  passWords();
  if (!std::exchange(OccupancyIsSorted, true))
    sortByTime(Occupancies);
  for (Occupancy &Record : Occupancies)
    Record.Entry = Objects.resolveAgain(Record.Entry);
  flush(Occupancies, &TraceConsumer::onOccupancy);
}

// A dispatch whose code object is not known yet is held back, and so are the
// dispatches after it.
void Output::add(const Dispatch &Record) {
  constexpr size_t MaxWaiting = 1024;
  Dispatches.push_back(Record);
  if (Objects.resolveAgain(Dispatches.front().Entry).Object ||
      Dispatches.size() == MaxWaiting)
    flushDispatches();
}

void Output::flushDispatches() {
  for (Dispatch &Record : Dispatches) {
    Record.Entry = Objects.resolveAgain(Record.Entry);
    Consumer.onDispatch(Record);
  }
  Dispatches.clear();
}

WordConsumer *Output::passWords() {
  size_t Count = NextWord - Words.data();
  if (Options.Words && PassedWords < Count) {
    size_t First = std::exchange(PassedWords, Count);
    Options.Words->onWords({Words.data() + First, Count - First});
  }
  return Options.Words;
}

void Output::flushWords() {
  passWords();
  PassedWords = 0;
  if (size_t Count = std::exchange(NextWord, Words.data()) - Words.data())
    Consumer.onShaderData({Words.data(), Count});
}

void Output::makeRoomForWords() {
  constexpr size_t FirstSize = 64;
  size_t Count = Words.size();
  if (Count == BatchSize)
    return flushWords();
  Words.resize(std::clamp(2 * Count, FirstSize, BatchSize));
  NextWord = Words.data() + Count;
}

bool Output::load(const LoadedObject &Object, bool BeforeTrace) {
  if (!Objects.load(Object, BeforeTrace))
    return false;
  if (WordConsumer *Reader = passWords(); Reader && BeforeTrace)
    Reader->onEarlierObject(Object);
  return true;
}

OtherSimdInstruction *Output::addOtherSimd(size_t Count) {
  if (OtherSimd.size() + Count > BatchSize)
    flush(OtherSimd, &TraceConsumer::onOtherSimd);
  OtherSimd.resize(OtherSimd.size() + Count);
  return OtherSimd.data() + OtherSimd.size() - Count;
}

void Output::add(const ClockPair &Record) {
  if (ClockPairs.size() == BatchSize)
    flush(ClockPairs, &TraceConsumer::onClockPairs);
  ClockPairs.push_back(Record);
}

void Output::finish() {
  flushDispatches();
  flushOccupancy();
  flush(ClockPairs, &TraceConsumer::onClockPairs);
  flushWords();
  flush(OtherSimd, &TraceConsumer::onOtherSimd);
}

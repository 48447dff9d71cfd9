//===- EventMaker.h - Turns records into issue events -----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_EVENTMAKER_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_EVENTMAKER_H

#include "TraceAnalysis/Core/Cost.h"
#include "TraceAnalysis/Stalls/IssueEvent.h"

namespace sqtt {

/// Adds up the cost of each instruction of one engine, and makes the events
/// that the trackers read.
class EventMaker {
public:
  /// With \p FindsProducers, it fills in InstInfo::Producer.
  EventMaker(CodeModel &Model, TraceFormat Format, bool FindsProducers)
      : Model(Model), Format(Format), FindsProducers(FindsProducers) {}

  /// Only adds the records of \p Chunk to `Costs`.
  void charge(const WaveChunk &Chunk);
  /// Also appends their events to \p Wave. \p IsInSlice has a flag for each
  /// record, or is null if all are in it. The result lasts until the next call.
  NewEvents makeEvents(const WaveChunk &Chunk, const uint8_t *IsInSlice,
                       WaveEvents &Wave);

  /// These are indexed by IssueEvent::row(). A row is described when the first
  /// record uses it.
  std::vector<InstInfo> Rows;
  std::vector<Cost> Costs;

  /// Maps both rows of an instruction to the first.
  static uint32_t firstRowOf(uint32_t Row) {
    return Row < CategoryCount ? 0 : Row - (Row - CategoryCount) % 2;
  }

private:
  void makeRoom(const WaveChunk &Chunk);
  /// Returns the tag of the events of \p Record.
  uint32_t describe(const WaveChunk &Chunk, Instruction Record);
  /// Where the events of a chunk go.
  struct Target {
    IssueEvent *Events = nullptr;
    uint32_t *NextWaitEvent = nullptr;
    /// The position of the next event in its wave.
    uint32_t Position = 0;
  };
  /// Returns the tag of a record that is a landmark, or is not described yet.
  uint32_t passLandmark(const WaveChunk &Chunk, Instruction Record,
                        uint32_t Position);
  void convertOne(const WaveChunk &Chunk, size_t Index, bool IsInSlice,
                  Target *Into);
  /// Converts the records from \p Index on for as long as they are regular, and
  /// returns the index of the first that it left. \p Into may be null.
  static size_t convertBlocks(EventMaker *Maker, const WaveChunk *Chunk,
                              size_t Index, Target *Into);
  void convert(const WaveChunk &Chunk, const uint8_t *IsInSlice, Target *Into);
  void adjustTimes(const WaveChunk &Chunk, WaveEvents &Wave, size_t First);
  void addRemainder(const WaveChunk &Chunk, WaveEvents &Wave);

  CodeModel &Model;
  const TraceFormat Format;
  const bool FindsProducers;
  /// The tag of each row's events, or `Undescribed`.
  std::vector<uint32_t> Tags;
  static constexpr uint32_t Undescribed = UINT32_MAX;

  /// These are indexed by WaveChunk::Index.
  std::array<SpanWalker, WaveChunk::MaxInFlight> Spans;
  std::array<uint32_t, WaveChunk::MaxInFlight> LatestRows = {};
  /// The lists of the latest NewEvents.
  std::vector<size_t> Gaps;
  Buffer<uint32_t> Landmarks, WaitEvents;
};

} // namespace sqtt

#endif

//===- WaveSpool.h - Keep waves until they end ------------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_WAVESPOOL_H
#define SQTT_LIB_TRACEANALYSIS_CORE_WAVESPOOL_H

#include "Support/Files/Spool.h"
#include "TraceAnalysis/Core/Cost.h"
#include "sqtt/TraceAnalysis/DispatchInfo.h"

namespace sqtt {

/// All the records of one wave, most of which may be in a file.
struct SpooledWave {
  explicit SpooledWave(Spool &Storage)
      : Instructions(Storage), Timeline(Storage) {}

  SpooledArray<Instruction> Instructions;
  SpooledArray<StateSpan> Timeline;
  /// As in StitchResult.
  std::vector<std::pair<size_t, size_t>> RecoveredRanges;

  /// \p Record is the instruction at \p Index.
  Confidence confidenceOf(size_t Index, Instruction Record) const;
  /// Calls \p Visit with each record and its span. \p W is the same wave.
  template <typename Visitor>
  void forEachSpan(const WaveInfo &W, Visitor Visit) const {
    SpanWalker Walker;
    for (auto Next = Instructions.begin(); !Next.atEnd();) {
      Instruction Record = *Next;
      ++Next;
      Visit(Record, Next.atEnd() ? Walker.last(Record, W.End - W.Begin)
                                 : Walker.next(Record, (*Next).start()));
    }
  }
};

/// Serves an output that gives each wave in one piece, after its totals.
class WaveSpool {
public:
  explicit WaveSpool(Spool &Storage) : Storage(Storage) {}

  void add(const WaveChunk &Chunk);
  /// Removes the chunks of \p W. The result is empty if none was added.
  SpooledWave take(const TracedWave &W);

private:
  Spool &Storage;
  /// The key is WaveChunk::Index.
  std::map<uint8_t, SpooledWave> Running;
};

} // namespace sqtt

#endif

//===- ViewerStates.h - How many waves are in each state --------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_ROCPROFV3_VIEWERSTATES_H
#define SQTT_LIB_EXPORT_ROCPROFV3_VIEWERSTATES_H

#include "Support/Files/Spool.h"
#include "Support/Files/StagedFolder.h"
#include "sqtt/Decoder/Wave.h"
#include <deque>

namespace sqtt {

/// The times at which the waves of one engine changed their states. They are
/// sorted in runs of a fixed length, so that few are in memory at once.
class StateChanges {
public:
  explicit StateChanges(Spool &Storage) : Storage(Storage) {}

  void addWave(int64_t Begin, const SpooledArray<StateSpan> &Timeline);
  /// Must follow the last wave.
  void finish();

  /// A change holds its time above the state that was left and the state that
  /// was entered, in four bits each.
  std::deque<SpooledArray<int64_t>> SortedRuns;

private:
  void add(int64_t Time, unsigned Left, unsigned Entered);

  Spool &Storage;
  std::vector<int64_t> Unsorted;
};

/// Writes, for each state, how many waves of all \p Engines are in it from each
/// time on.
void writeStateCounts(StagedFolder &Folder, Spool &Storage,
                      llvm::ArrayRef<const StateChanges *> Engines);

} // namespace sqtt

#endif

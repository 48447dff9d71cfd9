//===- WaitCounters.h - Which instructions each wait retires ----*- C++ -*-===//
//
// The model behind the viewer's `waitcnt` lists: each counter has a queue of
// the instructions that it counts, and a wait for N retires all but the newest
// N.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_ISA_WAITCOUNTERS_H
#define SQTT_LIB_ISA_WAITCOUNTERS_H

#include "sqtt/Decoder/TraceFormat.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <deque>
#include <vector>

namespace sqtt {

/// Before gfx12, `Scalar` also counts LDS. On gfx9, `Load` also counts stores.
enum class WaitCounter : uint8_t {
  Bvh,
  Export,
  Sample,
  Scalar,
  Store,
  Load,
  Tensor,
  Async,
  Lds
};

/// What one instruction does to the counters.
struct CounterEffect {
  llvm::SmallVector<WaitCounter, 2> Raises;
  /// Whether it may finish before those that came earlier.
  bool IsUnordered = false;
  /// A flat instruction is in two counters, and takes no place in their queues.
  bool IsFlat = false;
  /// The counters that it waits for, and how many may remain in each.
  llvm::SmallVector<std::pair<WaitCounter, unsigned>, 2> Waits;

  static CounterEffect of(TraceFormat Format, llvm::StringRef Text);
};

/// Follows one wave.
class WaitLists {
public:
  using Retired = llvm::function_ref<void(const std::vector<uint32_t> &Lines)>;

  /// Calls \p Report once for each counter in which a wait retires something,
  /// but only once for a wait on all of them.
  void execute(const CounterEffect &Effect, uint32_t Line, Retired Report);

  void clear();

private:
  struct Queue {
    std::deque<uint32_t> Lines;
    std::vector<uint32_t> FlatLines;
    bool IsUnordered = false;
  } Queues[static_cast<size_t>(WaitCounter::Lds) + 1];
};

} // namespace sqtt

#endif // SQTT_LIB_ISA_WAITCOUNTERS_H

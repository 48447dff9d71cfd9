//===- WaitCounters.h - The model of a wave's wait counters -----*- C++ -*-===//
//
// A memory instruction raises a counter when it issues and lowers it when it
// finishes. A wait such as `s_waitcnt vmcnt(2)` holds the wave until the
// counter is at most 2. This is the live model of those counters: every view
// that blames a wait on the accesses behind it, the export of rocprofv3's
// `waitcnt` lists and the emulator's waits all rest on it.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_ISA_WAITCOUNTERS_H
#define SQTT_ISA_WAITCOUNTERS_H

#include "sqtt/ISA/Operation.h"
#include "sqtt/Target/Generation.h"
#include "llvm/ADT/STLFunctionalExtras.h"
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
constexpr size_t WaitCounterCount = static_cast<size_t>(WaitCounter::Lds) + 1;

/// What one instruction does to the counters.
struct CounterEffect {
  llvm::SmallVector<WaitCounter, 2> Raises;
  /// Whether it may finish before instructions that issued earlier.
  bool IsUnordered = false;
  /// A flat instruction raises two counters, and takes no place in the order of
  /// either.
  bool IsFlat = false;
  /// The counters that it waits for, and how many may remain in each.
  llvm::SmallVector<std::pair<WaitCounter, unsigned>, 2> Waits;

  static CounterEffect of(TraceFormat Format, const AsmOperation &Operation);
};

/// The instructions that one wave has in flight. Each counter has a queue of
/// them, and a wait for N retires all but the newest N.
class WaitLists {
public:
  using RetireHandler =
      llvm::function_ref<void(const std::vector<uint32_t> &Ids)>;

  /// Applies the instruction that the caller knows as \p Id. \p OnRetire is
  /// called once for each counter in which a wait retires something, but only
  /// once for a wait on all counters.
  void execute(const CounterEffect &Effect, uint32_t Id,
               RetireHandler OnRetire);

  void clear();

private:
  struct Queue {
    std::deque<uint32_t> Ids;
    std::vector<uint32_t> FlatIds;
    bool IsUnordered = false;
  } Queues[WaitCounterCount];
};

} // namespace sqtt

#endif // SQTT_ISA_WAITCOUNTERS_H

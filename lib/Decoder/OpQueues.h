//===- OpQueues.h - Sort the tokens of a trace by wave ----------*- C++ -*-===//
//
// The tokens of many waves come interleaved, in no order that a processor can
// predict. So they are first dealt out, without a branch, to a short queue for
// each wave slot. A queue is then applied to its wave in one go, with the
// wave's state in registers and the regular pattern of one loop.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_OPQUEUES_H
#define SQTT_LIB_DECODER_OPQUEUES_H

#include <cstddef>
#include <cstdint>
#include <utility>

namespace sqtt {

/// An operation on a wave: a time, and 16 bits that each format defines.
using WaveOp = uint64_t;

constexpr WaveOp makeOp(int64_t Time, unsigned Code) {
  return static_cast<uint64_t>(Time) << 16 | Code;
}
constexpr int64_t timeOf(WaveOp Op) { return static_cast<int64_t>(Op >> 16); }

class OpQueues {
public:
  static constexpr unsigned Count = 64, Length = 1024;
  /// No slot has this queue, so a Dealer always refuses it.
  static constexpr uint8_t Refused = 62;

  OpQueues() {
    for (unsigned Queue = 0; Queue < Count; ++Queue)
      reset(Queue, false);
  }

  /// Returns true if the queue is now full, and must be emptied.
  bool push(unsigned Queue, WaveOp Op) {
    uint32_t Index = Ends[Queue];
    Ops[Index] = Op;
    Ends[Queue] = ++Index;
    return Index % Length == 0;
  }

  bool hasRoom(size_t Queue) const { return (Ends[Queue] + 1) % Length != 0; }

  /// Moves the newest operation before those that have a later time.
  void sortNewest(size_t Queue) {
    WaveOp *Op = Ops + Ends[Queue] - 1;
    for (; Op != Ops + Begins[Queue] && timeOf(Op[-1]) > timeOf(*Op); --Op)
      std::swap(Op[-1], *Op);
  }

  WaveOp *begin(unsigned Queue) { return Ops + Begins[Queue]; }
  WaveOp *end(unsigned Queue) { return Ops + Ends[Queue]; }

  /// Empties a queue. Unless it is to \p Collect, it is full after each push.
  void reset(unsigned Queue, bool Collect) {
    // Queues that fill in step should not meet in one set of the cache.
    unsigned Skip = Collect ? Queue % 7 * 8 : Length - 1;
    Begins[Queue] = Ends[Queue] = Queue * Length + Skip;
  }

private:
  friend class Dealer;

  uint32_t Begins[Count], Ends[Count];
  WaveOp Ops[Count * Length];
};

/// Pushes from a hot loop. A processor does not read the end of a queue while
/// the address of an earlier store is unknown, and that address depends on the
/// end of the queue before. So each operation is stored one push late.
class Dealer {
public:
  explicit Dealer(OpQueues &Queues) : Queues(Queues) {}
  ~Dealer() { flush(); }

  /// Does nothing, and returns false, if that would fill the queue.
  bool tryPush(size_t Queue, WaveOp Op) {
    size_t End = Queues.Ends[Queue];
    if (__builtin_expect((End + 1) % OpQueues::Length == 0, 0))
      return false;
    Queues.Ends[Queue] = End + 1;
    Queues.Ops[std::exchange(Index, End)] = std::exchange(Held, Op);
    return true;
  }
  /// The queues may be read only after this.
  void flush() { Queues.Ops[std::exchange(Index, Nowhere)] = Held; }

private:
  static constexpr size_t Nowhere =
      size_t(OpQueues::Refused) * OpQueues::Length;
  OpQueues &Queues;
  size_t Index = Nowhere;
  WaveOp Held = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_OPQUEUES_H

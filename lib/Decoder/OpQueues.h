//===- OpQueues.h - Sort the tokens of a trace by wave ----------*- C++ -*-===//
//
// The tokens of many waves are interleaved in an order that the host's branch
// predictor cannot learn. So they are first sorted, without a branch, into a
// short queue for each wave slot. A queue is then applied to its wave all at
// once, while the wave's state stays in registers and its branches follow the
// regular pattern of the kernel's loop.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_OPQUEUES_H
#define SQTT_LIB_DECODER_OPQUEUES_H

#include <cstddef>
#include <cstdint>
#include <utility>

namespace sqtt {

/// An operation on a wave. It holds a time above 16 bits of code, whose meaning
/// each format defines.
using WaveOp = uint64_t;

constexpr WaveOp makeOp(int64_t Time, unsigned Code) {
  return static_cast<uint64_t>(Time) << 16 | Code;
}
constexpr int64_t timeOf(WaveOp Op) { return static_cast<int64_t>(Op >> 16); }

class OpQueues {
public:
  static constexpr unsigned Count = 64, Length = 1024;
  /// No slot has this queue, so a QueueWriter always refuses to push to it.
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

  /// Empties a queue. Unless \p Collect is set, the queue is full after each
  /// push, so that its operations are handled one at a time.
  void reset(unsigned Queue, bool Collect) {
    // Queues that fill at the same rate must not compete for one cache set.
    unsigned Skip = Collect ? Queue % 7 * 8 : Length - 1;
    Begins[Queue] = Ends[Queue] = Queue * Length + Skip;
  }

private:
  friend class QueueWriter;

  uint32_t Begins[Count], Ends[Count];
  WaveOp Ops[Count * Length];
};

/// Pushes operations from a hot loop. The host's processor does not load the
/// end of a queue while the address of an earlier store is unknown, and that
/// address depends on the end of the previous queue. So each operation is
/// stored one push late.
class QueueWriter {
public:
  explicit QueueWriter(OpQueues &Queues) : Queues(Queues) {}
  ~QueueWriter() { flush(); }

  /// Does nothing, and returns false, if that would fill the queue.
  bool tryPush(size_t Queue, WaveOp Op) {
    size_t End = Queues.Ends[Queue];
    if (__builtin_expect((End + 1) % OpQueues::Length == 0, 0))
      return false;
    Queues.Ends[Queue] = End + 1;
    Queues.Ops[std::exchange(PendingIndex, End)] = std::exchange(PendingOp, Op);
    return true;
  }
  /// Stores the last operation. The queues may be read only after this.
  void flush() {
    Queues.Ops[std::exchange(PendingIndex, SpareIndex)] = PendingOp;
  }

private:
  static constexpr size_t SpareIndex =
      size_t(OpQueues::Refused) * OpQueues::Length;
  OpQueues &Queues;
  size_t PendingIndex = SpareIndex;
  WaveOp PendingOp = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_OPQUEUES_H

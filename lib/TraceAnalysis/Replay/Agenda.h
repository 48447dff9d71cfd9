//===- Agenda.h - The moments of a replay, in order of time -----*- C++ -*-===//
//
// Most of a replay's time goes to this queue. Waves tie often and in no
// pattern, so it is a heap whose comparisons have no branch.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_REPLAY_AGENDA_H
#define SQTT_LIB_TRACEANALYSIS_REPLAY_AGENDA_H

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace sqtt {

/// A wave is ready for its next step, or a pipe for its next wave.
struct Moment {
  int64_t Time;
  /// When the step issued in the trace. A wave that starts or ends comes before
  /// all steps, and a pipe after them.
  int64_t Order;
  uint64_t Index;

  static constexpr int64_t AtOnce = INT64_MIN + 1, OfPipe = INT64_MAX;
  bool operator>(const Moment &Other) const {
    // A tie is broken by lending one to the field before it.
    bool IsLaterInTie = Order > Other.Order - int64_t(Index > Other.Index);
    return Time > Other.Time - int64_t(IsLaterInTie);
  }
};

class Agenda {
public:
  bool empty() const { return Heap.empty(); }
  const Moment &first() const { return Heap.front(); }

  void add(const Moment &Added) {
    Heap.push_back(Added);
    std::push_heap(Heap.begin(), Heap.end(), std::greater<>());
  }
  Moment takeFirst() {
    Moment Last = Heap.back();
    Heap.pop_back();
    return Heap.empty() ? Last : exchangeFirst(Last);
  }
  /// Takes the first moment and adds \p Added, in half the time of both.
  Moment exchangeFirst(const Moment &Added) {
    Moment First = Heap.front();
    size_t Hole = 0, Size = Heap.size();
    for (size_t Child = 1; Child < Size; Child = 2 * Hole + 1) {
      Child += size_t(Heap[Child] > Heap[std::min(Child + 1, Size - 1)]);
      if (!(Added > Heap[Child]))
        break;
      Heap[Hole] = Heap[Child];
      Hole = Child;
    }
    Heap[Hole] = Added;
    return First;
  }

private:
  std::vector<Moment> Heap;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_REPLAY_AGENDA_H

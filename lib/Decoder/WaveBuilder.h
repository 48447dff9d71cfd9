//===- WaveBuilder.h - What the waves of all formats share ------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_WAVEBUILDER_H
#define SQTT_LIB_DECODER_WAVEBUILDER_H

#include "Decoder/OpQueues.h"
#include "Decoder/Output.h"
#include "sqtt/Decoder/Token.h"

namespace sqtt {

/// The end of a timeline that is not empty and has room. It is WaveBuilder's
/// way of writing states, without the checks and small enough to stay in
/// registers.
struct StateWriter {
  StateSpan *Last;
  WaveState State;
  int64_t Mark, Written;

  void settle() {
    if (Mark <= Written)
      return;
    auto Cycles = static_cast<int32_t>(Mark - std::exchange(Written, Mark));
    if (Last->State == State)
      Last->Cycles += Cycles;
    else
      *++Last = {State, Cycles};
  }
  /// \p Next must not be the present state.
  void change(WaveState Next, int64_t Time) {
    Mark = std::max(Mark, Time);
    settle();
    State = Next;
  }
};

/// The wave in one slot of a traced SIMD. Times count from the wave's begin.
class WaveBuilder {
public:
  explicit WaveBuilder(Output &Out) : Out(Out) {}

  /// Whether there is a wave that has not ended.
  bool isRunning() const { return IsPresent && !W.HasEnd; }
  /// Whether there is one that was not handed on.
  bool isPresent() const { return IsPresent; }

  /// Gives the oldest of the jumps that wait for their target its address.
  void setTarget(uint64_t Address);
  /// Notes that tokens may be missing here.
  void markGap();
  /// Hands the wave on if it has ended and waits for nothing.
  void deliverIfComplete();

protected:
  void open(int64_t Time, uint64_t Offset, Place Where);
  void setLaunch(Pc Entry, const Launch &By);
  void deliver();
  /// Makes room for what \p Count operations can add.
  void prepare(size_t Count);

  void awaitTarget(size_t Index);
  void countContext() { W.Contexts += W.Contexts < UINT8_MAX; }
  /// Removes a record near the end.
  void erase(size_t Index);
  void note(Anomaly Kind, int64_t Time) { Out.note(Kind, W, Time); }

  /// The time up to `Mark` belongs to the present state. Only the part up to
  /// `Written` is in the timeline, so a run of issues does not touch it.
  void enter(WaveState Next, int64_t Time) {
    Mark = std::max(Mark, Time);
    if (Next != State)
      settle();
    State = Next;
  }
  void settle() {
    if (Mark <= Written)
      return;
    int64_t Cycles = Mark - std::exchange(Written, Mark);
    if (!W.Timeline.empty() && W.Timeline.back().State == State)
      W.Timeline.back().Cycles = saturate(W.Timeline.back().Cycles + Cycles);
    else
      addSpan(State, Cycles);
  }
  void addSpan(WaveState Kind, int64_t Cycles) {
    W.Timeline.push_back({Kind, saturate(Cycles)});
  }
  static int32_t saturate(int64_t Cycles) {
    return std::clamp<int64_t>(Cycles, 0, INT32_MAX);
  }

  /// Whether a pen may be used for operations up to \p Op, which is so if they
  /// are too close to \p Oldest for any stall or state to overflow.
  bool isTame(WaveOp Op, int64_t Oldest) const {
    return !Out.Options.AvoidFastPaths && !W.Timeline.empty() &&
           W.Timeline.back().Cycles < INT32_MAX / 2 &&
           std::max(timeOf(Op) - W.Begin, Mark) - std::min(Oldest, Written) <
               Instruction::MaxShortStall / 2;
  }
  StateWriter takePen() { return {&W.Timeline.back(), State, Mark, Written}; }
  void putBack(const StateWriter &Pen) {
    W.Timeline.resize(Pen.Last + 1 - W.Timeline.data());
    State = Pen.State;
    Mark = Pen.Mark;
    Written = Pen.Written;
  }

  Output &Out;
  Wave W;
  WaveState State = WaveState::Idle;
  int64_t Mark = 0, Written = 0;

private:
  bool IsPresent = false;
  /// The first of the anchors at the end of the list that have no pc yet.
  size_t FirstOpenAnchor = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_WAVEBUILDER_H

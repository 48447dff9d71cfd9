//===- WaveBuilder.h - What the waves of all formats share ------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_WAVEBUILDER_H
#define SQTT_LIB_DECODER_WAVEBUILDER_H

#include "Decoder/OpQueues.h"
#include "Decoder/WaveStream.h"
#include "sqtt/Decoder/Token.h"

namespace sqtt {

/// Appends to a timeline that is not empty and has room. It does what
/// WaveBuilder::enter() does without the checks, and is small enough to stay in
/// registers. Its members mean the same as those of WaveBuilder.
struct StateWriter {
  StateSpan *LastSpan;
  WaveState State;
  int64_t StateEnd, WrittenEnd;

  void writeState() {
    if (StateEnd <= WrittenEnd)
      return;
    auto Cycles =
        static_cast<int32_t>(StateEnd - std::exchange(WrittenEnd, StateEnd));
    if (LastSpan->State == State)
      LastSpan->Cycles += Cycles;
    else
      *++LastSpan = {State, Cycles};
  }
  /// \p Next must not be the present state.
  void change(WaveState Next, int64_t Time) {
    StateEnd = std::max(StateEnd, Time);
    writeState();
    State = Next;
  }
};

/// Builds the wave in one slot of a traced SIMD. Its times count from the
/// wave's beginning.
class WaveBuilder {
public:
  explicit WaveBuilder(Output &Out) : Out(Out) {}

  /// Whether there is a wave that has not ended.
  bool isRunning() const { return IsPresent && !W.HasEnd; }
  /// Whether there is a wave that was not yet handed on.
  bool isPresent() const { return IsPresent; }

  /// Gives \p Address to the oldest jump that still waits for its target.
  void setTarget(uint64_t Address);
  /// Notes that tokens may be missing here.
  void markGap();
  /// Hands the wave on if it has ended and waits for nothing.
  void deliverIfComplete();
  /// Returns the earliest time of anything that was not handed on.
  int64_t heldSince() const {
    return IsPresent ? Stream.heldSince(W) : INT64_MAX;
  }
  /// Whether flush() has anything to do.
  bool wantsFlush() const {
    // A consumer of whole waves gains from chunks only if they save the cache.
    constexpr size_t LongWave = 1 << 15;
    return IsPresent && (Out.Options.Waves || W.Instructions.size() > LongWave);
  }

protected:
  /// No token changes a record that lies further back than this, or a state
  /// that lies four times as far back.
  static constexpr size_t MaxLookBack = 256;

  /// Hands on the settled records, and returns by how much the indices of all
  /// records fell. The records from \p Unfinished on still wait for a token.
  size_t flushUpTo(size_t Unfinished, bool Commits);
  /// Settles what lies too far before the record \p Index to be changed.
  void settleBefore(size_t Index);
  void open(int64_t Time, uint64_t Offset, Place Slot, unsigned Index);
  void setLaunch(Pc Entry, const Launch &Launcher);
  void deliver();
  /// Makes room for all that \p Count operations can add.
  void prepare(size_t Count);

  void awaitTarget(size_t Index);
  void countContext() { W.Contexts += W.Contexts < UINT8_MAX; }
  /// Removes a record near the end.
  void erase(size_t Index);
  void note(Anomaly Kind, int64_t Time) { Out.note(Kind, W, Time); }

  /// Enters the state \p Next at \p Time.
  void enter(WaveState Next, int64_t Time) {
    StateEnd = std::max(StateEnd, Time);
    if (Next != State)
      writeState();
    State = Next;
  }
  void writeState() {
    if (StateEnd <= WrittenEnd)
      return;
    int64_t Cycles = StateEnd - std::exchange(WrittenEnd, StateEnd);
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

  /// Returns whether the fast path may apply the operations up to \p Op. That
  /// is so if they are too close to \p Oldest for any stall or state to
  /// overflow.
  bool canUseFastPath(WaveOp Op, int64_t Oldest) const {
    return !Out.Options.AvoidFastPaths && !W.Timeline.empty() &&
           W.Timeline.back().Cycles < INT32_MAX / 2 &&
           std::max(timeOf(Op) - W.Begin, StateEnd) -
                   std::min(Oldest, WrittenEnd) <
               Instruction::MaxShortStall / 2;
  }
  StateWriter beginStates() {
    return {&W.Timeline.back(), State, StateEnd, WrittenEnd};
  }
  void endStates(const StateWriter &States) {
    W.Timeline.resize(States.LastSpan + 1 - W.Timeline.data());
    State = States.State;
    StateEnd = States.StateEnd;
    WrittenEnd = States.WrittenEnd;
  }

  Output &Out;
  WaveChunk W;
  /// The first records and states, which no token may remove any more. The last
  /// of those states may still grow.
  size_t SettledRecords = 0, KeptSpans = 0;
  WaveState State = WaveState::Idle;
  /// The present state lasts at least until `StateEnd`. The timeline holds it
  /// only up to `WrittenEnd`, so that a run of issues does not touch the
  /// timeline.
  int64_t StateEnd = 0, WrittenEnd = 0;

private:
  WaveStream Stream;
  bool IsPresent = false;
  /// The number of records at the latest commit, and whether the wave had
  /// ended.
  size_t RecordsAtCommit = 0;
  bool HadEndedAtCommit = false;
  /// The pc of the wave's first anchor, once that has one.
  std::optional<Pc> FirstPc;
  /// The index of the first anchor that has no pc yet. All after it lack one
  /// too.
  size_t FirstOpenAnchor = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_WAVEBUILDER_H

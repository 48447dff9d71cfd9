//===- Recorder.h - Keep all that a decoder says, to compare it -*- C++ -*-===//

#ifndef SQTT_TEST_UNIT_RECORDER_H
#define SQTT_TEST_UNIT_RECORDER_H

#include "sqtt/Decoder/Decoder.h"
#include <functional>

namespace sqtt::test {

/// Writes down every field of every record, in the order in which they come.
class Recorder final : public TraceConsumer {
public:
  void onHeader(const TraceHeader &R) override {
    add("header", R.Format, R.TracedCu.value_or(0xFF), R.TracedSimds);
  }
  void onWave(Wave &W) override {
    add("wave", W.Offset, W.Where, W.By, W.Threads, W.Contexts, W.HasStart,
        W.HasEnd, W.Begin, W.End, W.Entry);
    for (const Instruction &I : W.Instructions)
      add("instruction", I.start(), I.stall(), I.duration(), I.type(),
          W.pcOf(I));
    for (StateSpan Span : W.Timeline)
      add("state", Span.State, Span.Cycles);
    for (const Anchor &PcAnchor : W.Anchors)
      add("anchor", PcAnchor.Index, PcAnchor.Where);
    for (size_t Index : W.Gaps)
      add("gap", Index);
    add("stitch", W.Stitch.Exact, W.Stitch.Recovered, W.Stitch.Unknown);
    for (auto [First, Last] : W.Stitch.RecoveredRanges)
      add("recovered", First, Last);
    if (const std::optional<StitchFailure> &F = W.Stitch.Failure)
      add("failure", F->Cause, F->Index, F->Time, F->Where, F->Expected);
  }
  void onOccupancy(Batch<Occupancy> Records) override {
    for (const Occupancy &R : Records)
      add("occupancy", R.Time, R.Entry, R.Where, R.IsStart, R.By);
  }
  void onShaderData(Batch<ShaderData> Records) override {
    for (const ShaderData &R : Records)
      add("shader data", R.Time, R.Value, R.Where, R.IsImmediate,
          R.FromTrapHandler);
  }
  void onCounters(Batch<CounterSample> Records) override {
    for (const CounterSample &R : Records)
      add("counters", R.Time, R.Values[0], R.Values[1], R.Values[2],
          R.Values[3], R.Cu, R.Bank);
  }
  void onClockPairs(Batch<ClockPair> Records) override {
    for (const ClockPair &R : Records)
      add("clock pair", R.Time, R.Reference);
  }
  void onOtherSimd(Batch<OtherSimdInstruction> Records) override {
    for (const OtherSimdInstruction &R : Records)
      add("other SIMD", R.Time, R.Cycles, R.Cu, R.Kind);
  }
  void onDispatch(const Dispatch &R) override {
    add("dispatch", R.Time, R.Offset, R.Entry, R.Me, R.Pipe, R.WorkgroupSize[0],
        R.WorkgroupSize[1], R.WorkgroupSize[2], R.Vgprs, R.Sgprs, R.UserSgprs,
        R.LdsBytes, R.flags());
  }
  void onEvent(const Event &R) override {
    add("event", R.Time, R.Offset, R.Kind, R.Me, R.Pipe, R.flags(), R.Object.Id,
        R.Object.Address, R.Object.Size);
  }
  void onSummary(const TraceSummary &R) {
    add("summary", R.Header.has_value(), std::hash<std::string>()(R.Problem),
        R.Bytes, R.EndTime, R.ClockBase.has_value(), R.ClockBase.value_or(0),
        R.ReferenceHz, R.CounterInterval);
    for (const auto &[Kind, Occurred] : R.Found.all())
      add(nameOf(Kind), Occurred.Count, Occurred.Offset, Occurred.Time,
          Occurred.OffsetIsOfWave);
  }

  /// The number of records called \p Kind. Anomalies go by their own names.
  size_t count(std::string_view Kind) const {
    return std::count_if(Rows.begin(), Rows.end(),
                         [&](const Row &R) { return R.Kind == Kind; });
  }

  /// The first record in which the two differ, or "".
  std::string differenceFrom(const Recorder &Other) const {
    if (Values == Other.Values && Rows == Other.Rows)
      return "";
    size_t Index = 0;
    while (print(Index) == Other.print(Index))
      ++Index;
    return "record " + std::to_string(Index) + " is " + print(Index) +
           ", not " + Other.print(Index);
  }

private:
  struct Row {
    std::string_view Kind;
    /// Of its fields in `Values`.
    size_t End;

    bool operator==(const Row &R) const {
      return Kind == R.Kind && End == R.End;
    }
  };

  template <typename T> void put(T Value) {
    Values.push_back(static_cast<int64_t>(Value));
  }
  void put(Pc P) { putAll(P.Object, P.Address); }
  void put(Place P) { putAll(P.Cu, P.Simd, P.Slot); }
  void put(Launch L) {
    putAll(L.Me, L.Pipe, L.HasWorkgroup, L.Workgroup, L.Cluster);
  }
  template <typename... T> void putAll(T... Fields) { (put(Fields), ...); }
  template <typename... T> void add(std::string_view Kind, T... Fields) {
    putAll(Fields...);
    Rows.push_back({Kind, Values.size()});
  }

  std::string print(size_t Index) const {
    if (Index >= Rows.size())
      return "missing";
    std::string Text(Rows[Index].Kind);
    for (size_t I = Index ? Rows[Index - 1].End : 0; I < Rows[Index].End; ++I)
      Text.append(" ").append(std::to_string(Values[I]));
    return Text;
  }

  std::vector<Row> Rows;
  std::vector<int64_t> Values;
};

/// Gives the size of the next chunk, which is at least 1.
using ChunkSizes = std::function<size_t()>;

inline size_t wholeTrace() { return SIZE_MAX; }

/// Each chunk is a copy that lives only while it is fed, so a sanitizer sees a
/// read outside it.
template <typename Reader>
void feedInChunks(Reader &Target, Bytes Trace, const ChunkSizes &NextSize) {
  for (size_t Position = 0; Position < Trace.Size;) {
    size_t Size = std::min(NextSize(), Trace.Size - Position);
    std::vector<uint8_t> Chunk(Trace.Data + Position,
                               Trace.Data + Position + Size);
    Target.feed({Chunk.data(), Size});
    Position += Size;
  }
}

inline Recorder record(Bytes Trace, const DecoderOptions &Options,
                       const ChunkSizes &NextSize = wholeTrace) {
  Recorder Records;
  Decoder Engine(Records, Options);
  feedInChunks(Engine, Trace, NextSize);
  Records.onSummary(Engine.finish());
  return Records;
}

} // namespace sqtt::test

#endif // SQTT_TEST_UNIT_RECORDER_H

//===- Translator.h - The decoder's records, in AMD's layouts ---*- C++ -*-===//

#ifndef SQTT_LIB_ROCPROF_TRANSLATOR_H
#define SQTT_LIB_ROCPROF_TRANSLATOR_H

#include "Rocprof/RecordChoice.h"
#include "sqtt/Decoder/Decoder.h"

namespace sqtt::rocprof {

/// Serves one parse call, which may have several buffers.
class Translator final : public TraceConsumer {
public:
  Translator(amd::RecordCallback OnRecords, void *User, RecordChoice Choice)
      : OnRecords(OnRecords), User(User), Choice(Choice) {}

  /// Hands the records on together or singly, as the caller asked.
  template <typename Record>
  void sendArray(amd::RecordType Type, Record *Records, size_t Count) {
    if (!Choice.wantsSingly(Type))
      return send(Type, Records, Count);
    for (size_t Index = 0; Index < Count; ++Index)
      send(Type, Records + Index, 1);
  }
  void notify(amd::Info Kind);

  /// Ends a buffer. \p HasCode says whether the caller has any code.
  void finish(const TraceSummary &Summary, bool HasCode);
  /// Returns the first failure of the callback. It is not called again after
  /// one.
  amd::Status status() const { return Result; }

  void onHeader(const TraceHeader &Header) override;
  void onWave(Wave &W) override;
  void onOccupancy(Batch<Occupancy> Records) override;
  void onShaderData(Batch<ShaderData> Records) override;
  void onCounters(Batch<CounterSample> Records) override;
  void onClockPairs(Batch<ClockPair> Records) override;
  void onOtherSimd(Batch<OtherSimdInstruction> Records) override;
  void onDispatch(const Dispatch &R) override;
  void onEvent(const Event &R) override;

private:
  void send(amd::RecordType Type, void *Records, uint64_t Count);
  template <typename SourceRecord, typename Convert>
  void sendAll(amd::RecordType Type, Batch<SourceRecord> Records,
               Convert Translate);
  amd::Instruction *widen(Wave &W);

  amd::RecordCallback OnRecords;
  void *User;
  RecordChoice Choice;
  amd::Status Result = amd::Success;
  /// Space for the translated records of one callback.
  Buffer<Instruction> Wide;
  /// rocprofv3 rewrites its file at each callback, so all samples go in one.
  std::vector<amd::PerfEvent> Samples;
  /// Whether any wave failed to stitch, and whether the trace names the code
  /// object of such a wave.
  bool HasUnstitched = false, HasUnstitchedObject = false;
  unsigned Notified = 0;
};

} // namespace sqtt::rocprof

#endif // SQTT_LIB_ROCPROF_TRANSLATOR_H

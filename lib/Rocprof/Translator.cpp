//===- Translator.cpp - The decoder's records, in AMD's layouts -----------===//

#include "Rocprof/Translator.h"

using namespace sqtt;
using namespace sqtt::rocprof;

static amd::Pc translate(Pc Where) { return {Where.Address, Where.Object}; }

void Translator::send(amd::RecordType Type, void *Records, uint64_t Count) {
  if (Result == amd::Success)
    Result = OnRecords(Type, Records, Count, User);
}

template <typename From, typename Convert>
void Translator::sendAll(amd::RecordType Type, Batch<From> Records,
                         Convert Translate) {
  Buffer<decltype(Translate(*Records.Data))> Translated;
  Translated.resize(Records.Size);
  std::transform(Records.begin(), Records.end(), Translated.begin(), Translate);
  send(Type, Translated.data(), Translated.size());
}

void Translator::onHeader(const TraceHeader &Header) {
  uintptr_t Version = majorVersion(Header.Format);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the pointer itself is the value.
  send(amd::GfxipRecord, reinterpret_cast<void *>(Version), 0);
}

static amd::Instruction translate(Instruction Record, int64_t Begin,
                                  const Pc *Pcs) {
  return {Record.stall() << 8 | static_cast<uint32_t>(Record.category()),
          static_cast<int32_t>(Record.duration()), Begin + Record.start(),
          translate(Pcs[Record.code()])};
}

amd::Instruction *Translator::widen(Wave &W) {
  constexpr size_t MaxCopied = 1 << 15;
  const size_t Count = W.Instructions.size();
  const int64_t Begin = W.Begin;
  const Pc *Pcs = &W.Code->pc(0);
  if (Count <= MaxCopied) {
    Wide.resize(Count);
    std::transform(
        W.Instructions.begin(), W.Instructions.end(), Wide.begin(),
        [=](Instruction Record) { return translate(Record, Begin, Pcs); });
    return Wide.data();
  }
  // A long wave is widened where it lies, from the back, so it is never held
  // twice.
  static_assert(sizeof(amd::Instruction) == 2 * sizeof(Instruction));
  W.Instructions.resize(2 * Count);
  Instruction *Narrow = W.Instructions.data();
  for (size_t I = Count; I--;) {
    amd::Instruction Record = translate(Narrow[I], Begin, Pcs);
    std::memcpy(static_cast<void *>(Narrow + 2 * I), &Record, sizeof Record);
  }
  return reinterpret_cast<amd::Instruction *>(Narrow);
}

void Translator::onWave(Wave &W) {
  if (W.Stitch.Failure) {
    HasUnstitched = true;
    HasUnstitchedObject |= W.Entry.Object != 0;
  }
  amd::Wave Record{W.Where.Cu,
                   W.Where.Simd,
                   W.Where.Slot,
                   W.Contexts,
                   static_cast<uint8_t>(W.By.Me << 4 | W.By.Pipe),
                   W.By.Workgroup,
                   W.By.Cluster,
                   0,
                   sizeof Record,
                   W.Begin,
                   W.End,
                   W.Timeline.size(),
                   W.Instructions.size(),
                   W.Timeline.data(),
                   nullptr};
  Record.Instructions = widen(W);
  send(amd::WaveRecord, &Record, 1);
}

void Translator::onOccupancy(Batch<Occupancy> Records) {
  sendAll(amd::OccupancyRecord, Records, [](const Occupancy &R) {
    return amd::Occupancy{translate(R.Entry),
                          static_cast<uint64_t>(R.Time),
                          0,
                          R.Where.Cu,
                          R.Where.Simd,
                          R.Where.Slot,
                          R.IsStart,
                          R.By.Me,
                          R.By.Pipe,
                          R.By.HasWorkgroup,
                          R.By.Workgroup,
                          R.By.Cluster,
                          0};
  });
}

void Translator::onShaderData(Batch<ShaderData> Records) {
  sendAll(amd::ShaderDataRecord, Records, [](const ShaderData &R) {
    auto Flags = static_cast<uint8_t>(R.IsImmediate | R.FromTrapHandler << 1);
    return amd::ShaderData{R.Time,       R.Value, R.Where.Cu, R.Where.Simd,
                           R.Where.Slot, Flags,   0};
  });
}

void Translator::onCounters(Batch<CounterSample> Records) {
  for (const CounterSample &R : Records)
    Samples.push_back({R.Time,
                       {R.Values[0], R.Values[1], R.Values[2], R.Values[3]},
                       R.Cu,
                       R.Bank});
}

void Translator::onClockPairs(Batch<ClockPair> Records) {
  sendAll(amd::RealtimeRecord, Records, [](const ClockPair &R) {
    return amd::Realtime{R.Time, R.Reference, 0};
  });
}

void Translator::onOtherSimd(Batch<OtherSimdInstruction> Records) {
  sendAll(amd::OtherSimdRecord, Records, [](const OtherSimdInstruction &R) {
    return amd::OtherSimd{sizeof(amd::OtherSimd), R.Time, R.Cycles, R.Cu,
                          static_cast<uint8_t>(R.Kind)};
  });
}

void Translator::onDispatch(const Dispatch &R) {
  amd::Dispatch Record{
      sizeof Record,
      R.Time,
      R.Me,
      R.Pipe,
      static_cast<uint16_t>(R.UserSgprs),
      static_cast<int32_t>(R.flags()),
      R.Vgprs,
      R.Sgprs,
      R.LdsBytes,
      {R.WorkgroupSize[0], R.WorkgroupSize[1], R.WorkgroupSize[2]},
      0,
      R.Offset,
      translate(R.Entry)};
  send(amd::DispatchRecord, &Record, 1);
}

void Translator::onEvent(const Event &R) {
  amd::Event Record{sizeof Record, R.Time,  static_cast<int32_t>(R.Kind),
                    R.Me,          R.Pipe,  R.flags(),
                    R.Object.Id,   R.Offset};
  send(amd::EventRecord, &Record, 1);
}

// Each notice comes at most once in a call.
void Translator::notify(amd::Info Kind) {
  if (std::exchange(Notified, Notified | 1U << Kind) >> Kind & 1)
    return;
  send(amd::InfoRecord, &Kind, 1);
}

void Translator::finish(const TraceSummary &Summary, bool HasCode) {
  if (Summary.Found.has(Harm::DataLost))
    notify(amd::DataLost);
  if (Summary.Found.has(Harm::WaveIncomplete))
    notify(amd::WaveIncomplete);
  // A caller with no code wants no pcs. Where the trace names an object, that
  // cannot be told from a callback that fails.
  if (HasUnstitchedObject || (HasUnstitched && HasCode))
    notify(amd::StitchIncomplete);
  if (uint64_t Hertz = Summary.ReferenceHz)
    send(amd::FrequencyRecord, &Hertz, 1);
  if (!Samples.empty())
    send(amd::PerfEventRecord, Samples.data(), Samples.size());
  Samples.clear();
}

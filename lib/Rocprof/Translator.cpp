//===- Translator.cpp - The decoder's records, in AMD's layouts -----------===//

#include "Rocprof/Translator.h"
#include "Decoder/Hot.h"
#include "Decoder/Tokens/Window.h"

using namespace sqtt;
using namespace sqtt::rocprof;

static amd::Pc translate(Pc Inst) { return {Inst.Address, Inst.Object}; }

void Translator::send(amd::RecordType Type, void *Records, uint64_t Count) {
  if (Result == amd::Success && Choice.wants(Type))
    Result = OnRecords(Type, Records, Count, User);
}

template <typename SourceRecord, typename Convert>
void Translator::sendAll(amd::RecordType Type, Batch<SourceRecord> Records,
                         Convert Translate) {
  using AmdRecord = decltype(Translate(*Records.Data));
  if (!Choice.wants(Type))
    return;
  Wide.resize(Records.Size * sizeof(AmdRecord) / sizeof(Instruction) + 1);
  auto *Next = reinterpret_cast<AmdRecord *>(Wide.data());
  for (const SourceRecord &Record : Records)
    new (Next++) AmdRecord(Translate(Record));
  sendArray(Type, Next - Records.Size, Records.Size);
}

void Translator::onHeader(const TraceHeader &Header) {
  uintptr_t Version = majorVersion(Header.Format);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the pointer itself is the value.
  send(amd::GfxipRecord, reinterpret_cast<void *>(Version), 0);
}

/// Converts instructions to AMD's layout. It works from the back, so \p Wide
/// may be the same memory as \p Narrow. Returns whether any record has a long
/// stall, whose field is copied as it is.
static SQTT_INLINE bool widenRecords(const Instruction *Narrow, size_t Count,
                                     int64_t Begin, const Pc *Pcs, void *Wide) {
  using Octets = uint8_t __attribute__((vector_size(16)));
  using Words = uint64_t __attribute__((vector_size(16)));
  // A record has 3 bytes of stall, 5 of signed start, 4 of duration, and its
  // tag, whose lowest bits are the category.
  constexpr uint64_t Sign = uint64_t(1) << 39;
  const Words Kept = {~uint64_t(0xF0), 2 * Sign - 1}, Flipped = {0, Sign},
              Added = {0, Begin - Sign};
  Octets SeenBits = {};
#pragma GCC unroll 4
  while (Count--) {
    auto Record = loadUnaligned<Octets>(&Narrow[Count]);
    SeenBits |= Record;
    auto InstPc = loadUnaligned<Words>(&Pcs[Narrow[Count].code()]);
    auto Times = reinterpret_cast<Words>(__builtin_shufflevector(
        Record, Record, 12, 0, 1, 2, 8, 9, 10, 11, 3, 4, 5, 6, 7, 7, 7, 7));
    Times = ((Times & Kept) ^ Flipped) + Added;
    char *Dest = static_cast<char *>(Wide) + Count * sizeof(amd::Instruction);
    std::memcpy(Dest, &Times, sizeof Times);
    std::memcpy(Dest + offsetof(amd::Instruction, Inst), &InstPc,
                sizeof InstPc);
  }
  return SeenBits[2] >> 7;
}

/// AMD's record has 24 bits for a stall.
static void saturateStalls(amd::Instruction *Records, size_t Count) {
  for (amd::Instruction *Record = Records; Count--; ++Record) {
    uint32_t Stall =
        Instruction::stallOf(Record->CategoryAndStall >> 8, Record->Duration);
    Record->CategoryAndStall = std::min(Stall, Instruction::StallField) << 8 |
                               (Record->CategoryAndStall & 0xFF);
  }
}

amd::Instruction *Translator::widen(Wave &W) {
  // Fresh memory costs more than decoding does. So a long wave is widened in
  // place, and its array then serves the waves after it.
  constexpr size_t MaxCopied = 1 << 18;
  static_assert(sizeof(amd::Instruction) == 2 * sizeof(Instruction));
  const size_t Count = W.Instructions.size();
  const bool InPlace = Count > MaxCopied && 2 * Count > Wide.capacity();
  if (InPlace)
    Wide = std::move(W.Instructions);
  Wide.resize(2 * Count);
  auto *Widened = reinterpret_cast<amd::Instruction *>(Wide.data());
  if (runHot<widenRecords>(InPlace ? Wide.data() : W.Instructions.data(), Count,
                           W.Begin, &W.Code->pc(0), Widened))
    saturateStalls(Widened, Count);
  return Widened;
}

void Translator::onWave(Wave &W) {
  if (!Choice.wants(amd::WaveRecord))
    return;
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
  // A caller with no code wants no pcs. If the trace names an object, such a
  // caller cannot be told from one whose callback fails.
  if (HasUnstitchedObject || (HasUnstitched && HasCode))
    notify(amd::StitchIncomplete);
  if (uint64_t Hertz = Summary.ReferenceHz)
    send(amd::FrequencyRecord, &Hertz, 1);
  if (!Samples.empty())
    send(amd::PerfEventRecord, Samples.data(), Samples.size());
  Samples.clear();
}

//===- Markers.cpp - Which wave each word belongs to ----------------------===//
//
// A word names only a slot. It belongs to the wave that last started there, or
// was last restored there, even if that has ended or been saved since.
//
//===----------------------------------------------------------------------===//

#include "Decoder/AddressMap.h"
#include "Decoder/Markers/MarkerFramer.h"
#include <utility>
#include <variant>

using namespace sqtt;

namespace {

/// A wave in a slot, and whether its words can be read.
struct SlotWave : FramedWave {
  /// A wave's code is looked up at its first word.
  enum States : uint8_t {
    NoWordsYet,
    Read,
    Unwanted,
    Unreadable
  } State = NoWordsYet;
  /// The reason why the words are unreadable.
  MarkerFault Fault = MarkerFault::NoStart;
  bool IsSaved = false;
  /// Whether another wave was saved from this slot earlier, so that a restore
  /// may bring back either of them.
  bool IsAmbiguous = false;

  void refuse(MarkerFault Reason) {
    State = Unreadable;
    Fault = Reason;
  }
};

struct NumberedChange : WaveChange {
  uint64_t Number = 0;
};

struct Slot {
  explicit Slot(SlotWave *&Ready) : Ready(Ready) {}

  /// Points to `Current` if its words can go straight to the framer.
  SlotWave *&Ready;
  /// `Parked` was saved, and another wave has since started in the slot.
  std::unique_ptr<SlotWave> Current, Parked;
  /// The records that are held back, from the first word of a wave whose code
  /// object is not known yet.
  std::vector<std::variant<ShaderData, NumberedChange>> Backlog;
  /// Whether a wave has started here since the latest loss.
  bool IsUsedSinceLoss = false;
};

} // namespace

class MarkerDecoder::Impl {
public:
  Impl(FuncmapSource &Source, MarkerConsumer &Consumer, MarkerOptions Options)
      : Source(Source), Consumer(Consumer),
        Framer(Consumer, std::move(Options)), Slots(256 * Simds * SlotsInSimd),
        ReadyWaves(Slots.size()) {}

  void takeWords(Batch<ShaderData> Words);
  void takeChange(const WaveChange &Change);
  void takeObject(const LoadedObject &Object);
  MarkerSummary finish();

private:
  static constexpr size_t Simds = 4, SlotsInSimd = 32;
  static size_t indexOf(Place SlotPlace) {
    return (SlotPlace.Cu * Simds + SlotPlace.Simd % Simds) * SlotsInSimd +
           SlotPlace.Slot % SlotsInSimd;
  }
  Slot &slotAt(Place SlotPlace);

  /// \p Take is the framer's function for this kind of pass.
  template <auto Take>
  static void routeWords(Impl *Self, Batch<ShaderData> Words);
  void route(Slot &WaveSlot, const ShaderData &Word);
  void route(Slot &WaveSlot, const NumberedChange &Change);
  template <typename Record>
  void postpone(Slot &WaveSlot, const Record &Postponed);
  /// With \p GiveUp, waves whose code is still not known become unreadable.
  void replay(bool GiveUp);
  void limitBacklog();

  bool findFuncmap(SlotWave &W);
  void start(Slot &WaveSlot, const NumberedChange &Change);
  void end(Slot &WaveSlot, int64_t Time);
  void save(Slot &WaveSlot);
  void restore(Slot &WaveSlot, Place SlotPlace);
  void cut(SlotWave *W);
  void close(std::unique_ptr<SlotWave> &W);

  FuncmapSource &Source;
  MarkerConsumer &Consumer;
  MarkerFramer Framer;
  AddressMap Objects;
  std::vector<std::unique_ptr<Slot>> Slots;
  /// Each slot's `Ready`, so that a word finds its wave with one load.
  std::vector<SlotWave *> ReadyWaves;
  std::vector<Slot *> SlotsSinceLoss, BackloggedSlots;
  size_t BacklogSize = 0;
  bool MayWait = true;
  uint64_t Started = 0;
};

Slot &MarkerDecoder::Impl::slotAt(Place SlotPlace) {
  std::unique_ptr<Slot> &WaveSlot = Slots[indexOf(SlotPlace)];
  if (!WaveSlot)
    WaveSlot = std::make_unique<Slot>(ReadyWaves[indexOf(SlotPlace)]);
  return *WaveSlot;
}

/// Returns false if the wave's code object may yet be announced.
bool MarkerDecoder::Impl::findFuncmap(SlotWave &W) {
  W.Entry = Objects.resolveAgain(W.Entry);
  const Funcmap *Map = Source.funcmapAt(W.Entry);
  if (!Map && MayWait && W.Entry.isKnown() && !W.Entry.Object)
    return false;
  if (!Consumer.wantsWordsOf(W)) {
    W.State = SlotWave::Unwanted;
  } else if (!Map || Map->empty()) {
    W.refuse(Map ? MarkerFault::NoFuncmap : MarkerFault::NoObject);
  } else if (W.IsCut) {
    W.refuse(MarkerFault::AfterLoss);
  } else {
    W.State = SlotWave::Read;
    Framer.begin(W, *Map);
  }
  return true;
}

template <typename Record>
void MarkerDecoder::Impl::postpone(Slot &WaveSlot, const Record &Postponed) {
  if (WaveSlot.Backlog.empty())
    BackloggedSlots.push_back(&WaveSlot);
  WaveSlot.Backlog.emplace_back(Postponed);
  ++BacklogSize;
}

void MarkerDecoder::Impl::route(Slot &WaveSlot, const ShaderData &Word) {
  SlotWave *W = WaveSlot.Current.get();
  if (!WaveSlot.Backlog.empty() ||
      (W && W->State == SlotWave::NoWordsYet && !findFuncmap(*W)))
    return postpone(WaveSlot, Word);
  if (!W) {
    Framer.Summary.note(MarkerFault::NoStart, {1, Word.Time, Word.Where, {}});
  } else if (W->State == SlotWave::Unreadable) {
    Framer.note(W->Fault, *W, Word.Time);
  } else if (W->State == SlotWave::Read) {
    WaveSlot.Ready = W;
    if (Framer.Options.OnlyMeasure)
      Framer.measure(*W, Word);
    else
      Framer.take(*W, Word);
  }
}

void MarkerDecoder::Impl::close(std::unique_ptr<SlotWave> &W) {
  if (W && W->Map)
    Framer.end(*W);
  W.reset();
}

// A loss affects a wave that has ended too, since the next wave's start may be
// among the lost tokens. But nothing suggests that such a wave lacks markers.
void MarkerDecoder::Impl::cut(SlotWave *W) {
  if (!W || W->State > SlotWave::Read)
    return;
  W->IsCut = !W->End || !W->Words || W->MissingWords || W->OpenScopes;
  if (W->State == SlotWave::Read) {
    Framer.cutPayload(*W);
    W->refuse(MarkerFault::AfterLoss);
  }
}

void MarkerDecoder::Impl::start(Slot &WaveSlot, const NumberedChange &Change) {
  if (WaveSlot.Current && WaveSlot.Current->IsSaved)
    WaveSlot.Parked = std::move(WaveSlot.Current);
  close(WaveSlot.Current);
  WaveSlot.Current = std::make_unique<SlotWave>();
  SlotWave &W = *WaveSlot.Current;
  W.Number = Change.Number;
  W.Where = Change.Where;
  W.Entry = Change.Entry;
  W.Offset = Change.Offset;
  W.Begin = W.LastWord = Change.Time;
}

// The handler that saves a wave ends too. Any other second end is that of a
// wave whose start is missing.
void MarkerDecoder::Impl::end(Slot &WaveSlot, int64_t Time) {
  if (!WaveSlot.Current || WaveSlot.Current->IsSaved)
    return;
  if (WaveSlot.Current->End)
    close(WaveSlot.Current);
  else
    WaveSlot.Current->End = Time;
}

void MarkerDecoder::Impl::save(Slot &WaveSlot) {
  if (!WaveSlot.Current || WaveSlot.Current->End || WaveSlot.Current->IsSaved)
    return;
  WaveSlot.Current->IsSaved = true;
  WaveSlot.Current->IsAmbiguous = WaveSlot.Parked != nullptr;
  close(WaveSlot.Parked);
}

void MarkerDecoder::Impl::restore(Slot &WaveSlot, Place SlotPlace) {
  if (!WaveSlot.Current || !WaveSlot.Current->IsSaved) {
    close(WaveSlot.Current);
    WaveSlot.Current = std::move(WaveSlot.Parked);
  }
  if (WaveSlot.Current && !WaveSlot.Current->IsAmbiguous) {
    WaveSlot.Current->IsSaved = false;
    return;
  }
  close(WaveSlot.Current);
  WaveSlot.Current = std::make_unique<SlotWave>();
  WaveSlot.Current->Where = SlotPlace;
  WaveSlot.Current->refuse(MarkerFault::AfterRestore);
}

void MarkerDecoder::Impl::route(Slot &WaveSlot, const NumberedChange &Change) {
  if (!WaveSlot.Backlog.empty())
    return postpone(WaveSlot, Change);
  WaveSlot.Ready = nullptr;
  switch (Change.What) {
  case WaveChange::Start:
    return start(WaveSlot, Change);
  case WaveChange::End:
    return end(WaveSlot, Change.Time);
  case WaveChange::Save:
    return save(WaveSlot);
  case WaveChange::Restore:
    return restore(WaveSlot, Change.Where);
  case WaveChange::Switch:
    if (WaveSlot.Current && !WaveSlot.Current->End &&
        !WaveSlot.Current->IsSaved)
      return save(WaveSlot);
    return restore(WaveSlot, Change.Where);
  case WaveChange::Loss:
    cut(WaveSlot.Parked.get());
    return cut(WaveSlot.Current.get());
  }
}

void MarkerDecoder::Impl::replay(bool GiveUp) {
  MayWait = !GiveUp;
  for (Slot *WaveSlot : std::exchange(BackloggedSlots, {})) {
    if (!findFuncmap(*WaveSlot->Current)) {
      BackloggedSlots.push_back(WaveSlot);
      continue;
    }
    BacklogSize -= WaveSlot->Backlog.size();
    for (const auto &Record : std::exchange(WaveSlot->Backlog, {}))
      std::visit([&](const auto &Postponed) { route(*WaveSlot, Postponed); },
                 Record);
  }
  MayWait = true;
}

void MarkerDecoder::Impl::limitBacklog() {
  if (BacklogSize > Framer.Options.MaxWaiting)
    replay(/*GiveUp=*/true);
}

// The waves of a run of words are all found before any word is read. That keeps
// the chains of dependent loads short, so that the processor can overlap them.
template <auto Take>
SQTT_INLINE void MarkerDecoder::Impl::routeWords(Impl *Self,
                                                 Batch<ShaderData> Words) {
  constexpr size_t RunLength = 64;
  SlotWave *const *ReadyWaves = Self->ReadyWaves.data();
  for (const ShaderData *Next = Words.begin(); Next != Words.end();) {
    SlotWave *Waves[RunLength];
    size_t Limit = std::min<size_t>(RunLength, Words.end() - Next), Count = 0;
    for (; Count < Limit; ++Count) {
      Waves[Count] = ReadyWaves[indexOf(Next[Count].Where)];
      if (!Waves[Count] || Next[Count].FromTrapHandler)
        break;
    }
    for (size_t Index = 0; Index < Count; ++Index)
      (Self->Framer.*Take)(*Waves[Index], *Next++);
    if (Count == Limit)
      continue;
    const ShaderData &Word = *Next++;
    if (Word.FromTrapHandler) {
      ++Self->Framer.Summary.IgnoredWords;
    } else {
      Self->route(Self->slotAt(Word.Where), Word);
      Self->limitBacklog();
    }
  }
}

void MarkerDecoder::Impl::takeWords(Batch<ShaderData> Words) {
  if (Framer.Options.OnlyMeasure)
    runHot<routeWords<&MarkerFramer::measure>>(this, Words);
  else
    runHot<routeWords<&MarkerFramer::take>>(this, Words);
  Framer.flush();
}

void MarkerDecoder::Impl::takeChange(const WaveChange &Change) {
  NumberedChange Numbered{Change, Started};
  if (Change.What == WaveChange::Loss) {
    for (Slot *WaveSlot : std::exchange(SlotsSinceLoss, {})) {
      WaveSlot->IsUsedSinceLoss = false;
      route(*WaveSlot, Numbered);
    }
  } else {
    Slot &WaveSlot = slotAt(Change.Where);
    Started += Change.What == WaveChange::Start;
    if (!std::exchange(WaveSlot.IsUsedSinceLoss, true))
      SlotsSinceLoss.push_back(&WaveSlot);
    route(WaveSlot, Numbered);
  }
  limitBacklog();
}

void MarkerDecoder::Impl::takeObject(const LoadedObject &Object) {
  Objects.unload(Object.Id);
  Objects.load(Object, /*BeforeTrace=*/true);
  replay(/*GiveUp=*/false);
}

MarkerSummary MarkerDecoder::Impl::finish() {
  replay(/*GiveUp=*/true);
  for (std::unique_ptr<Slot> &WaveSlot : Slots)
    if (WaveSlot) {
      WaveSlot->Ready = nullptr;
      close(WaveSlot->Parked);
      close(WaveSlot->Current);
    }
  return Framer.Summary;
}

MarkerDecoder::MarkerDecoder(FuncmapSource &Source, MarkerConsumer &Consumer,
                             MarkerOptions Options)
    : Self(std::make_unique<Impl>(Source, Consumer, std::move(Options))) {}

MarkerDecoder::~MarkerDecoder() = default;

void MarkerDecoder::onWords(Batch<ShaderData> Words) { Self->takeWords(Words); }

void MarkerDecoder::onChange(const WaveChange &Change) {
  Self->takeChange(Change);
}

void MarkerDecoder::onEarlierObject(const LoadedObject &Object) {
  Self->takeObject(Object);
}

MarkerSummary MarkerDecoder::finish() { return Self->finish(); }

static std::pair<TraceSummary, MarkerSummary>
decodeOnce(Bytes Trace, FuncmapSource &Source, MarkerConsumer &Consumer,
           MarkerOptions Options) {
  MarkerDecoder Markers(Source, Consumer, std::move(Options));
  TraceConsumer Discard;
  DecoderOptions Decoding;
  Decoding.KeepTimelines = false;
  Decoding.Words = &Markers;
  WaveConsumer NoWaves;
  Decoding.Waves = &NoWaves;
  TraceSummary Summary = decodeTrace(Trace, Discard, Decoding);
  return {std::move(Summary), Markers.finish()};
}

std::pair<TraceSummary, MarkerSummary>
sqtt::decodeMarkers(Bytes Trace, FuncmapSource &Source,
                    MarkerConsumer &Consumer, MarkerOptions Options) {
  MarkerOptions Measuring = Options;
  Measuring.OnlyMeasure = true;
  if (!Options.FindLags && !Options.OnlyMeasure)
    Options.FindLags = [&] {
      MarkerConsumer Discard;
      return decodeOnce(Trace, Source, Discard, Measuring).second.Lags;
    };
  return decodeOnce(Trace, Source, Consumer, std::move(Options));
}

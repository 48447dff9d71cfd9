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

/// One wave's stay in a slot.
struct Stay : FramedWave {
  /// A wave's code is looked up at its first word.
  enum States : uint8_t { Silent, Read, Unwanted, Unreadable } State = Silent;
  /// Why it is unreadable.
  MarkerFault Why = MarkerFault::NoStart;
  bool IsSaved = false;
  /// Whether another wave was saved from its slot before it, and may be the
  /// one that comes back.
  bool HasRival = false;

  void refuse(MarkerFault Reason) {
    State = Unreadable;
    Why = Reason;
  }
};

struct NumberedChange : WaveChange {
  uint64_t Number = 0;
};

struct Slot {
  /// `Current`, if its words can be framed at once.
  Stay *Ready = nullptr;
  /// `Parked` was saved, and has since made way for another wave.
  std::unique_ptr<Stay> Current, Parked;
  /// From the first word of a wave whose code object is not known yet.
  std::vector<std::variant<ShaderData, NumberedChange>> Backlog;
  /// Whether a wave has started here since the latest loss.
  bool IsExposed = false;
};

} // namespace

class MarkerDecoder::Impl {
public:
  Impl(FuncmapSource &Source, MarkerConsumer &Consumer, MarkerOptions Options)
      : Source(Source), Consumer(Consumer),
        Framer(Consumer, std::move(Options)), Slots(256 * Simds * SlotsInSimd) {
  }

  void takeWords(Batch<ShaderData> Words);
  void takeChange(const WaveChange &Change);
  void takeObject(const LoadedObject &Object);
  MarkerSummary finish();

private:
  static constexpr size_t Simds = 4, SlotsInSimd = 32;
  static size_t indexOf(Place Where) {
    return (Where.Cu * Simds + Where.Simd % Simds) * SlotsInSimd +
           Where.Slot % SlotsInSimd;
  }
  Slot &slotAt(Place Where);

  void route(Slot &Here, const ShaderData &Word);
  void route(Slot &Here, const NumberedChange &Change);
  template <typename Record> void postpone(Slot &Here, const Record &Later);
  /// With \p GiveUp, waves whose code is still not known become unreadable.
  void replay(bool GiveUp);
  void limitBacklog();

  bool lookUp(Stay &Own);
  void start(Slot &Here, const NumberedChange &Change);
  void end(Slot &Here, int64_t Time);
  void save(Slot &Here);
  void restore(Slot &Here, Place Where);
  void cut(Stay *Own);
  void close(std::unique_ptr<Stay> &Own);

  FuncmapSource &Source;
  MarkerConsumer &Consumer;
  MarkerFramer Framer;
  AddressMap Objects;
  std::vector<std::unique_ptr<Slot>> Slots;
  std::vector<Slot *> Exposed, Blocked;
  size_t Waiting = 0;
  bool MayWait = true;
  uint64_t Started = 0;
};

Slot &MarkerDecoder::Impl::slotAt(Place Where) {
  std::unique_ptr<Slot> &Own = Slots[indexOf(Where)];
  if (!Own)
    Own = std::make_unique<Slot>();
  return *Own;
}

/// Returns false if the wave's code object may yet be announced.
bool MarkerDecoder::Impl::lookUp(Stay &Own) {
  Own.Entry = Objects.resolveAgain(Own.Entry);
  const Funcmap *Map = Source.funcmapAt(Own.Entry);
  if (!Map && MayWait && Own.Entry.isKnown() && !Own.Entry.Object)
    return false;
  if (!Consumer.wantsKernel(Own.Entry)) {
    Own.State = Stay::Unwanted;
  } else if (!Map || Map->empty()) {
    Own.refuse(Map ? MarkerFault::NoFuncmap : MarkerFault::NoObject);
  } else if (Own.IsCut) {
    Own.refuse(MarkerFault::AfterLoss);
  } else {
    Own.State = Stay::Read;
    Framer.begin(Own, *Map);
  }
  return true;
}

template <typename Record>
void MarkerDecoder::Impl::postpone(Slot &Here, const Record &Later) {
  if (Here.Backlog.empty())
    Blocked.push_back(&Here);
  Here.Backlog.emplace_back(Later);
  ++Waiting;
}

void MarkerDecoder::Impl::route(Slot &Here, const ShaderData &Word) {
  Stay *Own = Here.Current.get();
  if (!Here.Backlog.empty() ||
      (Own && Own->State == Stay::Silent && !lookUp(*Own)))
    return postpone(Here, Word);
  if (!Own) {
    Framer.Summary.note(MarkerFault::NoStart, {1, Word.Time, Word.Where, {}});
  } else if (Own->State == Stay::Unreadable) {
    Framer.note(Own->Why, *Own, Word.Time);
  } else if (Own->State == Stay::Read) {
    Here.Ready = Own;
    Framer.take(*Own, Word);
  }
}

void MarkerDecoder::Impl::close(std::unique_ptr<Stay> &Own) {
  if (Own && Own->Map)
    Framer.end(*Own);
  Own.reset();
}

// A wave that has ended is affected too, since the next one's start may be
// among the lost tokens. But nothing suggests that it lacks markers.
void MarkerDecoder::Impl::cut(Stay *Own) {
  if (!Own || Own->State > Stay::Read)
    return;
  Own->IsCut = !Own->End || !Own->Words || Own->Owed || Own->OpenScopes;
  if (Own->State == Stay::Read) {
    Framer.cutPayload(*Own);
    Own->refuse(MarkerFault::AfterLoss);
  }
}

void MarkerDecoder::Impl::start(Slot &Here, const NumberedChange &Change) {
  if (Here.Current && Here.Current->IsSaved)
    Here.Parked = std::move(Here.Current);
  close(Here.Current);
  Here.Current = std::make_unique<Stay>();
  Stay &Own = *Here.Current;
  Own.Number = Change.Number;
  Own.Where = Change.Where;
  Own.Entry = Change.Entry;
  Own.Offset = Change.Offset;
  Own.Begin = Own.LastWord = Change.Time;
}

// The handler that saves a wave ends too. Any other second end is that of a
// wave whose start is missing.
void MarkerDecoder::Impl::end(Slot &Here, int64_t Time) {
  if (!Here.Current || Here.Current->IsSaved)
    return;
  if (Here.Current->End)
    close(Here.Current);
  else
    Here.Current->End = Time;
}

void MarkerDecoder::Impl::save(Slot &Here) {
  if (!Here.Current || Here.Current->End || Here.Current->IsSaved)
    return;
  Here.Current->IsSaved = true;
  Here.Current->HasRival = Here.Parked != nullptr;
  close(Here.Parked);
}

void MarkerDecoder::Impl::restore(Slot &Here, Place Where) {
  if (!Here.Current || !Here.Current->IsSaved) {
    close(Here.Current);
    Here.Current = std::move(Here.Parked);
  }
  if (Here.Current && !Here.Current->HasRival) {
    Here.Current->IsSaved = false;
    return;
  }
  close(Here.Current);
  Here.Current = std::make_unique<Stay>();
  Here.Current->Where = Where;
  Here.Current->refuse(MarkerFault::AfterRestore);
}

void MarkerDecoder::Impl::route(Slot &Here, const NumberedChange &Change) {
  if (!Here.Backlog.empty())
    return postpone(Here, Change);
  Here.Ready = nullptr;
  switch (Change.What) {
  case WaveChange::Start:
    return start(Here, Change);
  case WaveChange::End:
    return end(Here, Change.Time);
  case WaveChange::Save:
    return save(Here);
  case WaveChange::Restore:
    return restore(Here, Change.Where);
  case WaveChange::Switch:
    if (Here.Current && !Here.Current->End && !Here.Current->IsSaved)
      return save(Here);
    return restore(Here, Change.Where);
  case WaveChange::Loss:
    cut(Here.Parked.get());
    return cut(Here.Current.get());
  }
}

void MarkerDecoder::Impl::replay(bool GiveUp) {
  MayWait = !GiveUp;
  for (Slot *Here : std::exchange(Blocked, {})) {
    if (!lookUp(*Here->Current)) {
      Blocked.push_back(Here);
      continue;
    }
    Waiting -= Here->Backlog.size();
    for (const auto &Record : std::exchange(Here->Backlog, {}))
      std::visit([&](const auto &Own) { route(*Here, Own); }, Record);
  }
  MayWait = true;
}

void MarkerDecoder::Impl::limitBacklog() {
  if (Waiting > Framer.Options.MaxWaiting)
    replay(/*GiveUp=*/true);
}

void MarkerDecoder::Impl::takeWords(Batch<ShaderData> Words) {
  const std::unique_ptr<Slot> *All = Slots.data();
  for (const ShaderData &Word : Words) {
    const Slot *Here = All[indexOf(Word.Where)].get();
    if (Word.FromTrapHandler) {
      ++Framer.Summary.IgnoredWords;
    } else if (__builtin_expect(Here && Here->Ready, 1)) {
      Framer.take(*Here->Ready, Word);
    } else {
      route(slotAt(Word.Where), Word);
      limitBacklog();
    }
  }
  Framer.flush();
}

void MarkerDecoder::Impl::takeChange(const WaveChange &Change) {
  NumberedChange Numbered{Change, Started};
  if (Change.What == WaveChange::Loss) {
    for (Slot *Here : std::exchange(Exposed, {})) {
      Here->IsExposed = false;
      route(*Here, Numbered);
    }
  } else {
    Slot &Here = slotAt(Change.Where);
    Started += Change.What == WaveChange::Start;
    if (!std::exchange(Here.IsExposed, true))
      Exposed.push_back(&Here);
    route(Here, Numbered);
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
  for (std::unique_ptr<Slot> &Here : Slots)
    if (Here) {
      Here->Ready = nullptr;
      close(Here->Parked);
      close(Here->Current);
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
  TraceConsumer Nobody;
  DecoderOptions Tokens;
  Tokens.KeepTimelines = false;
  Tokens.Words = &Markers;
  TraceSummary Summary = decodeTrace(Trace, Nobody, Tokens);
  return {std::move(Summary), Markers.finish()};
}

std::pair<TraceSummary, MarkerSummary>
sqtt::decodeMarkers(Bytes Trace, FuncmapSource &Source,
                    MarkerConsumer &Consumer, MarkerOptions Options) {
  MarkerOptions Measuring = Options;
  Measuring.OnlyMeasure = true;
  if (!Options.FindLags && !Options.OnlyMeasure)
    Options.FindLags = [&] {
      MarkerConsumer Nobody;
      return decodeOnce(Trace, Source, Nobody, Measuring).second.Lags;
    };
  return decodeOnce(Trace, Source, Consumer, std::move(Options));
}

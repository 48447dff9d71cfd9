//===- SliceBounds.cpp - Find a wave and a scope in a trace ---------------===//

#include "Support/Spool.h"
#include "TraceAnalysis/Markers/MarkerReader.h"
#include "sqtt/ISA/ParsedInstruction.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include <deque>

using namespace llvm;
using namespace sqtt;

static unsigned slotOf(Place Where) { return Where.Simd << 8 | Where.Slot; }

/// The waves of one slot run one after another, so each pass meets their
/// crossings in the same order.
struct sqtt::ScopeCrossings {
  struct Crossing {
    /// The offset of the wave, and the number of the word with which it entered
    /// or left the scope.
    uint64_t Offset, Word;
  };
  using List = SpooledArray<Crossing>;
  std::map<unsigned, List> BySlot;
};

namespace {
/// A wave's number is known only when it ends, and its instructions arrive
/// before its last markers. So this is a pass of its own.
class BoundsFinder final : public MarkerReader {
public:
  BoundsFinder(AnalysisSet &Analyses, size_t Engine)
      : MarkerReader(Analyses.TheCapture, Engine, Analyses.Decode),
        Wanted(Analyses.TheSlice), Scope(Wanted.Scope),
        Storage(Analyses.TheCapture.spool()) {
    Bounds.Crossings = Crossings;
  }

  SliceBounds Bounds;
  /// The scopes that traced waves entered, by their rows and ids.
  std::map<std::pair<const FuncmapMarker *, uint32_t>, std::string> Names;

private:
  bool wantsWordsOf(const MarkerWave &W) override {
    return !Wanted.Scope.empty() && Header.TracedCu == W.Where.Cu &&
           wantsKernel(W.Entry);
  }
  void onTracedWave(const TracedWave &W) override {
    if (!Wanted.Wave)
      return;
    if (Wanted.Wave != W.Number) {
      // The last markers of a wave may come after this, so the times of
      // earlier waves in the slot can be left over too.
      auto Stale = Times.lower_bound({slotOf(W.Where), 0}),
           Past = Times.upper_bound({slotOf(W.Where), W.Offset});
      while (Stale != Past)
        Stale = Stale->first.second == Bounds.WaveOffset ? std::next(Stale)
                                                         : Times.erase(Stale);
      return;
    }
    Bounds.WaveOffset = W.Offset;
    Bounds.WavePlace = W.Where;
    if (Wanted.Scope.empty())
      extend(W.Offset, W.Where, W.Begin, W.End);
  }

  void onWaveBegin(const MarkerWave &W) override { Scope.begin(W); }
  void onMarkers(Batch<DecodedMarker> Markers) override {
    for (const DecodedMarker &Marker : Markers) {
      const MarkerWave &W = *Marker.Wave;
      if (Marker.opens() && !Names.count({Marker.Row, Marker.Id}))
        Names[{Marker.Row, Marker.Id}] = markerName(Marker.Id, Marker.Row);
      if (bool WasInside = Scope.holds(W); Scope.follow(Marker) != WasInside) {
        Crossings->BySlot.try_emplace(slotOf(W.Where), Storage)
            .first->second.push_back({W.Offset, Marker.Word});
        extend(W.Offset, W.Where, Marker.Time, Marker.Time);
      }
    }
  }
  void onWaveEnd(const MarkerWave &W) override {
    if (int64_t End = W.End.value_or(W.LastWord); Scope.holds(W))
      extend(W.Offset, W.Where, End, End);
  }

  void extend(uint64_t Offset, Place Where, int64_t Begin, int64_t End) {
    if (!Wanted.hasSimd(Where.Simd))
      return;
    // Which wave has the number that was asked for is known only later.
    auto &[First, Last] =
        Times.try_emplace({slotOf(Where), Wanted.Wave ? Offset : 0}, Begin, End)
            .first->second;
    First = std::min(First, Begin);
    Last = std::max(Last, End);
  }
  void finish(const EngineInfo &Info, const CodeTable *Code) override {
    MarkerReader::finish(Info, Code);
    for (auto [Key, Range] : Times)
      if (!Wanted.Wave || Key.second == Bounds.WaveOffset) {
        Bounds.Begin = std::min(Bounds.Begin, Range.first);
        Bounds.End = std::max(Bounds.End, Range.second);
      }
  }

  const Slice &Wanted;
  ScopeFollower Scope;
  Spool &Storage;
  std::shared_ptr<ScopeCrossings> Crossings =
      std::make_shared<ScopeCrossings>();
  /// The first and the last cycle in the scope, by a wave's slot and offset.
  std::map<std::pair<unsigned, uint64_t>, std::pair<int64_t, int64_t>> Times;
};
} // namespace

const SliceBounds &AnalysisSet::bounds(size_t Engine) {
  if (!Bounds.empty())
    return Bounds[Engine];
  std::deque<BoundsFinder> Finders;
  for (size_t Index : seq(TheCapture.files().Engines.size()))
    Finders.emplace_back(*this, Index);
  decodeDispatch(TheCapture, Decode, [&](size_t Index) -> EngineConsumer & {
    return Finders[Index];
  });
  for (BoundsFinder &Finder : Finders) {
    Bounds.push_back(std::move(Finder.Bounds));
    for (const std::string &Name : make_second_range(Finder.Names))
      ScopeNames.insert(Name);
  }
  return Bounds[Engine];
}

Diagnostic AnalysisSet::explainEmptySlice(StringRef Thing) {
  if (!TheSlice.Scope.empty() && !Info.Engines.empty())
    bounds(0);
  if (TheSlice.Scope.empty() || ScopeNames.count(TheSlice.Scope))
    return {Diagnostic::Warning, "empty_slice",
            ("no " + Thing + " lies in the part that was asked for").str(),
            "sqtt dump --waves lists the traced waves, with their SIMDs and "
            "times."};
  return {Diagnostic::Warning, "no_such_scope",
          "no traced wave entered a scope called '" + TheSlice.Scope + "'",
          ScopeNames.empty() ? "None entered any; sqtt markers says why."
                             : "They entered: " + join(ScopeNames, ", ") + "."};
}

struct SliceFilter::WaveSlot {
  /// The slot whose crossings `Next` reads.
  std::optional<unsigned> Key;
  std::optional<ScopeCrossings::List::Reader> Next;
  uint64_t WordsSent = 0;
  bool IsInside = false;

  /// Returns the word of the next crossing of the wave at \p Offset, or a word
  /// that is never sent.
  uint64_t nextCrossing(uint64_t Offset) {
    while (Next && !Next->atEnd() && (**Next).Offset < Offset)
      ++*Next;
    return Next && !Next->atEnd() && (**Next).Offset == Offset ? (**Next).Word
                                                               : UINT64_MAX;
  }
  void cross() {
    if (Next)
      ++*Next;
    IsInside = !IsInside;
  }
};

SliceFilter::SliceFilter(SliceFilter &&) noexcept = default;
SliceFilter::~SliceFilter() = default;
SliceFilter::SliceFilter(AnalysisSet &Analyses, size_t Engine)
    : TheSlice(Analyses.TheSlice), Code(Analyses.TheCapture.code()),
      Format(Analyses.TheCapture.format().value_or(TraceFormat::Gfx9)),
      Bounds(TheSlice.Scope.empty() && !TheSlice.Wave
                 ? nullptr
                 : &Analyses.bounds(Engine)) {}

// A wave's n-th `s_ttracedata` sent its n-th word, so a scope's instructions
// are found by counting.
ArrayRef<uint8_t> SliceFilter::select(const WaveChunk &Chunk) {
  IsSelected.assign(Chunk.Instructions.size(), TheSlice.isWhole());
  if (TheSlice.isWhole() || !TheSlice.hasSimd(Chunk.Where.Simd) ||
      (TheSlice.Wave && Bounds->WaveOffset != Chunk.Offset))
    return IsSelected;
  Slots.resize(WaveChunk::MaxInFlight);
  WaveSlot &Slot = Slots[Chunk.Index];
  if (Chunk.isFirst()) {
    Slot.WordsSent = 0;
    Slot.IsInside = TheSlice.Scope.empty();
    if (unsigned Key = slotOf(Chunk.Where);
        Bounds && std::exchange(Slot.Key, Key) != Key) {
      const auto &BySlot = Bounds->Crossings->BySlot;
      Slot.Next.reset();
      if (auto It = BySlot.find(Key); It != BySlot.end())
        Slot.Next.emplace(It->second);
    }
  }
  uint64_t Crossing = Slot.nextCrossing(Chunk.Offset);
  for (size_t Index = SendsWord.size();
       Crossing != UINT64_MAX && Index < Chunk.Code->size(); ++Index)
    SendsWord.push_back(
        Index && ParsedInstruction(Format, Code.text(Chunk.Code->pc(Index)))
                     .sendsTraceData());
  for (auto [Record, Flag] : zip(Chunk.Instructions, IsSelected)) {
    Flag = Slot.IsInside && TheSlice.hasTime(Chunk.timeOf(Record));
    if (Crossing != UINT64_MAX && SendsWord[Record.code()] &&
        Crossing == Slot.WordsSent++) {
      Slot.cross();
      Crossing = Slot.nextCrossing(Chunk.Offset);
    }
  }
  return IsSelected;
}

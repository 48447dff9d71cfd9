//===- SliceBounds.cpp - Find a wave and a scope in a trace ---------------===//

#include "Support/Files/Spool.h"
#include "TraceAnalysis/Markers/MarkerReader.h"
#include "TraceAnalysis/Regions/LabelPaths.h"
#include "TraceAnalysis/Regions/ScopeLabeller.h"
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
  /// The same for a static scope or a region. Here the word is the first that
  /// the wave sent after it crossed.
  std::map<unsigned, List> OfLabelsBySlot;
};

namespace {
/// Tells which nodes of a tree of labels lie in the scope with a given name.
class NamedNodes {
public:
  NamedNodes(CodeLabeller &Labeller, StringRef Name)
      : Paths(Labeller), Name(Name) {}

  bool holds(uint32_t Node) {
    while (IsWithin.size() <= Node)
      IsWithin.push_back(Paths.isWithin(IsWithin.size(), Name));
    return IsWithin[Node];
  }

  LabelPaths Paths;

private:
  StringRef Name;
  std::vector<uint8_t> IsWithin;
};

/// Tells which instructions are an `s_ttracedata`.
class WordSenders {
public:
  explicit WordSenders(Capture &TheCapture) : TheCapture(TheCapture) {}

  bool has(const CodeTable &Code, Instruction Record) {
    for (size_t Index = Sends.size(); Index <= Record.code(); ++Index)
      Sends.push_back(
          Index &&
          ParsedInstruction(TheCapture.format().value_or(TraceFormat::Gfx9),
                            TheCapture.code().text(Code.pc(Index)))
              .sendsTraceData());
    return Sends[Record.code()];
  }

private:
  Capture &TheCapture;
  /// This is indexed by Instruction::code().
  std::vector<uint8_t> Sends;
};
} // namespace

namespace {
/// A wave's number is known only when it ends, and its instructions arrive
/// before its last markers. So this is a pass of its own.
class BoundsFinder final : public MarkerReader, private LabelPaths::Listener {
public:
  BoundsFinder(AnalysisSet &Analyses, size_t Engine)
      : MarkerReader(Analyses.TheCapture, Engine, Analyses.Decode),
        Wanted(Analyses.TheSlice), Scope(Wanted.Scope),
        Labelled(Analyses.labeller(), Wanted.Scope), Senders(TheCapture),
        Storage(Analyses.TheCapture.spool()) {
    Bounds.Crossings = Crossings;
  }

  SliceBounds Bounds;
  /// The scopes that traced waves entered, by their rows and ids.
  std::map<std::pair<const FuncmapMarker *, uint32_t>, std::string> Names;
  std::set<const CodeLabel *> Labels;

private:
  WaveDetail detailOf(const WaveInfo &W) override {
    return !Wanted.Scope.empty() && Labelled.Paths.covers(W.Entry)
               ? WaveDetail::Pcs
               : WaveDetail::Totals;
  }
  void onChunk(const WaveChunk &Chunk) override {
    if (Chunk.isFirst())
      SentWords[Chunk.Index] = {};
    Labelled.Paths.walk(Chunk, *this);
  }
  void onRunBegin(const WaveChunk &Chunk, uint32_t Node, int64_t Time, uint32_t,
                  const LabelUse &) override {
    if (const CodeLabel *Label = Labelled.Paths[Node].Label)
      Labels.insert(Label);
    if (Labelled.holds(Node))
      extend(Chunk.Offset, Chunk.Where, Time, Time);
  }
  void onRunEnd(const WaveChunk &Chunk, uint32_t Node, int64_t Time,
                const LabelUse &) override {
    if (Labelled.holds(Node))
      extend(Chunk.Offset, Chunk.Where, Time, Time);
  }
  void onRecord(const WaveChunk &Chunk, size_t, uint32_t Node,
                Instruction Record, const Cost &Cycles) override {
    if (!Cycles.Hits || !Senders.has(*Chunk.Code, Record))
      return;
    auto &[Count, WasInside] = SentWords[Chunk.Index];
    if (std::exchange(WasInside, Labelled.holds(Node)) != Labelled.holds(Node))
      Crossings->OfLabelsBySlot.try_emplace(slotOf(Chunk.Where), Storage)
          .first->second.push_back({Chunk.Offset, Count});
    ++Count;
  }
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
  NamedNodes Labelled;
  WordSenders Senders;
  /// By WaveChunk::Index, the words that a wave has sent, and whether it sent
  /// the last from within the scope's labels.
  std::array<std::pair<uint64_t, bool>, WaveChunk::MaxInFlight> SentWords;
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
    for (const CodeLabel *Label : Finder.Labels)
      ScopeNames.insert(Label->Name);
  }
  return Bounds[Engine];
}

ScopeLabeller &AnalysisSet::labeller() {
  if (!Labeller)
    Labeller = std::make_shared<ScopeLabeller>(TheCapture, TheSlice.Regions);
  return *Labeller;
}

Diagnostic AnalysisSet::explainEmptySlice(StringRef Thing) {
  if (!TheSlice.Scope.empty() && !Info.Engines.empty())
    bounds(0);
  if (!TheSlice.Scope.empty() && !ScopeNames.count(TheSlice.Scope))
    if (std::vector<Diagnostic> Warnings =
            labeller().diagnoseRegions(TheSlice.Scope);
        !Warnings.empty())
      return Warnings.front();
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
  void start(const std::map<unsigned, ScopeCrossings::List> &BySlot,
             Place Where) {
    if (std::exchange(Key, slotOf(Where)) == slotOf(Where))
      return;
    Next.reset();
    if (auto It = BySlot.find(slotOf(Where)); It != BySlot.end())
      Next.emplace(It->second);
  }
  void cross() {
    if (Next)
      ++*Next;
    IsInside = !IsInside;
  }
};

struct SliceFilter::ScopeFilter final : LabelPaths::Listener {
  explicit ScopeFilter(AnalysisSet &Analyses)
      : Labelled(Analyses.labeller(), Analyses.TheSlice.Scope),
        Senders(Analyses.TheCapture) {}

  void onRecord(const WaveChunk &, size_t Index, uint32_t Node, Instruction,
                const Cost &) override {
    if (Index < IsInside.size())
      IsInside[Index] = Labelled.holds(Node);
  }

  NamedNodes Labelled;
  WordSenders Senders;
  /// The flags of the chunk that is being walked.
  MutableArrayRef<uint8_t> IsInside;
};

SliceFilter::SliceFilter(SliceFilter &&) noexcept = default;
SliceFilter::~SliceFilter() = default;
SliceFilter::SliceFilter(AnalysisSet &Analyses, size_t Engine)
    : TheSlice(Analyses.TheSlice),
      Bounds(TheSlice.Scope.empty() && !TheSlice.Wave
                 ? nullptr
                 : &Analyses.bounds(Engine)),
      Scope(TheSlice.Scope.empty() ? nullptr
                                   : std::make_unique<ScopeFilter>(Analyses)) {}

// A wave's n-th `s_ttracedata` sent its n-th word, so a marked scope's
// instructions are found by counting.
ArrayRef<uint8_t> SliceFilter::select(const WaveChunk &Chunk) {
  IsSelected.assign(Chunk.Instructions.size(), TheSlice.isWhole());
  if (TheSlice.isWhole() || !TheSlice.hasSimd(Chunk.Where.Simd) ||
      (TheSlice.Wave && Bounds->WaveOffset != Chunk.Offset))
    return IsSelected;
  Slots.resize(WaveChunk::MaxInFlight);
  WaveSlot &Slot = Slots[Chunk.Index];
  if (Chunk.isFirst()) {
    Slot.WordsSent = 0;
    Slot.IsInside = !Scope;
    if (Scope)
      Slot.start(Bounds->Crossings->BySlot, Chunk.Where);
  }
  if (Scope && Scope->Labelled.Paths.covers(Chunk.Entry)) {
    Scope->IsInside = IsSelected;
    Scope->Labelled.Paths.walk(Chunk, *Scope);
  }
  uint64_t Crossing = Slot.nextCrossing(Chunk.Offset);
  for (auto [Record, Flag] : zip(Chunk.Instructions, IsSelected)) {
    Flag = (Flag || Slot.IsInside) && TheSlice.hasTime(Chunk.timeOf(Record));
    if (Crossing != UINT64_MAX && Scope->Senders.has(*Chunk.Code, Record) &&
        Crossing == Slot.WordsSent++) {
      Slot.cross();
      Crossing = Slot.nextCrossing(Chunk.Offset);
    }
  }
  return IsSelected;
}

WordFilter::WordFilter(WordFilter &&) noexcept = default;
WordFilter::~WordFilter() = default;
WordFilter::WordFilter(AnalysisSet &Analyses, size_t Engine)
    : Bounds(Analyses.TheSlice.Scope.empty() ? nullptr
                                             : &Analyses.bounds(Engine)) {}

// A wave's offset tells it from those on units that were not traced.
bool WordFilter::holds(const DecodedMarker &Marker) {
  if (!Bounds || Bounds->Crossings->OfLabelsBySlot.empty())
    return false;
  const MarkerWave &W = *Marker.Wave;
  constexpr size_t Simds = 4, SlotsOfSimd = 32;
  size_t Index =
      (W.Where.Cu * Simds + W.Where.Simd) * SlotsOfSimd + W.Where.Slot;
  Slots.resize(std::max(Slots.size(), Index + 1));
  auto &[Offset, Slot] = Slots[Index];
  if (!Slot.Key || Offset != W.Offset) {
    Offset = W.Offset;
    Slot.IsInside = false;
    Slot.start(Bounds->Crossings->OfLabelsBySlot, W.Where);
  }
  while (Slot.nextCrossing(W.Offset) <= Marker.Word)
    Slot.cross();
  return Slot.IsInside;
}

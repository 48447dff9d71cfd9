//===- Analysis.h - Analyses that share one decode --------------*- C++ -*-===//
//
// Views first say which analyses they need. One pass over the dispatch then
// feeds them all, and each view reads the results that it asked for.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_TRACEANALYSIS_ANALYSIS_H
#define SQTT_TRACEANALYSIS_ANALYSIS_H

#include "sqtt/TraceAnalysis/DispatchInfo.h"

namespace sqtt {

class AnalysisSet;
class ScopeLabeller;
struct ScopeCrossings;

/// Where the wave and the scope of a slice lie in the trace of one engine.
struct SliceBounds {
  /// The Wave::Offset and the place of the wave, if the engine has it.
  std::optional<uint64_t> WaveOffset;
  Place WavePlace;
  /// Where traced waves entered and left the scope, for SliceFilter.
  std::shared_ptr<const ScopeCrossings> Crossings;
  /// The cycles from when a selected wave is first in the scope, or begins,
  /// until the last one is out of it. It is empty if there is no such wave.
  int64_t Begin = INT64_MAX, End = INT64_MIN;
};

/// One question about a dispatch, answered while the dispatch is decoded.
class Analysis {
public:
  explicit Analysis(AnalysisSet &Analyses) : Analyses(Analyses) {}
  virtual ~Analysis() = default;

  /// Makes the consumer of the engine with that index. It is called for each
  /// engine in order, before any is decoded.
  virtual EngineConsumer &addEngine(size_t Engine) = 0;
  /// Merges what the consumers found. It may get the results of other analyses.
  virtual void finish(const DispatchInfo &Info) = 0;

protected:
  AnalysisSet &Analyses;
};

/// The analyses of one dispatch, at most one of each class.
class AnalysisSet {
public:
  AnalysisSet(Capture &TheCapture, DecodeOptions Decode, Slice TheSlice = {})
      : TheCapture(TheCapture), Decode(std::move(Decode)),
        TheSlice(std::move(TheSlice)) {}

  /// Adds an analysis of class \p T, unless there is one, and returns it.
  template <typename T> T &require() {
    if (!find(&Key<T>))
      Entries.push_back({&Key<T>, std::make_unique<T>(*this)});
    return static_cast<T &>(*find(&Key<T>)->Instance);
  }

  /// Decodes the dispatch once, for all the analyses that were required.
  void run();

  /// What the decode found, whatever the analyses were.
  const DispatchInfo &info() const { return Info; }
  /// The finished analysis of class \p T, which must have been required.
  template <typename T> T &get() { return static_cast<T &>(finish(&Key<T>)); }
  size_t size() const { return Entries.size(); }

  /// Finds the slice's wave and scope. The first call decodes the dispatch, so
  /// make it only for a slice that has one of them, and not during run().
  const SliceBounds &bounds(size_t Engine);
  /// Knows the static scopes of the code, and the regions of the slice. Do not
  /// make the first call during run().
  ScopeLabeller &labeller();
  /// The warning for a slice that holds no \p Thing, such as "marker".
  Diagnostic explainEmptySlice(llvm::StringRef Thing);

  Capture &TheCapture;
  const DecodeOptions Decode;
  /// The part of the dispatch that the analyses are to cover.
  const Slice TheSlice;

private:
  /// Its address stands for the class.
  template <typename T> static inline char Key = 0;

  struct Entry {
    const char *Class = nullptr;
    std::unique_ptr<Analysis> Instance;
    bool IsFinished = false;
  };
  Entry *find(const char *Class);
  Analysis &finish(const char *Class);

  std::vector<Entry> Entries;
  DispatchInfo Info;
  std::vector<SliceBounds> Bounds;
  /// The scopes that traced waves entered, which bounds() finds too.
  std::set<std::string> ScopeNames;
  std::shared_ptr<ScopeLabeller> Labeller;
};

/// Tells which instructions of one engine's waves lie in the slice.
class SliceFilter {
public:
  SliceFilter(AnalysisSet &Analyses, size_t Engine);
  SliceFilter(SliceFilter &&) noexcept;
  ~SliceFilter();

  /// Returns a flag for each record of \p Chunk, which must be stitched. The
  /// filter must see every chunk of a wave. The flags last until the next call.
  llvm::ArrayRef<uint8_t> select(const WaveChunk &Chunk);

private:
  const Slice &TheSlice;

  const SliceBounds *Bounds = nullptr;

  std::vector<uint8_t> IsSelected;

  struct WaveSlot;
  /// This is indexed by WaveChunk::Index.
  std::vector<WaveSlot> Slots;
  struct ScopeFilter;
  /// It is null unless the slice has a scope.
  std::unique_ptr<ScopeFilter> Scope;
  friend class WordFilter;
};

/// Tells which words of one engine's traced waves were sent from a static scope
/// or a region that has the name of the slice's scope.
class WordFilter {
public:
  WordFilter(AnalysisSet &Analyses, size_t Engine);
  WordFilter(WordFilter &&) noexcept;
  ~WordFilter();

  /// The markers of each slot must come in order.
  bool holds(const DecodedMarker &Marker);

private:
  const SliceBounds *Bounds = nullptr;
  /// The latest wave of each slot, by its WaveInfo::Offset.
  std::vector<std::pair<uint64_t, SliceFilter::WaveSlot>> Slots;
};

} // namespace sqtt

#endif // SQTT_TRACEANALYSIS_ANALYSIS_H

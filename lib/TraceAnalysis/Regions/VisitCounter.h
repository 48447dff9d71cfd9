//===- VisitCounter.h - Adds up the visits to labelled code -----*- C++ -*-===//
//
// A scheduler may interleave the instructions of two scopes, so a wave makes
// several runs of each in one pass through the code. Those runs are one visit.
// The next visit begins when the wave enters the scope where it has entered it
// before. A visit's cycles are those of its own instructions.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_REGIONS_VISITCOUNTER_H
#define SQTT_LIB_TRACEANALYSIS_REGIONS_VISITCOUNTER_H

#include "TraceAnalysis/Markers/ScopeTree.h"
#include "TraceAnalysis/Regions/LabelPaths.h"
#include "sqtt/TraceAnalysis/Analysis.h"
#include "llvm/ADT/DenseSet.h"

namespace sqtt {

/// One visit of one wave.
struct VisitExample {
  /// The engine's index, and the wave's WaveInfo::Offset.
  size_t Engine = 0;
  uint64_t Offset = 0;
  Place Where;
  int64_t Begin = 0, End = 0;
  /// It counts from 1 among the wave's visits.
  uint64_t Number = 0;

  bool operator<(const VisitExample &Other) const {
    return std::tie(Engine, Offset, Begin) <
           std::tie(Other.Engine, Other.Offset, Other.Begin);
  }
};

/// Some whole visits to a loop. Of equals, that of the earliest wave is kept.
struct VisitExamples {
  /// There is one for each bucket of a Distribution, by its lowest value.
  std::map<uint64_t, VisitExample> ByLength;
  std::optional<VisitExample> Longest, Numbered;

  void add(const VisitExample &Visit, uint64_t WantedNumber);
  void merge(const VisitExamples &Other, uint64_t WantedNumber);
  /// Returns one that took about \p Cycles. There must be some visit.
  const VisitExample &near(uint64_t Cycles) const;
};

/// A kernel or a label, at one place in the tree of all engines.
struct LabelNode {
  ScopeNode Totals;
  VisitExamples Examples;
  /// The least time from a wave's beginning to the end of a visit.
  int64_t FirstEnd = INT64_MAX;
  std::map<const CodeLabel *, LabelNode> Children;

  /// Calls \p Visit with each instruction's cost at or below this node.
  void forEachCost(llvm::function_ref<void(Pc, const Cost &)> Visit) const;
};

struct LabelTree {
  /// The key is the kernel's entry.
  std::map<Pc, LabelNode> Kernels;
  bool IsFull = false;
};

/// Counts the visits of one engine's traced waves. With a slice, only the
/// cycles in it count, and a visit's length only if all of it lies there.
class VisitCounter final : public EngineConsumer, private LabelPaths::Listener {
public:
  /// \p WantedNumber is that of VisitExamples::Numbered.
  VisitCounter(AnalysisSet &Analyses, size_t Engine, CodeLabeller &Labeller,
               uint64_t WantedNumber = 0)
      : Engine(Engine), WantedNumber(WantedNumber), Paths(Labeller),
        Filter(Analyses, Engine) {}

  WaveDetail detailOf(const WaveInfo &W) override {
    return Paths.covers(W.Entry) ? WaveDetail::Pcs : WaveDetail::Totals;
  }
  void onChunk(const WaveChunk &Chunk) override;
  /// Call this once the engine is decoded.
  void addTo(LabelTree &Tree);

private:
  /// A wave's latest visit to one node.
  struct Visit {
    /// The wave's cycles and records in the slice during the visit's runs.
    uint64_t Cycles = 0, Hits = 0;
    int64_t Begin = 0, End = 0, RunBegin = 0;
    /// The time that its runs took, in the slice or not.
    int64_t Elapsed = 0;
    uint64_t Number = 0;
    /// The Instruction::code() at which each run began.
    llvm::SmallDenseSet<uint32_t, 4> Entries;
    bool LacksBeginning = false, IsEmpty = false;
  };
  struct WaveVisits {
    /// The wave's cycles and records in the slice so far.
    uint64_t Cycles = 0, Hits = 0;
    bool WasInSlice = false;
    llvm::DenseMap<uint32_t, Visit> Open;
  };
  struct SiteCost {
    Cost Cycles;
    Pc Where;
    std::string_view Category;
  };

  void onRunBegin(const WaveChunk &Chunk, uint32_t Node, int64_t Time,
                  uint32_t Code, const LabelUse &Use) override;
  void onRunEnd(const WaveChunk &Chunk, uint32_t Node, int64_t Time,
                const LabelUse &Use) override;
  void onRecord(const WaveChunk &Chunk, size_t Index, uint32_t Node,
                Instruction Record, const Cost &Cycles) override;
  void endVisit(const WaveChunk &Chunk, uint32_t Node, Visit &Ended,
                bool IsCut);

  const size_t Engine;
  const uint64_t WantedNumber;
  LabelPaths Paths;
  SliceFilter Filter;
  llvm::ArrayRef<uint8_t> IsInSlice;
  /// This is indexed by WaveChunk::Index, and the next by node.
  std::vector<WaveVisits> Waves;
  std::vector<LabelNode> Tallies;
  /// The key has the node in its upper half, and Instruction::code() and the
  /// category in its lower.
  llvm::DenseMap<uint64_t, SiteCost> Costs;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_REGIONS_VISITCOUNTER_H

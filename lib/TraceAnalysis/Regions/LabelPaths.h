//===- LabelPaths.h - Follows waves through labelled code -------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_REGIONS_LABELPATHS_H
#define SQTT_LIB_TRACEANALYSIS_REGIONS_LABELPATHS_H

#include "TraceAnalysis/Core/Cost.h"
#include "TraceAnalysis/Regions/CodeLabels.h"
#include "llvm/ADT/DenseMap.h"

namespace sqtt {

/// Puts each record of one engine's waves at a node of a tree. A node's path is
/// the kernel, the labels of the calls that are open, and those of the record's
/// own instruction.
class LabelPaths {
public:
  static constexpr uint32_t MaxNodes = 1 << 14, MaxDepth = 256;

  struct Node {
    uint32_t Parent = 0, Depth = 0;
    /// It is null for a kernel, which has an `Entry`.
    const CodeLabel *Label = nullptr;
    Pc Entry;
  };

  /// Hears of the runs of a wave. A run of a node is a stretch of records that
  /// are all at or below it. Times are on the engine's clock.
  class Listener {
  public:
    virtual ~Listener() = default;
    /// \p Code is that of the run's first record. \p Use is its own label at
    /// this node, if it has one there.
    virtual void onRunBegin(const WaveChunk &, uint32_t /*Node*/,
                            int64_t /*Time*/, uint32_t /*Code*/,
                            const LabelUse & /*Use*/) {}
    /// \p Use is that of the run's last record.
    virtual void onRunEnd(const WaveChunk &, uint32_t /*Node*/,
                          int64_t /*Time*/, const LabelUse & /*Use*/) {}
    /// \p Index is that of the record in the chunk. It is past the end if the
    /// chunk only prolongs the record before it.
    virtual void onRecord(const WaveChunk &, size_t /*Index*/,
                          uint32_t /*Node*/, Instruction, const Cost &) {}
  };

  explicit LabelPaths(CodeLabeller &Labeller) : Labeller(Labeller) {}

  bool covers(Pc Entry);
  /// Takes the next chunk of a stitched wave. It must see all of them.
  void walk(const WaveChunk &Chunk, Listener &Hearer);

  const Node &operator[](uint32_t Index) const { return Nodes[Index]; }
  size_t size() const { return Nodes.size(); }
  /// Whether the node, or one above it, has a label called \p Name.
  bool isWithin(uint32_t Index, llvm::StringRef Name) const;
  /// Whether labels were left out, because the tree was full.
  bool IsFull = false;

private:
  static constexpr uint32_t None = UINT32_MAX;

  /// What is known of one Instruction::code().
  struct Site {
    bool IsKnown = false, IsCall = false, BeginsVisit = false;
    LabelUses Uses;
    /// Its node below the latest node from which it was called.
    uint32_t Caller = None, Node = None;
  };
  struct WaveState {
    SpanWalker Spans;
    uint32_t Kernel = None, Node = None;
    /// For each open call, its node and the pc to which it returns.
    std::vector<std::pair<uint32_t, Pc>> Calls;
    /// The latest record, and the depth at which its own labels begin.
    Instruction Last = {};
    uint32_t LastBase = 0;
  };

  uint32_t childOf(uint32_t Parent, const CodeLabel *Label);
  Site &siteOf(const CodeTable &Code, uint32_t Index);
  LabelUse useAt(uint32_t Code, uint32_t Base, uint32_t Depth) const;
  /// Ends the wave's runs that are at least \p Depth deep.
  void endRuns(const WaveChunk &Chunk, WaveState &Wave, uint32_t Depth,
               int64_t Time, Listener &Hearer);
  void moveTo(const WaveChunk &Chunk, WaveState &Wave, Instruction Record,
              int64_t Time, Listener &Hearer);

  CodeLabeller &Labeller;
  std::vector<Node> Nodes;
  std::map<Pc, bool> IsCovered;
  std::map<Pc, uint32_t> Kernels;
  llvm::DenseMap<std::pair<uint32_t, const CodeLabel *>, uint32_t> Children;
  std::vector<Site> Sites;
  /// This is indexed by WaveChunk::Index.
  std::vector<WaveState> Waves;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_REGIONS_LABELPATHS_H

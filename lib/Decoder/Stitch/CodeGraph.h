//===- CodeGraph.h - The code that waves reached, predecoded ----*- C++ -*-===//
//
// Each instruction is decoded once, when a wave first comes to it. A real
// library has 455,000 instructions, of which a trace may touch 84.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_STITCH_CODEGRAPH_H
#define SQTT_LIB_DECODER_STITCH_CODEGRAPH_H

#include "sqtt/Decoder/Stitcher.h"
#include <unordered_map>

namespace sqtt {

/// Records that no instruction tells apart, as bits of a set. On gfx9 the token
/// of an ALU instruction also says whether its encoding is long.
enum TokenClass : uint32_t {
  ShortScalarToken = 1 << 0,
  LongScalarToken = 1 << 1,
  ShortVectorToken = 1 << 2,
  LongVectorToken = 1 << 3,
  MatrixToken = 1 << 4,
  PcWriteToken = 1 << 5,
  SmemToken = 1 << 6,
  VmemToken = 1 << 7,
  FlatToken = 1 << 8,
  LdsToken = 1 << 9,
  BvhToken = 1 << 10,
  JumpToken = 1 << 11,
  NextToken = 1 << 12,
  ImmediateToken = 1 << 13,
  MessageToken = 1 << 14,
  BarrierToken = 1 << 15,
  /// What stands for s_endpgm from gfx10 on.
  EndToken = 1 << 16,
  ContextToken = 1 << 17,
};

/// An index in a CodeTable.
using NodeId = uint32_t;

class CodeGraph : public CodeTable {
public:
  /// Nodes that accept no token: not known, after s_endpgm, after an indirect
  /// jump, and past the table's limit.
  static constexpr NodeId Nowhere = 0, Ended = 1, Jumped = 2, Overflow = 3;

  struct Node {
    uint32_t Accepts = 0;
    /// The tokens among those that lead to `Target` instead of `Next`.
    uint32_t Taken = 0;
    /// Nowhere until they are first needed.
    NodeId Next = Nowhere, Target = Nowhere;
    /// Whether it may run without a token.
    bool IsOptional = false;
    /// Whether it does work that no token shows.
    bool HasHiddenWork = false;
    /// If so, a type of record that it is known to give.
    uint16_t HiddenWorkType = UINT16_MAX;
    /// Whether the source has no code here.
    bool IsMissing = false;
  };

  CodeGraph(TraceFormat Format, TimingRules Rules, CodeSource &Source);

  TraceFormat format() const { return Format; }
  TimingRules rules() const { return Rules; }
  TokenClass classOf(const Instruction &Record) const;
  /// The reference lasts until the graph grows.
  const Node &operator[](NodeId Id) const { return Nodes[Id]; }

  /// The first instruction from \p Where on that is not silent.
  NodeId at(Pc Where);
  NodeId next(NodeId Id) {
    return Nodes[Id].Next ? Nodes[Id].Next : link(Id, &Node::Next);
  }
  NodeId target(NodeId Id) {
    return Nodes[Id].Target ? Nodes[Id].Target : link(Id, &Node::Target);
  }
  /// Where a token that \p Id accepts leads.
  NodeId after(NodeId Id, TokenClass Token) {
    return Nodes[Id].Taken & Token ? target(Id) : next(Id);
  }
  /// The instruction that follows \p Id in memory.
  NodeId following(NodeId Id) {
    return at(pc(Id) + std::max<int>(info(Id).Size, 4));
  }
  /// Whether a wave whose last record has left it at \p Id ended properly.
  bool canEnd(NodeId Id);

  void learnHiddenWork(NodeId Id, const Instruction &Record) {
    Nodes[Id].HiddenWorkType = Record.type();
  }

  /// For each node, the tag of a record that is known to lead to the next node.
  /// Nodes are numbered as they are first reached, so nearly all have one, and
  /// the walk is one comparison for each record.
  std::vector<uint32_t> Straight;

private:
  NodeId add(Pc Where, std::optional<CodeInfo> Info);
  NodeId link(NodeId Id, NodeId Node::*Edge);
  uint32_t accepted(const CodeInfo &Info) const;

  struct PcHash {
    size_t operator()(Pc Where) const {
      return Where.Address / 4 + Where.Object * 0x9E3779B1;
    }
  };

  TraceFormat Format;
  TimingRules Rules;
  CodeSource &Source;
  std::vector<Node> Nodes;
  std::unordered_map<Pc, NodeId, PcHash> ByPc;
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_STITCH_CODEGRAPH_H

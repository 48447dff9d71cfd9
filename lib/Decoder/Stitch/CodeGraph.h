//===- CodeGraph.h - The code that waves reached, predecoded ----*- C++ -*-===//
//
// Each instruction is decoded once, when a wave first comes to it. A real
// library has 455,000 instructions, of which a trace may touch 84.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_STITCH_CODEGRAPH_H
#define SQTT_LIB_DECODER_STITCH_CODEGRAPH_H

#include "Decoder/TimingPolicy.h"
#include <unordered_map>

namespace sqtt {

/// The kinds of record that stitching distinguishes, as bits of a set. On gfx9
/// the token of an ALU instruction also says whether its encoding is long.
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
  /// The record that stands for s_endpgm from gfx10 on.
  EndToken = 1 << 16,
  ContextToken = 1 << 17,
};

/// An index in a CodeTable.
using NodeId = uint32_t;

class CodeGraph : public CodeTable {
public:
  /// These nodes accept no token. They stand for an unknown pc, for the pc
  /// after s_endpgm, for that after an indirect jump, and for code past the
  /// table's limit.
  static constexpr NodeId Nowhere = 0, Ended = 1, Jumped = 2, Overflow = 3;

  struct Node {
    /// The set of TokenClass that the instruction can leave.
    uint32_t Accepts = 0;
    /// The accepted tokens that lead to `Target` instead of `Next`.
    uint32_t Taken = 0;
    /// These are `Nowhere` until they are first needed.
    NodeId Next = Nowhere, Target = Nowhere;
    /// Whether it may run without a token.
    bool IsOptional = false;
    /// Whether it does work that no token shows.
    bool HasHiddenWork = false;
    /// A type of record that an instruction with hidden work was seen to leave.
    uint16_t HiddenWorkType = UINT16_MAX;
    /// Whether the source has no code here.
    bool IsMissing = false;
  };

  CodeGraph(TraceFormat Format, TimingRules Rules, CodeSource &Source);

  TraceFormat format() const { return Format; }
  const TimingPolicy &policy() const { return Policy; }
  TokenClass classOf(const Instruction &Record) const;
  /// The reference lasts until the graph grows.
  const Node &operator[](NodeId Id) const { return Nodes[Id]; }

  /// Returns the first instruction from \p Inst on that is not silent.
  NodeId at(Pc Inst);
  NodeId next(NodeId Id) {
    return Nodes[Id].Next ? Nodes[Id].Next : link(Id, &Node::Next);
  }
  NodeId target(NodeId Id) {
    return Nodes[Id].Target ? Nodes[Id].Target : link(Id, &Node::Target);
  }
  /// Returns the node that runs after \p Id has left \p Token.
  NodeId after(NodeId Id, TokenClass Token) {
    return Nodes[Id].Taken & Token ? target(Id) : next(Id);
  }
  /// Returns the instruction that follows \p Id in memory.
  NodeId following(NodeId Id) {
    return at(pc(Id) + std::max<int>(info(Id).Size, 4));
  }
  /// Whether a wave whose last record has left it at \p Id ended properly.
  bool canEnd(NodeId Id);

  void learnHiddenWork(NodeId Id, const Instruction &Record) {
    Nodes[Id].HiddenWorkType = Record.type();
  }

  /// For each node, the tag of a record that is known to lead to the node with
  /// the next id. Nodes are numbered as they are first reached, so nearly all
  /// have such a tag, and stitching a record takes one comparison.
  std::vector<uint32_t> StraightTags;

private:
  NodeId add(Pc Inst, std::optional<CodeInfo> Info);
  NodeId link(NodeId Id, NodeId Node::*Edge);
  uint32_t accepted(const CodeInfo &Info) const;

  struct PcHash {
    size_t operator()(Pc Inst) const {
      return Inst.Address / 4 + Inst.Object * 0x9E3779B1;
    }
  };

  TraceFormat Format;
  TimingPolicy Policy;
  CodeSource &Source;
  std::vector<Node> Nodes;
  std::unordered_map<Pc, NodeId, PcHash> ByPc;
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_STITCH_CODEGRAPH_H

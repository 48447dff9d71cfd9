//===- CodeGraph.cpp - The code that waves reached, predecoded ------------===//

#include "Decoder/Stitch/CodeGraph.h"
#include "Decoder/Tokens/Opcodes.h"

using namespace sqtt;

/// No record has this category.
constexpr uint32_t NoType = 0xF;

CodeGraph::CodeGraph(TraceFormat Format, TimingRules Rules, CodeSource &Source)
    : Format(Format), Policy(TimingPolicy::of(Rules)), Source(Source) {
  for (NodeId Id = Nowhere; Id <= Overflow; ++Id) {
    add({}, std::nullopt);
    Nodes[Id].IsMissing = Id == Overflow;
  }
}

TokenClass CodeGraph::classOf(const Instruction &Record) const {
  static constexpr TokenClass ByCategory[CategoryCount] = {
      ContextToken, SmemToken,      ShortScalarToken, VmemToken,
      FlatToken,    LdsToken,       ShortVectorToken, JumpToken,
      NextToken,    ImmediateToken, ContextToken,     MessageToken,
      BvhToken};
  uint8_t Opcode = Record.opcode();
  OpcodeEffect Effect = opcodesOf(Format)[Opcode].Effect;
  if (Effect == OpcodeEffect::PcWrite)
    return PcWriteToken;
  if (Effect == OpcodeEffect::Barrier)
    return BarrierToken;
  if (Format == TraceFormat::Gfx9) {
    if (Opcode == gfx9::LongScalar)
      return LongScalarToken;
    if (Opcode == gfx9::LongVector)
      return LongVectorToken;
    if (Opcode == gfx9::Matrix)
      return MatrixToken;
  } else if (Record.type() ==
             Instruction::typeOf(Category::Message, Instruction::NoOpcode)) {
    return EndToken;
  }
  return ByCategory[static_cast<size_t>(Record.category())];
}

// Where no real trace has shown which token an instruction gives, each
// plausible one is accepted.
uint32_t CodeGraph::accepted(const CodeInfo &Info) const {
  constexpr uint32_t AnyScalar = ShortScalarToken | LongScalarToken;
  constexpr uint32_t AnyVector = ShortVectorToken | LongVectorToken;
  const bool IsGfx9 = Format == TraceFormat::Gfx9;
  const bool ShowsLength = IsGfx9 && Info.Size;
  // From gfx10 on, a vector instruction with no active lane is an immediate.
  const uint32_t Skipped = IsGfx9 ? 0U : ImmediateToken;
  switch (Info.Class) {
  case InstClass::Scalar:
    return !ShowsLength    ? AnyScalar
           : Info.Size > 4 ? LongScalarToken
                           : ShortScalarToken;
  case InstClass::ScalarControl:
    return AnyScalar | ImmediateToken | MessageToken;
  case InstClass::ScalarMemory:
    // Real gfx12 traces show a prefetch as an immediate.
    return SmemToken | (Format >= TraceFormat::Gfx12 ? ImmediateToken : 0U);
  case InstClass::Vector:
  case InstClass::VectorMove64:
    return !ShowsLength    ? AnyVector | Skipped
           : Info.Size > 4 ? LongVectorToken
                           : ShortVectorToken;
  case InstClass::Accumulator:
  case InstClass::Matrix:
  case InstClass::ScaledMatrix:
    return MatrixToken | AnyVector | Skipped;
  case InstClass::VectorMemory:
    return VmemToken | BvhToken | Skipped;
  case InstClass::Flat:
    return FlatToken | VmemToken | Skipped;
  case InstClass::Lds:
    return LdsToken | BvhToken | Skipped;
  case InstClass::Branch:
    return JumpToken;
  case InstClass::ConditionalBranch:
    return JumpToken | NextToken;
  case InstClass::SubvectorLoop:
    return AnyScalar;
  case InstClass::DirectCall:
    return PcWriteToken | AnyScalar | JumpToken;
  case InstClass::IndirectCall:
  case InstClass::IndirectJump:
    return PcWriteToken;
  case InstClass::Wait:
  case InstClass::Immediate:
    return ImmediateToken;
  case InstClass::Message:
  case InstClass::ImmediateOrMessage:
  case InstClass::BarrierSignal:
    return MessageToken | ImmediateToken;
  case InstClass::Barrier:
    // A workgroup of one wave has only the immediate.
    return (IsGfx9 ? MessageToken : BarrierToken) | ImmediateToken;
  case InstClass::BarrierWait:
    return BarrierToken | ImmediateToken;
  case InstClass::Trap:
    // Without a handler it does nothing.
    return ContextToken | ImmediateToken | MessageToken;
  case InstClass::End:
    return IsGfx9 ? MessageToken : EndToken;
  default:
    return 0;
  }
}

NodeId CodeGraph::add(Pc Inst, std::optional<CodeInfo> Info) {
  auto Id = static_cast<NodeId>(Nodes.size());
  Node Added;
  Added.IsMissing = !Info;
  InstClass Class = Info ? Info->Class : InstClass::Unknown;
  Added.Accepts = Info ? accepted(*Info) : 0;
  if (Class == InstClass::End)
    Added.Next = Ended;
  if (Class == InstClass::IndirectCall || Class == InstClass::IndirectJump)
    Added.Next = Jumped;
  if (Class == InstClass::Branch || Class == InstClass::ConditionalBranch)
    Added.Taken = JumpToken;
  if (Class == InstClass::DirectCall)
    Added.Taken = Added.Accepts;
  if (Class == InstClass::Barrier && Format == TraceFormat::Gfx9) {
    // The arrival and the release have a token each.
    Added.Taken = MessageToken;
    Added.Target = Id;
  }
  bool MayLoseRecord =
      Format == TraceFormat::Gfx9 && Policy.DropsMessages &&
      (Class == InstClass::Message || Class == InstClass::ImmediateOrMessage);
  Added.IsOptional = Class == InstClass::BarrierWait || MayLoseRecord;
  Added.HasHiddenWork =
      Class == InstClass::VectorMove64 ||
      (Class == InstClass::ScaledMatrix && Format == TraceFormat::Gfx9);
  Nodes.push_back(Added);
  Pcs.push_back(Info ? Source.withDisplacement(Inst) : Inst);
  Infos.push_back(Info.value_or(CodeInfo()));
  StraightTags.push_back(NoType);
  return Id;
}

NodeId CodeGraph::at(Pc Inst) {
  constexpr size_t MaxSilentRun = 4096;
  std::vector<Pc> Passed;
  NodeId Id = Overflow;
  while (Passed.size() < MaxSilentRun) {
    if (auto It = ByPc.find(Inst); It != ByPc.end()) {
      Id = It->second;
      break;
    }
    if (Nodes.size() > Instruction::MaxCode)
      return Overflow;
    std::optional<CodeInfo> Info = Source.describe(Format, Inst);
    if (!Info || Info->Class != InstClass::Silent) {
      Id = ByPc[Inst] = add(Inst, Info);
      break;
    }
    Passed.push_back(Inst);
    Inst = Inst + std::max<int>(Info->Size, 4);
  }
  for (Pc Silent : Passed)
    ByPc[Silent] = Id;
  return Id;
}

NodeId CodeGraph::link(NodeId Id, NodeId Node::*Edge) {
  NodeId Linked =
      Edge == &Node::Next ? following(Id) : at(pc(Id) + 4 + info(Id).Operand);
  return Nodes[Id].*Edge = Linked;
}

bool CodeGraph::canEnd(NodeId Id) {
  while (Nodes[Id].IsOptional)
    Id = next(Id);
  // From gfx10 on, s_endpgm has a record only if it took any time.
  return Id == Ended ||
         (Format != TraceFormat::Gfx9 && info(Id).Class == InstClass::End);
}

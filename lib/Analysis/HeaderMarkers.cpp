//===- HeaderMarkers.cpp - Markers as the device header writes them -------===//

#include "Analysis/HeaderMarkers.h"
#include "sqtt/Analysis/MarkerSites.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace sqtt;

constexpr StringLiteral BoundaryHelper = "sqtt_marker_detail_boundary";
constexpr StringLiteral ZeroHelper = "sqtt_marker_detail_zero";
/// The header passes a name in this many operands of 8 bytes, and then its
/// length.
constexpr unsigned NameOperands = 16;

/// The word by which the header's assembly says what it is, or nothing.
static StringRef keywordOf(const CallBase &Call) {
  const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand());
  StringRef Text = Asm ? StringRef(Asm->getAsmString()) : "";
  return Text.consume_front("; sqtt-header ") ? Text.split('\n').first : "";
}

static std::optional<Placeholder::Operation> operationOf(const CallBase &Call) {
  return StringSwitch<std::optional<Placeholder::Operation>>(keywordOf(Call))
      .Case("enter", Placeholder::Enter)
      .Case("exit", Placeholder::Exit)
      .Case("point", Placeholder::Point)
      .Case("data", Placeholder::Data)
      .Case("word", Placeholder::Word)
      .Default(std::nullopt);
}

static bool hasOperand(Placeholder::Operation Op) {
  return Op == Placeholder::Data || Op == Placeholder::Word;
}

bool sqtt::isHeaderMarker(const CallBase &Call) {
  return operationOf(Call).has_value();
}

static Expected<std::string> readName(const CallBase &Call) {
  std::string Name;
  for (unsigned Index = 0; Index < NameOperands; ++Index) {
    uint64_t Bytes = 0;
    if (!match(Call.getArgOperand(Index), m_ConstantInt(Bytes)))
      return createStringError("its name is not constant");
    for (; Bytes; Bytes >>= 8)
      Name += static_cast<char>(Bytes & 0xFF);
  }
  if (Name.empty())
    return createStringError("the name is missing");
  return Name;
}

Expected<Placeholder> sqtt::readHeaderMarker(const CallBase &Call) {
  Placeholder Marker(operationOf(Call).value_or(Placeholder::Exit));
  unsigned OperandCount = (Marker.needsId() ? NameOperands + 1 : 0) +
                          (hasOperand(Marker.Op) ? 1 : 0);
  if (Call.arg_size() != OperandCount ||
      (hasOperand(Marker.Op) &&
       !Call.getArgOperand(OperandCount - 1)->getType()->isIntegerTy(32)))
    return createStringError("its operands are not those of this release");
  if (Marker.needsId())
    if (Error Err = readName(Call).moveInto(Marker.Names.emplace_back()))
      return Err;
  return Marker;
}

/// Whether \p Inst calls \p Helper, whose name may be mangled.
static bool callsHelper(const Value &Inst, StringRef Helper) {
  const auto *Call = dyn_cast<CallInst>(&Inst);
  return Call && Call->getCalledFunction() &&
         Call->getCalledFunction()->getName().contains(Helper);
}

bool sqtt::isScaffoldingHelper(const Function &F) {
  return F.hasLocalLinkage() && (F.getName().contains(BoundaryHelper) ||
                                 F.getName().contains(ZeroHelper));
}

// The opaque zero and the boundary are each a call of a helper, or that
// helper's body once it is inlined.
static bool isOpaqueZero(const Value &Inst) {
  return callsHelper(Inst, ZeroHelper) ||
         (isa<CallInst>(Inst) && keywordOf(cast<CallInst>(Inst)) == "zero");
}
static bool isBoundary(Instruction &Inst) {
  return callsHelper(Inst, BoundaryHelper) ||
         match(&Inst, m_Intrinsic<Intrinsic::amdgcn_sched_barrier>(m_Zero()));
}

/// Finds the marker's boundary on one side. \p Neighbours lists the
/// instructions on that side, the nearest first.
template <typename Range> static Instruction *findBoundary(Range Neighbours) {
  for (Instruction &Inst : Neighbours)
    if (isa<CallBase>(Inst) && !isHint(Inst) && !isOpaqueZero(Inst) &&
        Inst.mayHaveSideEffects())
      return isBoundary(Inst) ? &Inst : nullptr;
  return nullptr;
}

HeaderMarkerParts sqtt::takeHeaderMarkerApart(CallBase &Call,
                                              Placeholder::Operation Op) {
  HeaderMarkerParts Parts;
  if (hasOperand(Op))
    Parts.Operand = Call.getArgOperand(Call.arg_size() - 1);
  // A numeric marker keeps its boundaries, whatever the options, as AMD's does.
  if (Op == Placeholder::Word)
    return Parts;

  // If the optimiser has changed this shape, the operand is right as it is.
  if (auto *Mixed = dyn_cast_or_null<BinaryOperator>(Parts.Operand);
      Mixed && Mixed->getOpcode() == Instruction::Xor && Mixed->hasOneUse()) {
    for (unsigned Side : {0, 1}) {
      Value *Zero = Mixed->getOperand(Side);
      if (isOpaqueZero(*Zero) && Zero->hasOneUse()) {
        Parts.Operand = Mixed->getOperand(1 - Side);
        Parts.Scaffolding = {Mixed, cast<Instruction>(Zero)};
      }
    }
  }
  BasicBlock &Block = *Call.getParent();
  for (Instruction *Boundary :
       {findBoundary(
            make_range(std::next(Call.getReverseIterator()), Block.rend())),
        findBoundary(make_range(std::next(Call.getIterator()), Block.end()))})
    if (Boundary)
      Parts.Scaffolding.push_back(Boundary);
  return Parts;
}

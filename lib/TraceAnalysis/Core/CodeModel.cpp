//===- CodeModel.cpp - A capture's parsed instructions --------------------===//

#include "TraceAnalysis/Core/CodeModel.h"
#include "Capture/UserFrames.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

const ControlFlow *CodeModel::functionAt(TraceFormat Format, Pc PC) {
  std::optional<FunctionRange> Range = TheCapture.code().functionAt(PC);
  if (!Range)
    return nullptr;
  Pc Begin{Range->Address, PC.Object};
  return &Functions
              .try_emplace(Begin, TheCapture.code(), Format, Begin, Range->Size)
              .first->second;
}

std::optional<StaticInstruction> CodeModel::read(Pc PC) {
  std::optional<TraceFormat> Format = TheCapture.format();
  if (!Format || !PC.isKnown())
    return std::nullopt;
  std::optional<CodeInfo> Info = TheCapture.code().describe(*Format, PC);
  if (!Info)
    return std::nullopt;
  std::string Text = TheCapture.code().text(PC);
  StaticInstruction Inst(*Format, Text, Info->Class);
  Inst.Where = TheCapture.code().withDisplacement(PC);
  Inst.Text = std::move(Text);
  if (Inst.Kind == InstKind::Matrix)
    Inst.Matrix = Inst.matrixCost(TheCapture.processor(), *Format);

  const ControlFlow *Function = functionAt(*Format, PC);
  std::optional<uint32_t> Index =
      Function ? Function->indexOf(PC) : std::nullopt;
  if (!Index)
    return Inst;
  Inst.Function = Function;
  Inst.Index = *Index;
  if (std::optional<uint32_t> Target = Function->Nodes[*Index].Target;
      Target && Inst.Class != InstClass::IndirectJump)
    Inst.Text = Inst.mnemonic().str() + " 0x" +
                utohexstr(Function->Nodes[*Target].Where.originalAddress(),
                          /*LowerCase=*/true);
  return Inst;
}

const StaticInstruction *CodeModel::at(Pc PC) {
  std::scoped_lock Guard(Lock);
  auto [It, IsNew] = Instructions.try_emplace(PC);
  std::optional<StaticInstruction> &Inst = It->second;
  if (IsNew)
    Inst = read(PC);
  return Inst ? &*Inst : nullptr;
}

const StaticInstruction *
CodeModel::producerOf(const StaticInstruction &Consumer) {
  if (!Consumer.Function)
    return nullptr;
  ArrayRef<ControlFlow::Node> Nodes = Consumer.Function->Nodes;
  RegisterSet Sources = Consumer.Registers.Reads;
  for (uint32_t Index = Consumer.Index;
       Index && Consumer.Index - Index < ProducerDistance &&
       !Nodes[Index].IsTarget;
       --Index) {
    const StaticInstruction *Earlier = at(Nodes[Index - 1].Where);
    if (!Earlier || Earlier->Kind == InstKind::Branch)
      break;
    if ((Earlier->Registers.Writes & Sources).any() &&
        isArithmetic(Earlier->Kind))
      return Earlier;
    Sources &= ~Earlier->Registers.Writes;
  }
  return nullptr;
}

// The waves of a workgroup fill a tile of LDS together, so none reads it before
// the next barrier. If the loop waits again just before that barrier, it was
// written to leave the loads in flight until then. LLVM puts a wait for all of
// them before any LDS read that it cannot tell apart from them.
bool CodeModel::drainsLdsLoadsEarly(const StaticInstruction &Wait,
                                    WaitCounter Counter) {
  const Loop *TheLoop = Wait.loop();
  if (!TheLoop || !is_contained(Wait.Counters.Waits, std::pair(Counter, 0U)))
    return false;
  ArrayRef<uint32_t> Members = TheLoop->Members;
  size_t Position = lower_bound(Members, Wait.Index) - Members.begin();
  bool HasWaitedAgain = false, HasRead = false;
  for (size_t Step = 1; Step < Members.size(); ++Step) {
    const StaticInstruction *Inst =
        at(Wait.Function->Nodes[Members[(Position + Step) % Members.size()]]
               .Where);
    if (!Inst)
      return false;
    if (Inst->Kind == InstKind::Barrier)
      return HasRead && HasWaitedAgain;
    HasRead |= Inst->Kind == InstKind::LdsRead;
    if (is_contained(make_first_range(Inst->Counters.Waits), Counter))
      HasWaitedAgain = true;
    else if (Inst->Kind == InstKind::Load || Inst->Kind == InstKind::LdsWrite)
      HasWaitedAgain = false;
  }
  return false;
}

bool CodeModel::isNeededAfter(const StaticInstruction &Wait,
                              const StaticInstruction &Access,
                              WaitCounter Counter) {
  if (Access.loadsToLds())
    return !drainsLdsLoadsEarly(Wait, Counter);
  // No register shows who needs a store.
  const RegisterSet &Results = Access.Registers.Writes;
  if (Results.none() || !Wait.Function)
    return true;
  // Search breadth first. Each entry is an index and its distance from the
  // wait.
  SmallVector<std::pair<uint32_t, unsigned>> Worklist = {{Wait.Index, 0}};
  DenseSet<uint32_t> Visited;
  for (size_t Next = 0; Next < Worklist.size(); ++Next) {
    auto [Index, Distance] = Worklist[Next];
    const ControlFlow::Node &Node = Wait.Function->Nodes[Index];
    const StaticInstruction *Inst = at(Node.Where);
    if (!Inst ||
        ((Inst->Registers.Reads | Inst->Registers.Writes) & Results).any())
      return true;
    // A call or a return expects every access to have finished.
    if (Inst->Kind == InstKind::Branch && !Node.Target)
      return true;
    // After a barrier, another wave may overwrite what an LDS read has yet to
    // fetch.
    if (Inst->Kind == InstKind::Barrier && Access.Kind == InstKind::LdsRead)
      return true;
    if (Distance == NextInstructions ||
        (Distance &&
         is_contained(make_first_range(Inst->Counters.Waits), Counter)))
      continue;
    for (uint32_t Successor : Wait.Function->successors(Index))
      if (Visited.insert(Successor).second)
        Worklist.emplace_back(Successor, Distance + 1);
  }
  return false;
}

SourceFrame CodeModel::lineOf(Pc PC) {
  std::vector<SourceFrame> Frames = userFrames(TheCapture.code().frames(PC));
  for (const SourceFrame &Frame : Frames)
    if (Frame.Line)
      return Frame;
  return Frames.empty() ? SourceFrame() : Frames.front();
}

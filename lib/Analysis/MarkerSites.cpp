//===- MarkerSites.cpp - The markers of a function ------------------------===//

#include "sqtt/Analysis/MarkerSites.h"
#include "Analysis/HeaderMarkers.h"
#include "Analysis/Places.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;
using namespace sqtt;

AnalysisKey MarkerSiteAnalysis::Key;

std::optional<Placeholder::Operation>
sqtt::sentinelOperation(const Function &F) {
  StringRef Name = F.getName();
  if (!F.isDeclaration() || !(Name.consume_front("__sqtt_named_marker_") ||
                              Name.consume_front("sqtt_marker_")))
    return std::nullopt;
  return StringSwitch<std::optional<Placeholder::Operation>>(Name)
      .Case("enter", Placeholder::Enter)
      .Case("exit", Placeholder::Exit)
      .Case("point", Placeholder::Point)
      .Case("data", Placeholder::Data)
      .Default(std::nullopt);
}

static std::optional<Placeholder::Operation>
calledSentinel(const CallBase &Call) {
  // Not getCalledFunction(): C allows a call whose type is not its callee's.
  const auto *Callee =
      dyn_cast<Function>(Call.getCalledOperand()->stripPointerCasts());
  return Callee ? sentinelOperation(*Callee) : std::nullopt;
}

static bool isTraceIntrinsic(const CallBase &Call) {
  return Call.getIntrinsicID() == Intrinsic::amdgcn_s_ttracedata ||
         Call.getIntrinsicID() == Intrinsic::amdgcn_s_ttracedata_imm;
}

bool sqtt::isMarker(const Instruction &Inst) {
  const auto *Call = dyn_cast<CallBase>(&Inst);
  return Call && (isPlaceholder(*Call) || isHeaderMarker(*Call) ||
                  isTraceIntrinsic(*Call) || calledSentinel(*Call));
}

bool sqtt::isHint(const Instruction &Inst) {
  const auto *Call = dyn_cast<IntrinsicInst>(&Inst);
  return Call && Call->isAssumeLikeIntrinsic();
}

static bool hasSentinelOperands(const CallBase &Call,
                                Placeholder::Operation Op) {
  auto TypeOf = [&](unsigned Index) {
    return Call.getArgOperand(Index)->getType();
  };
  if (Op == Placeholder::Exit && Call.arg_empty())
    return true;
  if (Op == Placeholder::Data)
    return Call.arg_size() == 2 && TypeOf(0)->isPointerTy() &&
           (TypeOf(1)->isIntOrPtrTy() || TypeOf(1)->isFloatingPointTy());
  return Call.arg_size() == 1 && TypeOf(0)->isPointerTy();
}

static void addSentinel(MarkerSites &Result, CallBase &Call,
                        Placeholder::Operation Op) {
  if (!hasSentinelOperands(Call, Op)) {
    Result.Malformed.push_back(
        {&Call,
         quoted(Call.getCalledOperand()->stripPointerCasts()->getName()) +
             " must be called with a pointer to a name" +
             (Op == Placeholder::Data ? " and a number" : "")});
    return;
  }
  Placeholder Marker(Op);
  if (!Call.arg_empty())
    Marker.Named = Placeholder::Pending;
  Result.Sites.push_back({&Call, MarkerSite::Form::Sentinel, Marker});
}

static void addPlaceholder(MarkerSites &Result, CallBase &Call) {
  Expected<Placeholder> Marker = readPlaceholder(Call);
  if (Marker) {
    Result.Sites.push_back(
        {&Call, MarkerSite::Form::Placeholder, std::move(*Marker)});
    return;
  }
  StringRef Text = cast<InlineAsm>(Call.getCalledOperand())->getAsmString();
  Result.Malformed.push_back({&Call, "malformed placeholder " + quoted(Text) +
                                         ": " + toString(Marker.takeError())});
}

static void addHeaderMarker(MarkerSites &Result, CallBase &Call) {
  if (Expected<Placeholder> Marker = readHeaderMarker(Call))
    Result.Sites.push_back(
        {&Call, MarkerSite::Form::Header, std::move(*Marker)});
  else
    Result.Malformed.push_back(
        {&Call, "malformed marker of <sqtt/markers.h>: " +
                    toString(Marker.takeError())});
}

MarkerSites MarkerSiteAnalysis::run(Function &F, FunctionAnalysisManager &) {
  MarkerSites Result;
  for (Instruction &Inst : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&Inst);
    if (!Call)
      continue;
    if (isPlaceholder(*Call))
      addPlaceholder(Result, *Call);
    else if (isHeaderMarker(*Call))
      addHeaderMarker(Result, *Call);
    else if (isTraceIntrinsic(*Call))
      Result.Sites.push_back(
          {Call, MarkerSite::Form::Intrinsic, Placeholder(Placeholder::Word)});
    else if (std::optional<Placeholder::Operation> Op = calledSentinel(*Call))
      addSentinel(Result, *Call, *Op);
  }
  return Result;
}

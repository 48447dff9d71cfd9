//===- MarkerCode.cpp - The machine code of markers -----------------------===//

#include "Transforms/Lower/MarkerCode.h"
#include "Transforms/Lower/MarkerEmitter.h"
#include "sqtt/Transforms/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;
using namespace sqtt;

using Operand = AsmBlock::Operand;

constexpr StringLiteral CommentPrefix = "marker ";

std::array<ScopeMask, 4> sqtt::scopeMasks(const Options &Opts) {
  return {{{HardwareId::WaveSlot, *Opts.WaveMask, "scope-wave"},
           {HardwareId::Simd, *Opts.SimdMask, "scope-simd"},
           {HardwareId::ComputeUnit, *Opts.ComputeUnitMask, "scope-cu"},
           {HardwareId::WorkgroupSlot, *Opts.WorkgroupMask, "scope-wg"}}};
}

Value *sqtt::emitScopeFilter(IRBuilderBase &Builder, Target Arch,
                             ArrayRef<ScopeMask> Masks) {
  // Assembly, because LLVM would be free to do this arithmetic in a VGPR.
  AsmBlock Block(Arch);
  Operand Flag;
  for (const ScopeMask &Mask : Masks) {
    if (Mask.passesAll())
      continue;
    Block.scalar("s_getreg_b32", "m0",
                 {hardwareRegister(Arch.Processor->field(Mask.Id))});
    if (Flag.empty()) {
      Flag = Block.scratch();
      Block.scalar("s_lshr_b32", Flag, {number(Mask.Bits), "m0"});
    } else {
      Block.scalar("s_lshr_b32", "m0", {number(Mask.Bits), "m0"});
      Block.scalar("s_and_b32", Flag, {Flag, "m0"});
    }
  }
  if (Flag.empty())
    return nullptr;
  Block.comment("scope filter");
  return Block.finish(Builder, /*WantsResult=*/true);
}

Value *sqtt::laneNumber(IRBuilderBase &Builder, unsigned WaveSize) {
  auto Count = [&](Intrinsic::ID Half, Value *Below) {
    return Builder.CreateIntrinsic(Below->getType(), Half,
                                   {Builder.getInt32(~0U), Below});
  };
  Value *Lane = Count(Intrinsic::amdgcn_mbcnt_lo, Builder.getInt32(0));
  return WaveSize == 64 ? Count(Intrinsic::amdgcn_mbcnt_hi, Lane) : Lane;
}

size_t sqtt::countSharingBlock(ArrayRef<MarkerSite> Neighbours) {
  // Each marker may have a name and a value, and the block has the filter.
  constexpr size_t MaxInputs = AsmBlock::MaxInputs - 1, MaxMarkers = 64;
  const CallBase &First = *Neighbours.front().Call;
  size_t Count = 0, Inputs = 0;
  for (const MarkerSite &Site : Neighbours.take_front(MaxMarkers)) {
    Inputs += Site.Call->arg_size();
    // A block has one source location, and no marker may lose its own.
    if (Site.Marker.Op == Placeholder::Address || Inputs > MaxInputs ||
        Site.Call->getDebugLoc() != First.getDebugLoc())
      break;
    ++Count;
  }
  return std::max<size_t>(Count, 1);
}

void sqtt::emitMarkers(IRBuilderBase &Builder, ArrayRef<MarkerSite> Sites,
                       const MarkerSetting &Setting) {
  AsmBlock Block(Setting.Arch);
  for (const MarkerSite &Site : Sites) {
    Block.comment(CommentPrefix + Site.Marker.str());
    MarkerEmitter(Builder, Block, Setting, Site).run();
  }
  if (Setting.Filter)
    Block.skipUnless(Setting.Filter,
                     Setting.MayCopyFilter ||
                         Sites.front().Marker.Op == Placeholder::Address);
  Block.setFunctionUsesLds(Setting.UsesLds);
  Block.finish(Builder);
}

SmallVector<Placeholder, 1> sqtt::loweredMarkers(const Instruction &Inst) {
  SmallVector<Placeholder, 1> Markers;
  const auto *Call = dyn_cast<CallInst>(&Inst);
  if (!Call || !Call->isInlineAsm())
    return Markers;
  StringRef Text = cast<InlineAsm>(Call->getCalledOperand())->getAsmString();
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.ltrim("\t; ");
    if (Line.consume_front(CommentPrefix))
      if (std::optional<Placeholder> Marker =
              expectedToOptional(Placeholder::parse(Line)))
        Markers.push_back(std::move(*Marker));
  }
  return Markers;
}

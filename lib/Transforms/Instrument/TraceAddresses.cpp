//===- TraceAddresses.cpp - An address record for each access -------------===//

#include "Analysis/Places.h"
#include "Support/LLVMVersions.h"
#include "Transforms/Instrument/RecordPlacement.h"
#include "Transforms/Lower/MarkerCode.h"
#include "Transforms/PassContext.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"

#include "llvm/Support/AMDGPUAddrSpace.h"
#include <map>

using namespace llvm;
using namespace sqtt;

static bool isSelected(const MemoryAccess &Access, TracedSpaces Spaces) {
  if (Access.Where == MemoryAccess::Space::Other)
    return true;
  return Access.Where == MemoryAccess::Space::Lds ? Spaces.Lds : Spaces.Memory;
}

/// Whether lanes may reach a buffer through different descriptors or scalar
/// offsets. The back end then runs the access once for each.
static bool isScattered(PassContext &Ctx, const MemoryAccess &Access) {
  if (!Access.Record.sharedWords())
    return false;
  Function &F = *Access.Inst->getFunction();
  // Without a target machine, the analysis takes every value for uniform.
  if (!Ctx.FAM.getResult<TargetIRAnalysis>(F).hasBranchDivergence())
    return true;
  auto &Uniformity = Ctx.FAM.getResult<UniformityInfoAnalysis>(F);
  if (Access.Descriptor)
    return any_of(Access.Inst->operands(), [&](const Use &Operand) {
      return (Operand == Access.Descriptor || Operand == Access.ScalarOffset) &&
             isDivergentAtUse(Uniformity, Operand);
    });
  // A value that is uniform inside a loop differs between lanes that left the
  // loop in different iterations.
  const Value *Resource = getUnderlyingObject(Access.Address);
  const auto *Definition = dyn_cast<Instruction>(Resource);
  return isDivergentAtDef(Uniformity, Resource) ||
         (Definition && !Definition->getParent()->isEntryBlock());
}

/// Bits 32 * \p Index and up of a descriptor or a fat pointer.
static Value *wordOf(IRBuilderBase &Builder, Value *Wide, unsigned Index) {
  if (Wide->getType()->isVectorTy())
    return Builder.CreateExtractElement(Wide, Index);
  Wide = Builder.CreatePtrToInt(
      Wide,
      Builder.GetInsertBlock()->getDataLayout().getIntPtrType(Wide->getType()));
  return Builder.CreateTrunc(Builder.CreateLShr(Wide, uint64_t(32) * Index),
                             Builder.getInt32Ty());
}

static SmallVector<Value *, 6> recordOperands(IRBuilderBase &Builder,
                                              const MemoryAccess &Access,
                                              Value *Base) {
  if (Access.Descriptor) {
    SmallVector<Value *, 6> Operands = {wordOf(Builder, Access.Descriptor, 0),
                                        wordOf(Builder, Access.Descriptor, 1),
                                        Access.ScalarOffset, Base};
    if (Access.Index)
      Operands.push_back(Access.Index);
    return Operands;
  }
  if (Access.Record.Layout == AddressLayout::Permute)
    return {Base};
  // A fat pointer is a descriptor above a 32-bit offset.
  if (Access.Record.Layout == AddressLayout::Buffer)
    return {wordOf(Builder, Base, 1), wordOf(Builder, Base, 2),
            Builder.getInt32(0), wordOf(Builder, Base, 0)};
  if (Access.LaneStride)
    return {Builder.CreatePtrAdd(
        Base, Builder.CreateMul(laneNumber(Builder),
                                Builder.getInt32(Access.LaneStride)))};
  if (Base->getType()->getPointerAddressSpace() ==
      AMDGPUAS::CONSTANT_ADDRESS_32BIT)
    return {Builder.CreateAddrSpaceCast(
        Base, Builder.getPtrTy(AMDGPUAS::CONSTANT_ADDRESS))};
  return {Base};
}

/// The stride at which lanes would leave no gap between their \p Accesses.
static uint32_t unitStride(std::vector<SiteAccess> Accesses) {
  sort(Accesses,
       [](SiteAccess A, SiteAccess B) { return A.Offset < B.Offset; });
  uint64_t ContiguousBytes = 0;
  for (SiteAccess Access : Accesses)
    if (uint64_t Start = uint64_t(Access.Offset) - Accesses.front().Offset;
        Start <= ContiguousBytes)
      ContiguousBytes = std::max(ContiguousBytes, Start + Access.Width);
  return ContiguousBytes && ContiguousBytes <= Placeholder::MaxStride
             ? ContiguousBytes
             : 4;
}

using PlannedRecord = std::pair<const PlacedRecord *, Placeholder>;

/// A record for each access, or in the compact format one for all those of a
/// source line that have one base.
static std::vector<PlannedRecord>
planRecords(ArrayRef<PlacedRecord> Placements,
            const std::vector<bool> &Scattered, AddressFormat Format) {
  std::vector<PlannedRecord> Records;
  std::map<std::pair<std::array<const Value *, 4>, std::string>, size_t> Shared;
  for (auto [Index, Placed] : enumerate(Placements)) {
    const MemoryAccess &Access = *Placed.Access;
    AddressLayout Layout = Access.Record.Layout;
    Placeholder Marker(Placeholder::Address, Placeholder::Builtin,
                       Access.Record.name());
    int64_t Addend = Layout == AddressLayout::Pointer
                         ? Placed.Addend
                         : SignExtend64<32>(Placed.Addend);
    Marker.IsScattered = Scattered[Index];
    if (Format == AddressFormat::Amd || Marker.IsScattered || Access.Mask ||
        Layout == AddressLayout::StructBuffer) {
      Marker.Addend = Addend;
      if (Format == AddressFormat::Compact && Access.Width)
        Marker.Accesses = {{0, Access.Width}};
      Records.emplace_back(&Placed, std::move(Marker));
      continue;
    }
    auto [It, IsNew] = Shared.try_emplace(
        {{Placed.Before, Placed.Base, Access.Descriptor, Access.ScalarOffset},
         Marker.Names.front() + ' ' + std::to_string(Access.LaneStride) + ' ' +
             inlineChain(*Access.Inst)},
        Records.size());
    if (IsNew)
      Records.emplace_back(&Placed, std::move(Marker));
    Records[It->second].second.Accesses.push_back({Addend, Access.Width});
  }
  for (const auto &Entry : Shared) {
    auto &[Placed, Marker] = Records[Entry.second];
    Marker.Stride = Placed->Access->LaneStride ? Placed->Access->LaneStride
                                               : unitStride(Marker.Accesses);
  }
  return Records;
}

static void plantRecords(const PlacedRecord &Placed, Placeholder &Marker) {
  const MemoryAccess &Access = *Placed.Access;
  MarkerBuilder Builder(Placed.Before->getIterator(),
                        Access.Inst->getDebugLoc());
  auto Plant = [&](Value *Base, Value *Active) {
    auto *Known = dyn_cast_or_null<ConstantInt>(Active);
    if (Known && Known->isZero())
      return;
    SmallVector<Value *, 6> Operands = recordOperands(Builder, Access, Base);
    Marker.IsMasked = Active && !Known;
    if (Marker.IsMasked)
      Operands.push_back(Builder.CreateZExt(Active, Builder.getInt32Ty()));
    createPlaceholder(Builder, Marker, Operands);
  };
  // A gather or scatter is one access for each element.
  if (auto *Pointers = dyn_cast<FixedVectorType>(Placed.Base->getType()))
    for (unsigned Index = 0; Index < Pointers->getNumElements(); ++Index) {
      Value *Pointer = Builder.CreateExtractElement(Placed.Base, Index);
      Plant(Pointer, Builder.CreateExtractElement(Access.Mask, Index));
    }
  else
    Plant(Placed.Base,
          Access.Mask ? Builder.CreateOrReduce(Access.Mask) : nullptr);
}

void sqtt::traceAddresses(PassContext &Ctx) {
  if (!Ctx.Opts.Addresses->any())
    return;
  for (Function *F : Ctx.claimFunctions(attr::Addresses, "address records")) {
    std::vector<const MemoryAccess *> Traced;
    std::vector<bool> Scattered;
    for (const MemoryAccess &Access :
         Ctx.FAM.getResult<MemoryAccessAnalysis>(*F)) {
      if (!isSelected(Access, *Ctx.Opts.Addresses))
        continue;
      if (!Access.Obstacle.empty()) {
        Ctx.skipped(*Access.Inst, describeInstruction(*Access.Inst),
                    Access.Obstacle);
        continue;
      }
      Traced.push_back(&Access);
      Scattered.push_back(isScattered(Ctx, Access));
    }
    std::vector<PlacedRecord> Placements =
        placeRecords(Traced, /*KeepsCopies=*/*Ctx.Opts.CleanCopy);
    for (auto &[Placed, Marker] :
         planRecords(Placements, Scattered, *Ctx.Opts.Records))
      plantRecords(*Placed, Marker);
    pinLoads(Traced);
    if (!Traced.empty())
      Ctx.planted(*F);
  }
}

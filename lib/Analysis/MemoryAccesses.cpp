//===- MemoryAccesses.cpp - What touches memory ---------------------------===//

#include "sqtt/Analysis/MemoryAccesses.h"
#include "Format/ProfileDump.h"
#include "sqtt/Analysis/MarkerSites.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;
using namespace sqtt;

using Space = MemoryAccess::Space;

AnalysisKey MemoryAccessAnalysis::Key;

/// Whether \p Pointer leads to a profile counter. The address of the counters
/// passes through empty assembly. Tags would not do, since LLVM drops them when
/// it merges two atomics.
static bool isProfileCell(const Value *Pointer) {
  SmallVector<const Value *> Bases;
  getUnderlyingObjects(Pointer, Bases, /*LI=*/nullptr, /*MaxLookup=*/16);
  return any_of(Bases, [](const Value *Base) {
    const auto *Hidden = dyn_cast<CallInst>(Base);
    return Hidden && Hidden->isInlineAsm() && Hidden->arg_size() == 1 &&
           Hidden->getArgOperand(0)->getName().starts_with(ProfileSymbolPrefix);
  });
}

namespace {
/// Target intrinsics are matched by the start of their name, so that one row
/// covers a family and LLVM versions that lack it.
struct PointerIntrinsic {
  StringLiteral Prefix;
  AccessKind Kind;
};
struct OpaqueIntrinsic {
  StringLiteral Prefix;
  Space AddressSpace;
  StringLiteral Obstacle;
};
} // namespace

/// These access what their first operand points to.
constexpr PointerIntrinsic PointerIntrinsics[] = {
    {"atomic.cond.sub.", AccessKind::Atomic},
    {"cluster.load.b", AccessKind::Load},
    {"cooperative.atomic.load.", AccessKind::Load},
    {"cooperative.atomic.store.", AccessKind::Store},
    {"ds.atomic.", AccessKind::Atomic},
    {"ds.load.tr", AccessKind::Load},
    {"ds.read.tr", AccessKind::Load},
    {"flat.atomic.", AccessKind::Atomic},
    {"flat.load.", AccessKind::Load},
    {"global.atomic.", AccessKind::Atomic},
    {"global.load.", AccessKind::Load},
    {"global.store.", AccessKind::Store},
};

constexpr OpaqueIntrinsic OpaqueIntrinsics[] = {
    {"image.", Space::Device, "an image access has coordinates, not addresses"},
    {"tensor.", Space::Device,
     "a tensor transfer has no address for each lane"},
    {"s.buffer.load", Space::Other, "it is a scalar load"},
    {"ds.append", Space::Lds, "it has no address for each lane"},
    {"ds.consume", Space::Lds, "it has no address for each lane"},
    {"ds.swizzle", Space::Lds, "its pattern is a constant, not an address"},
    {"ds.bvh.", Space::Lds, "the hardware computes its stack addresses"},
    {"lds.direct.load", Space::Lds, "it has no address for each lane"},
    {"lds.param.load", Space::Lds, "it has no address for each lane"},
    {"ds.", Space::Other, "GDS has no address record"},
};

/// Whether \p Pointer leads into what the runtime passes to a kernel. The back
/// end decides a kernel's hidden arguments from the uses of such pointers.
static bool pointsToKernelInputs(const Value *Pointer) {
  const Value *Object = getUnderlyingObject(Pointer);
  if (const auto *Arg = dyn_cast<Argument>(Object))
    return Arg->hasByRefAttr() &&
           Arg->getParent()->getCallingConv() == CallingConv::AMDGPU_KERNEL;
  const auto *Call = dyn_cast<IntrinsicInst>(Object);
  return Call && is_contained({Intrinsic::amdgcn_implicitarg_ptr,
                               Intrinsic::amdgcn_kernarg_segment_ptr,
                               Intrinsic::amdgcn_dispatch_ptr,
                               Intrinsic::amdgcn_queue_ptr},
                              Call->getIntrinsicID());
}

static int64_t constantOperand(const CallBase &Call, unsigned Index) {
  const auto *Value = dyn_cast<ConstantInt>(Call.getArgOperand(Index));
  return Value ? Value->getSExtValue() : 0;
}

static AccessKind kindInName(StringRef Name) {
  if (Name.contains("store"))
    return AccessKind::Store;
  return Name.contains("atomic") && !Name.contains("load") ? AccessKind::Atomic
                                                           : AccessKind::Load;
}

/// The type of what \p Inst moves for a lane, or null.
static Type *movedType(const Instruction &Inst) {
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(Inst))
    return Inst.getOperand(1)->getType();
  // A buffer load may also return a status.
  if (Type *Result = Inst.getType(); !Result->isVoidTy())
    return Result->isStructTy() ? Result->getStructElementType(0) : Result;
  const auto *Call = dyn_cast<CallBase>(&Inst);
  unsigned ValueIndex =
      Call && Call->getArgOperand(0)->getType()->isPointerTy();
  return Call && ValueIndex == Call->arg_size()
             ? nullptr
             : Inst.getOperand(ValueIndex)->getType();
}

static uint32_t widthOf(const MemoryAccess &Access) {
  if (const auto *Bulk = dyn_cast<AnyMemIntrinsic>(Access.Inst)) {
    const auto *Length = dyn_cast<ConstantInt>(Bulk->getLength());
    return Length && Length->getValue().isIntN(32) ? Length->getZExtValue() : 0;
  }
  if (const auto *Call = dyn_cast<IntrinsicInst>(Access.Inst)) {
    StringRef Name = Intrinsic::getBaseName(Call->getIntrinsicID());
    if (Name.ends_with(".lds"))
      return constantOperand(*Call, 2);
    if (uint32_t Bits = 0; !Name.rsplit(".lds.b").second.getAsInteger(10, Bits))
      return Bits / 8;
    // A descriptor holds the format.
    for (StringRef Unknown :
         {"format", "tbuffer", "pattern", "expand", "compress", "ds.atomic."})
      if (Name.contains(Unknown))
        return 0;
  }
  Type *Moved = movedType(*Access.Inst);
  if (!Moved || !Moved->isSized() || Moved->isScalableTy())
    return 0;
  if (Access.Address->getType()->isVectorTy())
    Moved = Moved->getScalarType();
  return Access.Inst->getDataLayout().getTypeStoreSize(Moved);
}

namespace {
/// Appends the accesses of one instruction to a list.
class AccessFinder {
public:
  AccessFinder(Instruction &Inst, std::vector<MemoryAccess> &Accesses)
      : Inst(Inst), Accesses(Accesses) {}

  void run() {
    if (auto *Load = dyn_cast<LoadInst>(&Inst))
      addPointer(Load->getPointerOperand(), AccessKind::Load);
    else if (auto *Store = dyn_cast<StoreInst>(&Inst))
      addPointer(Store->getPointerOperand(), AccessKind::Store);
    else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(Inst) &&
             !isProfileCell(Inst.getOperand(0)))
      addPointer(Inst.getOperand(0), AccessKind::Atomic);
    else if (auto *Bulk = dyn_cast<AnyMemIntrinsic>(&Inst))
      addBulk(*Bulk);
    else if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&Inst))
      addIntrinsic(*Intrinsic);
    else if (auto *Call = dyn_cast<CallInst>(&Inst); Call && !isMarker(Inst))
      addAssembly(*Call);
  }

private:
  MemoryAccess &add(Space AddressSpace, AddressLayout Layout, AccessKind Kind,
                    Value *Address) {
    MemoryAccess &Access = Accesses.emplace_back();
    Access.Inst = &Inst;
    Access.Where = AddressSpace;
    Access.Record = {Layout, Kind};
    Access.Address = Address;
    return Access;
  }

  MemoryAccess &addOpaque(Space AddressSpace, AccessKind Kind,
                          StringRef Obstacle) {
    MemoryAccess &Access =
        add(AddressSpace, AddressLayout::Pointer, Kind, nullptr);
    Access.Obstacle = Obstacle;
    return Access;
  }

  MemoryAccess &addPointer(Value *Pointer, AccessKind Kind) {
    switch (Pointer->getType()->getPointerAddressSpace()) {
    case AMDGPUAS::CONSTANT_ADDRESS:
      if (pointsToKernelInputs(Pointer))
        return addOpaque(Space::Device, Kind, "it reads the kernel's inputs");
      [[fallthrough]];
    case AMDGPUAS::FLAT_ADDRESS:
    case AMDGPUAS::GLOBAL_ADDRESS:
    case AMDGPUAS::CONSTANT_ADDRESS_32BIT:
      return add(Space::Device, AddressLayout::Pointer, Kind, Pointer);
    case AMDGPUAS::LOCAL_ADDRESS:
      return add(Space::Lds, AddressLayout::Lds, Kind, Pointer);
    case AMDGPUAS::BUFFER_FAT_POINTER:
      return add(Space::Device, AddressLayout::Buffer, Kind, Pointer);
    case AMDGPUAS::PRIVATE_ADDRESS:
      return addOpaque(Space::Private, Kind, "it is in private memory");
    default:
      return addOpaque(Space::Device, Kind,
                       "its address space has no address record");
    }
  }

  void addBulk(AnyMemIntrinsic &Bulk) {
    if (auto *Length = dyn_cast<Constant>(Bulk.getLength()))
      if (Length->isNullValue())
        return;
    if (auto *Copy = dyn_cast<AnyMemTransferInst>(&Bulk))
      addPointer(Copy->getRawSource(), AccessKind::Load);
    addPointer(Bulk.getRawDest(), AccessKind::Store);
  }

  void addMasked(IntrinsicInst &Call, AccessKind Kind) {
    // A load's mask stands before its pass-through value; a store's is last.
    bool IsLoad = Kind == AccessKind::Load;
    addPointer(Call.getArgOperand(IsLoad ? 0 : 1), Kind).Mask =
        Call.getArgOperand(Call.arg_size() - (IsLoad ? 2 : 1));
  }

  /// The LDS side of a load that bypasses the registers: lanes write one after
  /// another from a common base, in slots of 4 or 16 bytes.
  void addDirectToLds(IntrinsicInst &Call, int64_t Offset) {
    Accesses.back().Offset = Offset;
    MemoryAccess &Store = addPointer(Call.getArgOperand(1), AccessKind::Store);
    Store.Offset = Offset;
    Store.LaneStride = constantOperand(Call, 2) <= 4 ? 4 : 16;
  }

  void addBuffer(IntrinsicInst &Call, StringRef Name) {
    AccessKind Kind = kindInName(Name);
    bool IsStruct = Name.starts_with("struct.");
    bool ToLds = Name.contains(".lds");
    unsigned OperandNo =
        Name.contains(".cmpswap") ? 2 : Kind != AccessKind::Load;
    MemoryAccess &Access =
        add(Space::Device,
            IsStruct ? AddressLayout::StructBuffer : AddressLayout::Buffer,
            Kind, nullptr);
    Access.Descriptor = Call.getArgOperand(OperandNo);
    OperandNo += ToLds ? 3 : 1;
    if (IsStruct)
      Access.Index = Call.getArgOperand(OperandNo++);
    Access.Address = Call.getArgOperand(OperandNo++);
    Access.ScalarOffset = Call.getArgOperand(OperandNo++);
    if (ToLds)
      addDirectToLds(Call, constantOperand(Call, OperandNo));
  }

  /// gfx1250's copies: a global pointer, an LDS pointer and an offset for both.
  void addAsyncCopy(IntrinsicInst &Call, bool ToLds) {
    int64_t Offset = constantOperand(Call, 2);
    addPointer(Call.getArgOperand(ToLds ? 0 : 1), AccessKind::Load).Offset =
        Offset;
    addPointer(Call.getArgOperand(ToLds ? 1 : 0), AccessKind::Store).Offset =
        Offset;
  }

  void addIntrinsic(IntrinsicInst &Call) {
    // Without the overloaded types, whose names could be mistaken for parts.
    StringRef Name = Intrinsic::getBaseName(Call.getIntrinsicID());
    if (Name.consume_front("llvm.amdgcn."))
      addTargetIntrinsic(Call, Name);
    else if (Name == "llvm.masked.gather")
      addMasked(Call, AccessKind::Load);
    else if (Name == "llvm.masked.scatter")
      addMasked(Call, AccessKind::Store);
    else if (Name.starts_with("llvm.masked."))
      addMasked(Call, kindInName(Name));
    else if (Name == "llvm.experimental.memset.pattern")
      addPointer(Call.getArgOperand(0), AccessKind::Store);
  }

  void addTargetIntrinsic(IntrinsicInst &Call, StringRef Name) {
    if (Name.starts_with("raw.") || Name.starts_with("struct."))
      return addBuffer(Call, Name);
    if (Name.contains(".async.to.lds") || Name.contains(".async.from.lds"))
      return addAsyncCopy(Call, Name.contains(".to.lds"));
    if (Name == "global.load.lds" || Name == "load.to.lds") {
      addPointer(Call.getArgOperand(0), AccessKind::Load);
      return addDirectToLds(Call, constantOperand(Call, 3));
    }
    if (Name == "ds.permute" || Name.starts_with("ds.bpermute")) {
      add(Space::Lds, AddressLayout::Permute,
          Name == "ds.permute" ? AccessKind::Store : AccessKind::Load,
          Call.getArgOperand(0));
      return;
    }
    for (const PointerIntrinsic &Row : PointerIntrinsics)
      if (Name.starts_with(Row.Prefix) && !Call.arg_empty() &&
          Call.getArgOperand(0)->getType()->isPointerTy()) {
        addPointer(Call.getArgOperand(0), Row.Kind);
        return;
      }
    for (const OpaqueIntrinsic &Row : OpaqueIntrinsics)
      if (Name.starts_with(Row.Prefix)) {
        // Image queries such as `getresinfo` read only the descriptor.
        if (Row.AddressSpace != Space::Device || Call.mayReadOrWriteMemory())
          addOpaque(Row.AddressSpace, kindInName(Name), Row.Obstacle);
        return;
      }
  }

  void addAssembly(CallInst &Call) {
    const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand());
    if (!Asm || Call.onlyAccessesInaccessibleMemory())
      return;
    StringRef Text = Asm->getAsmString();
    for (StringRef Family : {"global_", "flat_", "buffer_", "scratch_", "ds_"})
      if (Text.contains(Family)) {
        addOpaque(Space::Other, kindInName(Text), "it is inline assembly");
        return;
      }
  }

  Instruction &Inst;
  std::vector<MemoryAccess> &Accesses;
};
} // namespace

MemoryAccessAnalysis::Result
MemoryAccessAnalysis::run(Function &F, FunctionAnalysisManager &) {
  Result Accesses;
  for (Instruction &Inst : instructions(F))
    AccessFinder(Inst, Accesses).run();
  for (MemoryAccess &Access : Accesses)
    if (Access.Obstacle.empty())
      Access.Width = widthOf(Access);
  return Accesses;
}

//===- Passes.cpp - Passes that plant and remove markers ------------------===//

#include "sqtt/Dialect/Passes.h"
#include "Dialect/GpuCode.h"
#include "Dialect/Scopes.h"
#include "Format/LinkGuard.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

namespace sqtt {
#define GEN_PASS_DEF_FLATTENSCOPESPASS
#define GEN_PASS_DEF_SCOPEFUNCTIONSPASS
#define GEN_PASS_DEF_SCOPELOOPSPASS
#define GEN_PASS_DEF_SCOPEOPSPASS
#define GEN_PASS_DEF_STRIPMARKERSPASS
#include "sqtt/Dialect/Passes.h.inc"

namespace generated {
#define GEN_PASS_REGISTRATION
#include "sqtt/Dialect/Passes.h.inc"
} // namespace generated
} // namespace sqtt

using namespace mlir;
using namespace sqtt;

void sqtt::registerDialectPasses() { generated::registerPasses(); }

/// A pass nested in a module sees only a part, where finding nothing is no
/// surprise.
static void warnNothingFound(Operation *Root, const Twine &Description) {
  if (!Root->getParentOp())
    emitWarning(Root->getLoc())
        << "found no " << Description << " in GPU code to mark";
}

/// Regions that are not control flow, such as those of `vector.mask` and
/// `linalg`, have rules of their own.
static bool canBeMarked(Operation *Op) {
  Operation *Parent = Op->getParentOp();
  return !Op->hasTrait<OpTrait::IsTerminator>() && isGpuCode(Parent) &&
         (isa<FunctionOpInterface, RegionBranchOpInterface,
              LoopLikeOpInterface>(Parent) ||
          Parent->getName().getStringRef() == "gpu.launch");
}

/// The block that runs once in each iteration, or null.
static Block *bodyOf(LoopLikeOpInterface Loop) {
  // A do-while loop has all its work in the region of the condition.
  SmallVector<Region *> Regions = Loop.getLoopRegions();
  if (Regions.size() > 1 && llvm::hasSingleElement(Regions.back()->getOps()))
    Regions.pop_back();
  return !Regions.empty() && Regions.back()->hasOneBlock()
             ? &Regions.back()->front()
             : nullptr;
}

static void sendInductionVariables(LoopLikeOpInterface Loop, Block &Body,
                                   StringRef LoopName) {
  SmallVector<Value> Variables =
      Loop.getLoopInductionVars().value_or(SmallVector<Value>());
  auto Builder = OpBuilder::atBlockBegin(&Body);
  if (Operation &First = Body.front();
      ScopePlanter::opensScope(&First, (LoopName + " iteration").str())) {
    Builder.setInsertionPointAfter(&First);
    if (isa<ScopeOp>(First))
      Builder.setInsertionPointToStart(&First.getRegion(0).front());
  }
  for (auto [Index, Variable] : enumerate(Variables)) {
    std::string Name =
        (LoopName + " index").str() +
        (Variables.size() > 1 ? " " + std::to_string(Index) : "");
    if (llvm::any_of(
            Builder.getBlock()->getOps<DataOp>(),
            [&](DataOp Existing) { return Existing.getName() == Name; }))
      continue;
    Value Word = Variable;
    if (Word.getType().isInteger() &&
        Word.getType().getIntOrFloatBitWidth() > 32)
      Word = arith::TruncIOp::create(Builder, Loop.getLoc(),
                                     Builder.getI32Type(), Word);
    DataOp::create(Builder, Loop.getLoc(), Name, Word);
  }
}

namespace {

struct ScopeLoops final : sqtt::impl::ScopeLoopsPassBase<ScopeLoops> {
  using Base::Base;

  struct Site {
    LoopLikeOpInterface Loop;
    /// Counted from outside as 1, 2, ..., and from inside as -1, -2, ...
    int Depth = 0, Height = 0;
  };

  /// Returns the height of the tallest nest in \p Op.
  int gather(Operation *Op, int Depth, SmallVectorImpl<Site> &Sites) {
    auto Loop = dyn_cast<LoopLikeOpInterface>(Op);
    size_t SiteIndex = Sites.size();
    if (Loop && !isGpuCode(Op))
      Loop = nullptr;
    if (Loop)
      Sites.push_back({Loop, ++Depth, 0});
    int Height = 0;
    for (Region &Inner : Op->getRegions())
      for (Operation &Child : Inner.getOps())
        Height = std::min(Height, gather(&Child, Depth, Sites));
    if (Loop)
      Sites[SiteIndex].Height = --Height;
    return Height;
  }

  void runOnOperation() override {
    if (llvm::is_contained(Depths, 0)) {
      emitError(getOperation()->getLoc(),
                "sqtt-scope-loops: there is no depth 0; 1 is outermost, and -1 "
                "innermost");
      return signalPassFailure();
    }
    SmallVector<Site> Sites;
    gather(getOperation(), 0, Sites);
    llvm::erase_if(Sites, [&](const Site &Candidate) {
      return !Depths.empty() && !llvm::is_contained(Depths, Candidate.Depth) &&
             !llvm::is_contained(Depths, Candidate.Height);
    });
    if (Sites.empty())
      warnNothingFound(getOperation(),
                       Depths.empty() ? "loop" : "loop of that depth");
    ScopePlanter Planter(&getContext());
    for (const Site &Chosen : Sites)
      mark(Planter, Chosen.Loop);
  }

  void mark(ScopePlanter &Planter, LoopLikeOpInterface Loop) {
    std::string Name = Planter.nameOf(Loop), Iteration = Name + " iteration";
    Block *Body = bodyOf(Loop);
    if (Body) {
      if (Iterations)
        Planter.wrapBlock(*Body, Iteration);
      if (InductionVariable)
        sendInductionVariables(Loop, *Body, Name);
    } else if (Iterations || InductionVariable) {
      emitWarning(Loop.getLoc(),
                  "the iterations are not marked: the body is not one block");
    }
    if (Loops)
      Planter.wrapOperation(Loop, Name);
  }
};

struct ScopeFunctions final
    : sqtt::impl::ScopeFunctionsPassBase<ScopeFunctions> {
  using Base::Base;

  void runOnOperation() override {
    SmallVector<FunctionOpInterface> Functions;
    getOperation()->walk([&](FunctionOpInterface Function) {
      if (!Function.isExternal() && isGpuCode(Function) &&
          (Kernels || !isKernel(Function)) &&
          (Names.empty() || llvm::is_contained(Names, Function.getName())))
        Functions.push_back(Function);
    });
    if (Names.empty() && Functions.empty())
      warnNothingFound(getOperation(), "function");
    for (const std::string &Name : Names)
      if (llvm::none_of(Functions, [&](FunctionOpInterface Function) {
            return Function.getName() == Name;
          }))
        warnNothingFound(getOperation(), "function '" + Name + "'");
    ScopePlanter Planter(&getContext());
    for (FunctionOpInterface Function : Functions)
      Planter.wrapFunction(Function, Function.getName());
  }
};

struct ScopeOps final : sqtt::impl::ScopeOpsPassBase<ScopeOps> {
  using Base::Base;

  void runOnOperation() override {
    Operation *Root = getOperation();
    if (Names.empty()) {
      emitError(Root->getLoc(),
                "sqtt-scope-ops: name the operations, as in ops=gpu.barrier");
      return signalPassFailure();
    }
    SmallVector<Operation *> Sites;
    Root->walk<WalkOrder::PreOrder>([&](Operation *Op) {
      if (Op != Root &&
          llvm::is_contained(Names, Op->getName().getStringRef()) &&
          isGpuCode(Op))
        Sites.push_back(Op);
    });
    for (const std::string &Name : Names)
      if (llvm::none_of(Sites, [&](Operation *Op) {
            return Op->getName().getStringRef() == Name;
          }))
        warnNothingFound(Root, "'" + Name + "'");
    ScopePlanter Planter(&getContext());
    for (Operation *Op : Sites) {
      if (!canBeMarked(Op))
        emitWarning(Op->getLoc())
            << "'" << Op->getName()
            << "' is not marked: no marker can stand on both sides of it";
      else
        Planter.wrapOperation(Op, Planter.nameOf(Op));
    }
  }
};

struct FlattenScopes final : sqtt::impl::FlattenScopesPassBase<FlattenScopes> {
  void runOnOperation() override {
    dissolveScopes(getOperation(), /*KeepsMarkers=*/true);
  }
};

struct StripMarkers final : sqtt::impl::StripMarkersPassBase<StripMarkers> {
  void runOnOperation() override {
    dissolveScopes(getOperation(), /*KeepsMarkers=*/false);
    getOperation()->walk([](Operation *Op) {
      if (isa<EnterOp, ExitOp, PointOp, DataOp>(Op) ||
          (Op->hasAttr(LoweredMarkerAttribute) && Op->use_empty()))
        Op->erase();
      else
        removeLinkGuard(Op);
    });
  }

  static void removeLinkGuard(Operation *Module) {
    auto Lines = Module->getAttrOfType<ArrayAttr>(ModuleAssemblyAttribute);
    if (!Lines)
      return;
    Builder Attributes(Module);
    auto KeptLines = llvm::to_vector(Lines);
    llvm::erase(KeptLines, Attributes.getStringAttr(UnloweredMarkersGuard));
    if (KeptLines.empty())
      Module->removeAttr(ModuleAssemblyAttribute);
    else
      Module->setAttr(ModuleAssemblyAttribute,
                      Attributes.getArrayAttr(KeptLines));
  }
};

} // namespace

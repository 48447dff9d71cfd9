//===- Scopes.cpp - Making scopes, and taking them apart ------------------===//

#include "Dialect/Scopes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace sqtt;

/// Puts the blocks of \p Scope between the two halves of its own block, and
/// returns its results.
static ValueRange spliceBlocks(RewriterBase &Rewriter, ScopeOp Scope) {
  Block *Before = Scope->getBlock();
  Block *After = Rewriter.splitBlock(Before, Scope->getIterator());
  // A conversion cannot undo the addition of arguments to a block.
  Block *Join = Rewriter.createBlock(
      After, Scope.getResultTypes(),
      SmallVector<Location>(Scope.getNumResults(), Scope.getLoc()));
  Rewriter.mergeBlocks(After, Join);
  for (Block &BodyBlock : Scope.getBody())
    if (auto Yield = dyn_cast<YieldOp>(BodyBlock.back())) {
      Rewriter.setInsertionPoint(Yield);
      Rewriter.replaceOpWithNewOp<cf::BranchOp>(Yield, Join, Yield.getValues());
    }
  Block *Entry = &Scope.getBody().front();
  Rewriter.inlineRegionBefore(Scope.getBody(), Join);
  Rewriter.mergeBlocks(Entry, Before);
  return Join->getArguments();
}

/// Puts the blocks of \p Scope in an `scf.execute_region`, for a parent that
/// takes only one block, and returns its results.
static ValueRange moveToExecuteRegion(RewriterBase &Rewriter, ScopeOp Scope) {
  auto Execute = scf::ExecuteRegionOp::create(Rewriter, Scope.getLoc(),
                                              Scope.getResultTypes());
  for (Block &BodyBlock : Scope.getBody())
    if (auto Yield = dyn_cast<YieldOp>(BodyBlock.back())) {
      Rewriter.setInsertionPoint(Yield);
      Rewriter.replaceOpWithNewOp<scf::YieldOp>(Yield, Yield.getValues());
    }
  Rewriter.inlineRegionBefore(Scope.getBody(), Execute.getRegion(),
                              Execute.getRegion().end());
  return Execute.getResults();
}

void sqtt::dissolveScope(RewriterBase &Rewriter, ScopeOp Scope,
                         bool KeepsMarkers) {
  Rewriter.setInsertionPoint(Scope);
  if (KeepsMarkers)
    EnterOp::create(Rewriter, Scope.getLoc(), Scope.getName());
  Block &First = Scope.getBody().front();
  auto OnlyYield =
      Scope.getBody().hasOneBlock() ? dyn_cast<YieldOp>(First.back()) : nullptr;
  Location End = OnlyYield ? OnlyYield.getLoc() : Scope.getLoc();
  SmallVector<Value> Results;
  if (OnlyYield) {
    Results = OnlyYield.getValues();
    Rewriter.inlineBlockBefore(&First, Scope);
    Rewriter.eraseOp(OnlyYield);
  } else if (isa<FunctionOpInterface, ScopeOp>(Scope->getParentOp()) ||
             !Scope->getParentRegion()->hasOneBlock()) {
    Results = spliceBlocks(Rewriter, Scope);
  } else {
    Results = moveToExecuteRegion(Rewriter, Scope);
  }
  Rewriter.setInsertionPoint(Scope);
  if (KeepsMarkers)
    ExitOp::create(Rewriter, End);
  Rewriter.replaceOp(Scope, Results);
}

// Outer scopes go first, and later ones before earlier, so that no operation
// moves often.
void sqtt::dissolveScopes(Operation *Root, bool KeepsMarkers) {
  SmallVector<ScopeOp> Scopes;
  Root->walk<WalkOrder::PreOrder, ReverseIterator>(
      [&](ScopeOp Scope) { Scopes.push_back(Scope); });
  IRRewriter Rewriter(Root->getContext());
  for (ScopeOp Scope : Scopes)
    dissolveScope(Rewriter, Scope, KeepsMarkers);
}

static Operation *functionOf(Operation *Op) {
  while (Op->getParentOp() && !Op->hasTrait<OpTrait::IsIsolatedFromAbove>())
    Op = Op->getParentOp();
  return Op;
}

std::string ScopePlanter::nameOf(Operation *Op) {
  // The name or place of an inlined operation is its callee's, which is found
  // first.
  std::string Name;
  StringRef Kind = Op->getName().getStringRef();
  Op->getLoc()->walk([&](Location Nested) {
    if (auto Named = dyn_cast<NameLoc>(Nested))
      Name = Named.getName().str();
    else if (auto Place = dyn_cast<FileLineColRange>(Nested))
      Name =
          llvm::formatv("{0} {1}:{2}:{3}", Kind,
                        llvm::sys::path::filename(Place.getFilename().strref()),
                        Place.getStartLine(), Place.getStartColumn());
    return Name.empty() ? WalkResult::advance() : WalkResult::interrupt();
  });
  if (!Name.empty())
    return Name;
  Operation *Function = functionOf(Op);
  auto Symbol =
      Function->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
  return llvm::formatv("{0} {1}#{2}", Kind, Symbol ? Symbol.strref() : "",
                       ++UnnamedCounts[{Function, Op->getName()}]);
}

// Values that pass through a region are no affine symbols, and bufferisation
// cannot follow them.
bool ScopePlanter::mustStayFlat(Operation *Op) {
  auto [It, IsNew] = IsFlat.try_emplace(functionOf(Op), false);
  if (IsNew)
    It->second = It->first
                     ->walk([](Operation *Inner) {
                       bool NeedsFlat =
                           Inner->getName().getDialectNamespace() == "affine" ||
                           llvm::any_of(Inner->getOperandTypes(),
                                        llvm::IsaPred<TensorType>);
                       return NeedsFlat ? WalkResult::interrupt()
                                        : WalkResult::advance();
                     })
                     .wasInterrupted();
  return It->second;
}

bool ScopePlanter::opensScope(Operation *First, StringRef Name) {
  return isa_and_nonnull<ScopeOp, EnterOp>(First) &&
         First->getAttrOfType<StringAttr>("name") == Name;
}

void ScopePlanter::wrapRange(Block &Parent, Block::iterator Begin,
                             Block::iterator End, Location Loc,
                             StringRef Name) {
  if (mustStayFlat(Parent.getParentOp())) {
    Builder.setInsertionPoint(&Parent, Begin);
    EnterOp::create(Builder, Loc, Name);
    Builder.setInsertionPoint(&Parent, End);
    ExitOp::create(Builder, Loc);
    return;
  }
  auto *Body = new Block;
  Body->getOperations().splice(Body->end(), Parent.getOperations(), Begin, End);
  auto IsOutside = [&](OpOperand &Use) {
    return !Body->findAncestorOpInBlock(*Use.getOwner());
  };
  SmallVector<Value> Escaping;
  for (Operation &Inner : *Body)
    for (Value Result : Inner.getResults())
      if (llvm::any_of(Result.getUses(), IsOutside))
        Escaping.push_back(Result);

  Builder.setInsertionPoint(&Parent, End);
  auto Scope =
      ScopeOp::create(Builder, Loc, ValueRange(Escaping).getTypes(), Name);
  for (auto [Inside, Outside] : zip(Escaping, Scope.getResults()))
    Inside.replaceUsesWithIf(Outside, IsOutside);
  Scope.getBody().push_back(Body);
  Builder.setInsertionPointToEnd(Body);
  YieldOp::create(Builder, Loc, Escaping);
}

void ScopePlanter::wrapOperation(Operation *Op, StringRef Name) {
  Operation *Before = Op->getPrevNode();
  if (Before ? !isa<EnterOp>(Before) || !opensScope(Before, Name)
             : !opensScope(Op->getParentOp(), Name))
    wrapRange(*Op->getBlock(), Op->getIterator(), std::next(Op->getIterator()),
              Op->getLoc(), Name);
}

void ScopePlanter::wrapBlock(Block &Body, StringRef Name) {
  if (Body.empty() || !opensScope(&Body.front(), Name))
    wrapRange(Body, Body.begin(),
              Body.mightHaveTerminator() ? Body.back().getIterator()
                                         : Body.end(),
              Body.getParentOp()->getLoc(), Name);
}

void ScopePlanter::wrapFunction(Operation *Function, StringRef Name) {
  Region &Body = Function->getRegion(0);
  if (opensScope(&Body.front().front(), Name))
    return;
  // gpu.return does not have the trait of a return.
  SmallVector<Operation *> Returns;
  for (Block &BodyBlock : Body)
    if (Operation &Last = BodyBlock.back();
        Last.hasTrait<OpTrait::ReturnLike>() ||
        Last.getName().getStringRef() == "gpu.return")
      Returns.push_back(&Last);
  Location Loc = Function->getLoc();
  Block &OldEntry = Body.front();
  if (Returns.empty()) {
    Builder.setInsertionPointToStart(&OldEntry);
    EnterOp::create(Builder, Loc, Name);
    return;
  }

  bool StaysFlat = mustStayFlat(Function);
  Block *Entry = Builder.createBlock(&OldEntry);
  for (BlockArgument Argument : OldEntry.getArguments())
    Argument.replaceAllUsesWith(
        Entry->addArgument(Argument.getType(), Argument.getLoc()));
  OldEntry.eraseArguments(0, OldEntry.getNumArguments());
  auto Scope =
      ScopeOp::create(Builder, Loc, Returns.back()->getOperandTypes(), Name);
  Builder.clone(*Returns.back())->setOperands(Scope.getResults());
  Scope.getBody().getBlocks().splice(Scope.getBody().end(), Body.getBlocks(),
                                     OldEntry.getIterator(), Body.end());
  for (Operation *Return : Returns) {
    Builder.setInsertionPoint(Return);
    Builder.replaceOpWithNewOp<YieldOp>(Return, Return->getOperands());
  }
  if (StaysFlat)
    dissolveScope(Builder, Scope, /*KeepsMarkers=*/true);
}

//===- Ops.cpp - The sqtt dialect -----------------------------------------===//

#include "sqtt/Dialect/Ops.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Builders.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace sqtt;

MLIR_DEFINE_EXPLICIT_TYPE_ID(sqtt::TraceResource)

// An identity has no text.
static ParseResult parseIdentity(OpAsmParser &, MarkerIdentity &) {
  return success();
}
static void printIdentity(OpAsmPrinter &, Operation *, MarkerIdentity) {}

#include "sqtt/Dialect/Dialect.cpp.inc"

#define GET_OP_CLASSES
#include "sqtt/Dialect/Ops.cpp.inc"

namespace {
struct AlwaysInline final : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *, Region *, bool,
                       IRMapping &) const override {
    return true;
  }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const override {
    return true;
  }
};
} // namespace

void SQTTDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "sqtt/Dialect/Ops.cpp.inc"
      >();
  addInterfaces<AlwaysInline>();
}

ParseResult ScopeOp::parse(OpAsmParser &Parser, OperationState &State) {
  std::string Name;
  Region &Body = *State.addRegion();
  if (Parser.parseString(&Name) ||
      Parser.parseOptionalArrowTypeList(State.types) ||
      Parser.parseRegion(Body) ||
      Parser.parseOptionalAttrDict(State.attributes))
    return failure();
  State.getOrAddProperties<Properties>().name =
      Parser.getBuilder().getStringAttr(Name);
  if (Body.empty())
    Body.emplaceBlock();
  if (Body.hasOneBlock() && !Body.front().mightHaveTerminator()) {
    OpBuilder Builder(Parser.getContext());
    Builder.setInsertionPointToEnd(&Body.front());
    YieldOp::create(Builder, State.location, ValueRange());
  }
  return success();
}

void ScopeOp::print(OpAsmPrinter &Printer) {
  Block &First = getBody().front();
  // An unregistered operation might be taken for the terminator.
  Operation *BeforeEnd = First.back().getPrevNode();
  bool IsYieldImplied = getBody().hasOneBlock() && getNumResults() == 0 &&
                        isa<YieldOp>(First.back()) &&
                        First.back().getAttrs().empty() &&
                        (!BeforeEnd || BeforeEnd->isRegistered());
  Printer << ' ' << getNameAttr();
  Printer.printOptionalArrowTypeList(getResultTypes());
  Printer << ' ';
  Printer.printRegion(getBody(), /*printEntryBlockArgs=*/false,
                      !IsYieldImplied);
  Printer.printOptionalAttrDict(
      (*this)->getDiscardableAttrDictionary().getValue());
}

LogicalResult ScopeOp::verifyRegions() {
  for (Block &BodyBlock : getBody()) {
    Operation &Last = BodyBlock.back();
    if (Last.hasTrait<OpTrait::ReturnLike>() && !isa<YieldOp>(Last))
      return Last.emitOpError("would leave a sqtt.scope without its exit; end "
                              "the scope with sqtt.yield");
  }
  return success();
}

void ScopeOp::getSuccessorRegions(
    RegionBranchPoint From, SmallVectorImpl<RegionSuccessor> &Successors) {
  if (From.isParent())
    Successors.emplace_back(&getBody());
  else
    Successors.emplace_back(getOperation(), getResults());
}

void ScopeOp::getRegionInvocationBounds(
    ArrayRef<Attribute>, SmallVectorImpl<InvocationBounds> &Bounds) {
  Bounds.emplace_back(1, 1);
}

//===- ToLLVM.cpp - Markers as placeholders in the LLVM dialect -----------===//

#include "Dialect/Scopes.h"
#include "Format/LinkGuard.h"
#include "mlir/Analysis/DataLayoutAnalysis.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "sqtt/Analysis/Placeholder.h"
#include "sqtt/Conversion/Passes.h"

namespace sqtt {
#define GEN_PASS_DEF_CONVERTSQTTTOLLVMPASS
#include "sqtt/Conversion/Passes.h.inc"
} // namespace sqtt

using namespace mlir;
using namespace sqtt;

static LogicalResult checkIsGpuCode(Operation *Marker) {
  if (isGpuCode(Marker) && Marker->getParentOfType<FunctionOpInterface>())
    return success();
  return Marker->emitOpError("is outside GPU code: a marker must be in a "
                             "function of a gpu.module for AMD, "
                             "in a gpu.launch or a kernel, or in a module with "
                             "an amdgcn llvm.target_triple");
}

static Value toWord(OpBuilder &Builder, Location Loc, Value Payload) {
  Type Word = Builder.getI32Type(), PayloadType = Payload.getType();
  if (PayloadType == Word)
    return Payload;
  if (PayloadType.isF32())
    return LLVM::BitcastOp::create(Builder, Loc, Word, Payload);
  if (PayloadType.getIntOrFloatBitWidth() < 32)
    return LLVM::ZExtOp::create(Builder, Loc, Word, Payload);
  return LLVM::TruncOp::create(Builder, Loc, Word, Payload);
}

static void createAssembly(OpBuilder &Builder, Location Loc, StringRef Text,
                           ValueRange Words = {}) {
  auto Assembly = LLVM::InlineAsmOp::create(
      Builder, Loc, TypeRange(), Words, Text, Words.empty() ? "" : "v",
      /*has_side_effects=*/true, /*is_align_stack=*/false,
      LLVM::TailCallKind::None, nullptr, nullptr);
  // Conversions merge blocks that are alike, and inline assembly has no other
  // way to differ.
  Assembly->setDiscardableAttr(LoweredMarkerAttribute,
                               DistinctAttr::create(Builder.getUnitAttr()));
}

/// Returns the module whose assembly can guard \p Marker, or null. \p Root, if
/// there is one, is all that the conversion may change.
static Operation *guardedModuleOf(Operation *Marker, Operation *Root) {
  Operation *Module = SymbolTable::getNearestSymbolTable(Marker);
  // The module round a launch is the host's.
  if (!Module || Marker->getParentOfType<gpu::LaunchOp>() ||
      (Root && !Root->isAncestor(Module)))
    return nullptr;
  return Module;
}

/// Makes the link of \p Marker's code fail unless the passes lower it.
static void guardLink(OpBuilder &Builder, Operation *Marker, Operation *Root) {
  Operation *Module = guardedModuleOf(Marker, Root);
  if (!Module)
    return createAssembly(Builder, Marker->getLoc(), UnloweredMarkersGuard);
  SmallVector<Attribute> Lines;
  if (auto Existing = Module->getAttrOfType<ArrayAttr>(ModuleAssemblyAttribute))
    llvm::append_range(Lines, Existing);
  if (llvm::any_of(Lines, [](Attribute Line) {
        auto Text = dyn_cast<StringAttr>(Line);
        return Text && Text.strref() == StringRef(UnloweredMarkersGuard);
      }))
    return;
  Lines.push_back(Builder.getStringAttr(UnloweredMarkersGuard));
  Module->setAttr(ModuleAssemblyAttribute, Builder.getArrayAttr(Lines));
}

static Placeholder placeholderOf(Operation *Marker) {
  auto Named = [](Placeholder::Operation Kind, StringRef Name) {
    Placeholder Content(Kind);
    Content.Names = {Name.str()};
    return Content;
  };
  if (auto Enter = dyn_cast<EnterOp>(Marker))
    return Named(Placeholder::Enter, Enter.getName());
  if (auto Point = dyn_cast<PointOp>(Marker))
    return Named(Placeholder::Point, Point.getName());
  if (auto Data = dyn_cast<DataOp>(Marker))
    return Named(Placeholder::Data, Data.getName());
  return Placeholder(Placeholder::Exit);
}

/// Replaces \p Marker, whose \p Payloads have been given LLVM's types.
static void lowerMarker(RewriterBase &Rewriter, Operation *Marker,
                        ValueRange Payloads, Operation *Root) {
  Rewriter.setInsertionPoint(Marker);
  SmallVector<Value, 1> Words;
  for (Value Payload : Payloads)
    Words.push_back(toWord(Rewriter, Marker->getLoc(), Payload));
  if (!isa<ExitOp>(Marker))
    guardLink(Rewriter, Marker, Root);
  createAssembly(Rewriter, Marker->getLoc(),
                 "; sqtt." + placeholderOf(Marker).str(), Words);
  Rewriter.eraseOp(Marker);
}

namespace {

template <typename MarkerOp>
struct LowerMarker final : OpConversionPattern<MarkerOp> {
  using OpConversionPattern<MarkerOp>::OpConversionPattern;

  LogicalResult
  matchAndRewrite(MarkerOp Marker, typename MarkerOp::Adaptor Converted,
                  ConversionPatternRewriter &Rewriter) const override {
    if (failed(checkIsGpuCode(Marker)))
      return failure();
    lowerMarker(Rewriter, Marker, Converted.getOperands(), /*Root=*/nullptr);
    return success();
  }
};

struct LowerScope final : OpConversionPattern<ScopeOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(ScopeOp Scope, OpAdaptor,
                  ConversionPatternRewriter &Rewriter) const override {
    if (failed(checkIsGpuCode(Scope)))
      return failure();
    // Dissolving a scope of several blocks splits its parent block and moves
    // all that follows, so take the later ones first.
    SmallVector<ScopeOp> Scopes = {Scope};
    for (Operation *Next = Scope->getNextNode();
         Next && !Scope.getBody().hasOneBlock(); Next = Next->getNextNode())
      if (auto Later = dyn_cast<ScopeOp>(Next);
          Later && !Later.getBody().empty() && !Later.getBody().hasOneBlock())
        Scopes.push_back(Later);
    for (ScopeOp Dissolved : reverse(Scopes))
      dissolveScope(Rewriter, Dissolved, /*KeepsMarkers=*/true);
    return success();
  }
};

} // namespace

void sqtt::populateToLLVMPatterns(const LLVMTypeConverter &Types,
                                  ConversionTarget &Target,
                                  RewritePatternSet &Patterns) {
  Target.addIllegalDialect<SQTTDialect>();
  // A scope of several blocks in a structured loop becomes these.
  for (StringRef Name : {"scf.execute_region", "scf.yield"})
    if (OperationName Op(Name, Patterns.getContext()); !Target.getOpAction(Op))
      Target.setOpAction(Op, ConversionTarget::LegalizationAction::Legal);
  Patterns.add<LowerMarker<EnterOp>, LowerMarker<ExitOp>, LowerMarker<PointOp>,
               LowerMarker<DataOp>, LowerScope>(Types, Patterns.getContext());
}

namespace {

struct ToLLVMInterface final : ConvertToLLVMPatternInterface {
  using ConvertToLLVMPatternInterface::ConvertToLLVMPatternInterface;

  void loadDependentDialects(MLIRContext *Context) const override {
    Context->loadDialect<LLVM::LLVMDialect>();
  }
  void populateConvertToLLVMConversionPatterns(
      ConversionTarget &Target, LLVMTypeConverter &Types,
      RewritePatternSet &Patterns) const override {
    populateToLLVMPatterns(Types, Target, Patterns);
  }
};

struct ConvertSQTTToLLVM final
    : sqtt::impl::ConvertSQTTToLLVMPassBase<ConvertSQTTToLLVM> {
  using Base::Base;

  void runOnOperation() override {
    Operation *Root = getOperation();
    WalkResult Checked = Root->walk<WalkOrder::PreOrder>([](Operation *Op) {
      return isa_and_nonnull<SQTTDialect>(Op->getDialect())
                 ? WalkResult(checkIsGpuCode(Op))
                 : WalkResult::advance();
    });
    if (Checked.wasInterrupted())
      return signalPassFailure();
    dissolveScopes(Root, /*KeepsMarkers=*/true);

    // No marker can fail to convert. So this does without MLIR's conversion
    // driver, which keeps a record of every change in order to undo it.
    IRRewriter Rewriter(&getContext());
    DenseMap<Value, Value> Casts;
    Root->walk([&](Operation *Op) {
      if (!isa<EnterOp, ExitOp, PointOp, DataOp>(Op))
        return;
      SmallVector<Value, 1> Payloads;
      for (Value Payload : Op->getOperands())
        Payloads.push_back(convertPayload(Op, Payload, Casts));
      lowerMarker(Rewriter, Op, Payloads, Root);
    });
  }

  /// Turns an index into an integer. Markers with the same payload share one of
  /// the \p Casts.
  Value convertPayload(Operation *Marker, Value Payload,
                       DenseMap<Value, Value> &Casts) {
    Type PayloadType = Payload.getType();
    if (!PayloadType.isIndex())
      return Payload;
    Value &Cast = Casts[Payload];
    if (Cast)
      return Cast;
    // Each gpu.module may have a layout, and so a width of index, of its own.
    unsigned Width = IndexBitwidth ? IndexBitwidth
                                   : getAnalysis<DataLayoutAnalysis>()
                                         .getAbove(Marker)
                                         .getTypeSizeInBits(PayloadType)
                                         .getFixedValue();
    OpBuilder Builder(&getContext());
    Builder.setInsertionPointAfterValue(Payload);
    SmallVector<Value, 1> Results;
    Builder.createOrFold<UnrealizedConversionCastOp>(
        Results, Marker->getLoc(), Builder.getIntegerType(Width), Payload);
    return Cast = Results.front();
  }
};

} // namespace

void sqtt::registerDialect(DialectRegistry &Registry) {
  Registry.insert<SQTTDialect>();
  Registry.addExtension(+[](MLIRContext *, SQTTDialect *Dialect) {
    Dialect->addInterfaces<ToLLVMInterface>();
  });
}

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

/// Makes the link of \p Marker's code fail unless the passes lower it. \p Root,
/// if there is one, is all that the conversion may change.
static void guardLink(OpBuilder &Builder, Operation *Marker, Operation *Root) {
  Operation *Module = SymbolTable::getNearestSymbolTable(Marker);
  // The module round a launch is the host's.
  if (!Module || Marker->getParentOfType<gpu::LaunchOp>() ||
      (Root && !Root->isAncestor(Module)))
    return createAssembly(Builder, Marker->getLoc(), UnloweredMarkersGuard);
  SmallVector<Attribute> Lines;
  if (auto Existing = Module->getAttrOfType<ArrayAttr>(ModuleAssemblyAttribute))
    llvm::append_range(Lines, Existing);
  StringAttr Guard = Builder.getStringAttr(UnloweredMarkersGuard);
  if (llvm::is_contained(Lines, Guard))
    return;
  Lines.push_back(Guard);
  Module->setAttr(ModuleAssemblyAttribute, Builder.getArrayAttr(Lines));
}

namespace {

template <typename MarkerOp, Placeholder::Operation Kind>
struct LowerMarker final : OpConversionPattern<MarkerOp> {
  LowerMarker(const TypeConverter &Types, MLIRContext *Context, Operation *Root)
      : OpConversionPattern<MarkerOp>(Types, Context), Root(Root) {}

  LogicalResult
  matchAndRewrite(MarkerOp Marker, typename MarkerOp::Adaptor Converted,
                  ConversionPatternRewriter &Rewriter) const override {
    if (failed(checkIsGpuCode(Marker)))
      return failure();
    Placeholder Content(Kind);
    if constexpr (Kind != Placeholder::Exit)
      Content.Names = {Marker.getName().str()};
    SmallVector<Value, 1> Words;
    for (Value Payload : Converted.getOperands())
      Words.push_back(toWord(Rewriter, Marker.getLoc(), Payload));
    if (Kind != Placeholder::Exit)
      guardLink(Rewriter, Marker, Root);
    createAssembly(Rewriter, Marker.getLoc(), "; sqtt." + Content.str(), Words);
    Rewriter.eraseOp(Marker);
    return success();
  }

  Operation *Root;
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

static void addPatterns(const LLVMTypeConverter &Types,
                        ConversionTarget &Target, RewritePatternSet &Patterns,
                        Operation *Root) {
  Target.addIllegalDialect<SQTTDialect>();
  // A scope of several blocks in a structured loop becomes these.
  for (StringRef Name : {"scf.execute_region", "scf.yield"})
    if (OperationName Op(Name, Patterns.getContext()); !Target.getOpAction(Op))
      Target.setOpAction(Op, ConversionTarget::LegalizationAction::Legal);
  Patterns.add<LowerMarker<EnterOp, Placeholder::Enter>,
               LowerMarker<ExitOp, Placeholder::Exit>,
               LowerMarker<PointOp, Placeholder::Point>,
               LowerMarker<DataOp, Placeholder::Data>>(
      Types, Patterns.getContext(), Root);
  Patterns.add<LowerScope>(Types, Patterns.getContext());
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

    // Each gpu.module may have a layout, and so a width of index, of its own.
    llvm::MapVector<unsigned, SmallVector<Operation *>> MarkersByWidth;
    const auto &Layouts = getAnalysis<DataLayoutAnalysis>();
    Root->walk([&](Operation *Op) {
      if (isa<EnterOp, ExitOp, PointOp, DataOp>(Op))
        MarkersByWidth[IndexBitwidth ? IndexBitwidth
                                     : Layouts.getAbove(Op)
                                           .getTypeSizeInBits(
                                               IndexType::get(&getContext()))
                                           .getFixedValue()]
            .push_back(Op);
    });
    for (auto &[Width, Markers] : MarkersByWidth) {
      LowerToLLVMOptions Settings(&getContext());
      Settings.overrideIndexBitwidth(Width);
      LLVMTypeConverter Types(&getContext(), Settings);
      ConversionTarget Target(getContext());
      Target.addLegalDialect<LLVM::LLVMDialect>();
      RewritePatternSet Patterns(&getContext());
      addPatterns(Types, Target, Patterns, Root);
      if (failed(applyPartialConversion(Markers, Target, std::move(Patterns))))
        return signalPassFailure();
    }
  }
};

} // namespace

void sqtt::populateToLLVMPatterns(const LLVMTypeConverter &Types,
                                  ConversionTarget &Target,
                                  RewritePatternSet &Patterns) {
  addPatterns(Types, Target, Patterns, /*Root=*/nullptr);
}

void sqtt::registerDialect(DialectRegistry &Registry) {
  Registry.insert<SQTTDialect>();
  Registry.addExtension(+[](MLIRContext *, SQTTDialect *Dialect) {
    Dialect->addInterfaces<ToLLVMInterface>();
  });
}

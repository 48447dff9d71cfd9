//===- Defer.cpp - A unit whose late passes wait for the link -------------===//
//
// Placeholders are comments, so a unit that is never lowered would link without
// a word and trace nothing. A reference to a symbol that nothing defines makes
// that link fail, with the symbol's name as the message.
//
//===----------------------------------------------------------------------===//

#include "Format/LinkGuard.h"
#include "Support/LLVMVersions.h"
#include "Transforms/Instrument/BeforeLowering.h"
#include "Transforms/PassContext.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral MissingSymbol =
    "__sqtt_late_passes_missing__link_with_load_pass_plugin";

void sqtt::defer(PassContext &Ctx) {
  Module &M = Ctx.M;
  if (M.getNamedGlobal(MissingSymbol))
    return;
  auto *Missing =
      new GlobalVariable(M, Type::getInt8Ty(M.getContext()),
                         /*isConstant=*/true, GlobalValue::ExternalLinkage,
                         nullptr, MissingSymbol);
  Missing->setVisibility(GlobalValue::HiddenVisibility);
  // Exported, so that --gc-sections keeps it.
  auto *Guard = new GlobalVariable(M, Missing->getType(), /*isConstant=*/true,
                                   GlobalValue::WeakAnyLinkage, Missing,
                                   "__sqtt_deferred");
  Guard->setVisibility(GlobalValue::ProtectedVisibility);
  appendToUsed(M, Guard);
}

static void removeGuardOfDialect(Module &M) {
  std::string Lines = std::string(UnloweredMarkersGuard) + '\n';
  editModuleAssembly(M, [&](std::string &Text) {
    for (size_t Position; (Position = Text.find(Lines)) != std::string::npos;)
      Text.erase(Position, Lines.size());
  });
  InlineAsm *Guard = InlineAsm::get(
      FunctionType::get(Type::getVoidTy(M.getContext()), /*isVarArg=*/false),
      UnloweredMarkersGuard, "", /*hasSideEffects=*/true);
  for (User *Call : make_early_inc_range(Guard->users()))
    if (cast<Instruction>(Call)->getModule() == &M)
      cast<Instruction>(Call)->eraseFromParent();
}

void sqtt::removeLinkGuard(Module &M) {
  removeGuardOfDialect(M);
  GlobalVariable *Missing = M.getNamedGlobal(MissingSymbol);
  if (!Missing)
    return;
  SmallSetVector<GlobalValue *, 4> Guards;
  for (User *U : Missing->users())
    if (auto *Guard = dyn_cast<GlobalVariable>(U))
      Guards.insert(Guard);
  Guards.insert(Missing);
  eraseGlobals(M, Guards.getArrayRef());
}

//===- Places.cpp - Names and source locations as text --------------------===//

#include "Analysis/Places.h"
#include "Format/RuntimeCode.h"
#include "sqtt/Format/StaticScope.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;
using namespace sqtt;

std::string sqtt::quoted(StringRef Text) {
  std::string Out = "\"";
  for (const char &C : Text) {
    if (C == '"' || C == '\\' || (isASCII(C) && !isPrint(C)))
      Out += '\\' + toHex(StringRef(&C, 1));
    else
      Out += C;
  }
  return Out + '"';
}

bool sqtt::isStaticLabel(StringRef Name) {
  return Name.starts_with(StaticScopePrefix) ||
         Name.starts_with(StaticFunctionPrefix);
}

static StringRef functionNameOf(const DILocation &Loc) {
  return Loc.getScope()->getSubprogram()->getName();
}

/// \p Loc, or the opening of the outermost static scope that holds it in its
/// own function.
static const DILocation *outsideScopes(const DILocation *Loc) {
  while (Loc->getInlinedAt() && isStaticLabel(functionNameOf(*Loc)))
    Loc = Loc->getInlinedAt();
  return Loc;
}

static const DILocation *callerOf(const DILocation &Loc) {
  return outsideScopes(&Loc)->getInlinedAt();
}

const DILocation *sqtt::userLocation(const Instruction &Inst) {
  const DILocation *Loc = Inst.getDebugLoc();
  while (Loc && callerOf(*Loc) &&
         isRuntimeCode(Loc->getFilename(), functionNameOf(*outsideScopes(Loc))))
    Loc = callerOf(*Loc);
  return Loc;
}

std::string sqtt::inlineChain(const Instruction &Inst) {
  std::string Chain;
  for (const DILocation *Loc = userLocation(Inst); Loc; Loc = callerOf(*Loc)) {
    if (!Chain.empty())
      Chain += " -> ";
    Chain += (Loc->getFilename() + ":" + Twine(Loc->getLine())).str();
  }
  return Chain;
}

std::string sqtt::definitionPlace(const Function &F) {
  const DISubprogram *Program = F.getSubprogram();
  if (!Program)
    return "";
  return (Program->getFilename() + ":" + Twine(Program->getLine())).str();
}

std::string sqtt::describeInstruction(const Instruction &Inst) {
  if (const auto *Call = dyn_cast<CallBase>(&Inst))
    if (const Function *Callee = Call->getCalledFunction())
      return Callee->getName().str();
  return Inst.getOpcodeName();
}

PlacePrinter::PlacePrinter(raw_ostream &OS, const Function &F)
    : OS(OS), Slots(F.getParent(), /*ShouldInitializeAllMetadata=*/false) {}

raw_ostream &PlacePrinter::at(const Instruction &Inst) {
  Slots.incorporateFunction(*Inst.getFunction());
  OS << "  ";
  Inst.getParent()->printAsOperand(OS, /*PrintType=*/false, Slots);
  if (const DILocation *Loc = userLocation(Inst))
    OS << ' ' << Loc->getFilename() << ':' << Loc->getLine() << ':'
       << Loc->getColumn();
  return OS << ": ";
}

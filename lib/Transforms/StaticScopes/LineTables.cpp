//===- LineTables.cpp - The debug information that scopes need ------------===//

#include "Transforms/StaticScopes/LineTables.h"
#include "Analysis/Places.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace sqtt;

DISubprogram *sqtt::createSubprogram(StringRef Name, DIFile *File,
                                     unsigned Line, DICompileUnit *Unit,
                                     DINode::DIFlags Flags) {
  LLVMContext &Context = Unit->getContext();
  auto *Type = DISubroutineType::get(Context, DINode::FlagZero, 0,
                                     MDTuple::get(Context, {}));
  return DISubprogram::getDistinct(
      Context, File, Name, StringRef(), File, Line, Type, Line,
      /*ContainingType=*/nullptr, /*VirtualIndex=*/0, /*ThisAdjustment=*/0,
      Flags, DISubprogram::SPFlagDefinition, Unit);
}

static DICompileUnit *createUnit(Module &M, DIFile *File) {
  constexpr StringLiteral VersionFlag = "Debug Info Version";
  if (!M.getModuleFlag(VersionFlag))
    M.addModuleFlag(Module::Warning, VersionFlag, DEBUG_METADATA_VERSION);
  DIBuilder Builder(M);
  DICompileUnit *Unit = Builder.createCompileUnit(
      dwarf::DW_LANG_C, File, "sqtt", /*isOptimized=*/true, /*Flags=*/"",
      /*RV=*/0, /*SplitName=*/"", DICompileUnit::LineTablesOnly);
  Builder.finalize();
  return Unit;
}

/// A unit may have locations only for the sake of remarks, as under `-Rpass`.
static bool writesFrames(const DICompileUnit *Unit) {
  return !Unit || Unit->getEmissionKind() == DICompileUnit::FullDebug ||
         Unit->getEmissionKind() == DICompileUnit::LineTablesOnly;
}

static void replaceSilentUnits(Module &M) {
  DebugInfoFinder Finder;
  Finder.processModule(M);
  DenseMap<DICompileUnit *, DICompileUnit *> Replacements;
  for (DISubprogram *Program : Finder.subprograms()) {
    if (writesFrames(Program->getUnit()))
      continue;
    DICompileUnit *&Unit = Replacements[Program->getUnit()];
    if (!Unit)
      Unit = createUnit(M, Program->getUnit()->getFile());
    Program->replaceUnit(Unit);
  }
}

static void describe(Function &F, DICompileUnit &Unit) {
  // Inlining may have left it locations that belong to other functions.
  stripDebugInfo(F);
  DISubprogram *Program =
      createSubprogram(F.getName(), Unit.getFile(), 0, &Unit, DINode::FlagZero);
  F.setSubprogram(Program);
  for (Instruction &Inst : instructions(F))
    if (!isa<AllocaInst>(Inst))
      Inst.setDebugLoc(DILocation::get(F.getContext(), 0, 0, Program));
}

static SetVector<Constant *> withCallers(ArrayRef<Function *> Functions) {
  SetVector<Constant *> Reached(Functions.begin(), Functions.end());
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (User *U : Reached[Next]->users()) {
      // A function that takes an address may come to call it directly.
      if (auto *Inst = dyn_cast<Instruction>(U))
        Reached.insert(Inst->getFunction());
      else if (!isa<Function>(U))
        Reached.insert(cast<Constant>(U));
    }
  return Reached;
}

void sqtt::ensureLineTables(PassContext &Ctx, ArrayRef<Function *> Scoped) {
  DICompileUnit *Unit = nullptr;
  for (Constant *Reached : withCallers(Scoped)) {
    auto *F = dyn_cast<Function>(Reached);
    if (!F)
      continue;
    if (DISubprogram *Program = F->getSubprogram()) {
      if (!writesFrames(Program->getUnit()))
        replaceSilentUnits(Ctx.M);
      continue;
    }
    Ctx.remark(*F, quoted(F->getName()) +
                       " has no debug information, so its static scopes get a "
                       "line table in which every line is 0");
    if (!Unit) {
      StringRef Source = Ctx.M.getSourceFileName();
      Unit = createUnit(Ctx.M,
                        DIFile::get(Ctx.M.getContext(),
                                    Source.empty() ? "<unknown>" : Source, ""));
    }
    describe(*F, *Unit);
  }
}

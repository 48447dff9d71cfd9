//===- ScopeFrames.cpp - Scopes in source locations -----------------------===//

#include "Transforms/StaticScopes/ScopeFrames.h"
#include "Analysis/Places.h"
#include "Transforms/StaticScopes/LineTables.h"
#include "sqtt/Format/StaticScope.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace sqtt;

/// A scope inside \p Parent for code of \p File.
static DILocalScope *inFile(DILocalScope *Parent, DIFile *File,
                            unsigned Discriminator = 0) {
  if (Parent->getFile() == File && !Discriminator)
    return Parent;
  return DILexicalBlockFile::get(Parent->getContext(), Parent, File,
                                 Discriminator);
}

/// \p Loc in another scope and caller. It stays distinct if it was.
static DILocation *moved(DILocation &Loc, DILocalScope *Scope,
                         DILocation *Caller) {
  if (Scope == Loc.getScope() && Caller == Loc.getInlinedAt())
    return &Loc;
  DILocation *Moved =
      DILocation::get(Loc.getContext(), Loc.getLine(), Loc.getColumn(), Scope,
                      Caller, Loc.isImplicitCode());
  return Loc.isDistinct() ? MDNode::replaceWithDistinct(Moved->clone()) : Moved;
}

/// Gives \p Inst the location that \p Rewrite makes of its own. A variable must
/// stay in the scope that declares it, so its records only get the caller that
/// \p CallerOf gives.
static void relocate(Instruction &Inst,
                     function_ref<DILocation *(DILocation &)> Rewrite,
                     function_ref<DILocation *(DILocation &)> CallerOf) {
  auto OfVariable = [&](DILocation &Loc) {
    return moved(Loc, Loc.getScope(), CallerOf(Loc));
  };
  for (DbgRecord &Record : Inst.getDbgRecordRange())
    if (DILocation *Loc = Record.getDebugLoc())
      Record.setDebugLoc(OfVariable(*Loc));
  if (DILocation *Loc = Inst.getDebugLoc())
    Inst.setDebugLoc(Inst.isDebugOrPseudoInst() ? OfVariable(*Loc)
                                                : Rewrite(*Loc));
}

//===----------------------------------------------------------------------===//
// Scopes as lexical blocks
//===----------------------------------------------------------------------===//

DILocation *ScopeBlockBuilder::enclose(DILocation &Loc,
                                       ScopesAtLevel ScopesAt) {
  LLVMContext &Context = Loc.getContext();
  DILocation *Caller =
      Loc.getInlinedAt() ? enclose(*Loc.getInlinedAt(), ScopesAt) : nullptr;
  DILocalScope *Block = nullptr;
  for (const auto &[Label, Opening] : ScopesAt(Loc))
    Block = DILexicalBlock::get(Context,
                                Block ? inFile(Block, Opening->getFile())
                                      : Opening->getScope(),
                                DIFile::get(Context, Label, ""),
                                Opening->getLine(), Opening->getColumn());
  DILocalScope *Scope =
      Block ? inFile(Block, Loc.getFile(), Loc.getDiscriminator())
            : Loc.getScope();
  DILocation *&Known = Calls[{&Loc, Scope, Caller}];
  if (!Known)
    Known = moved(Loc, Scope, Caller);
  return Known;
}

void ScopeBlockBuilder::enclose(Instruction &Inst, ScopesAtLevel ScopesAt) {
  relocate(
      Inst, [&](DILocation &Loc) { return enclose(Loc, ScopesAt); },
      [&](DILocation &Loc) { return enclose(Loc, ScopesAt)->getInlinedAt(); });
}

/// The location in the chain of \p Chain that is in the same call of the same
/// function as \p Loc, or null.
static DILocation *levelBeside(DILocation *Chain, const DILocation &Loc) {
  while (Chain && (Chain->getInlinedAt() != Loc.getInlinedAt() ||
                   Chain->getScope()->getSubprogram() !=
                       Loc.getScope()->getSubprogram()))
    Chain = Chain->getInlinedAt();
  return Chain;
}

void ScopeBlockBuilder::enclose(Instruction &Inst,
                                ArrayRef<StaticScope> Scopes) {
  if (Scopes.empty() || isa<AllocaInst>(Inst))
    return;
  if (!Inst.getDebugLoc()) {
    DILocation *Opening = Scopes.back().Opening;
    Inst.setDebugLoc(DILocation::get(
        Inst.getContext(), 0, 0, Opening->getScope(), Opening->getInlinedAt()));
  }
  // A scope is never put in a deeper call than a scope that it holds.
  SmallVector<StaticScope, 2> Placed(Scopes);
  DILocation *Level = Inst.getDebugLoc();
  for (StaticScope &Scope : reverse(Placed)) {
    while (Level->getInlinedAt() && !levelBeside(Scope.Opening, *Level))
      Level = Level->getInlinedAt();
    Scope.Opening = levelBeside(Scope.Opening, *Level);
  }
  enclose(Inst, [&](DILocation &Loc) {
    SmallVector<StaticScope, 2> Here;
    for (const StaticScope &Scope : Placed)
      if (Scope.Opening && levelBeside(Scope.Opening, Loc) == Scope.Opening)
        Here.push_back(Scope);
    return Here;
  });
}

//===----------------------------------------------------------------------===//
// Lexical blocks as inlined frames
//===----------------------------------------------------------------------===//

/// The innermost block of a static scope that holds \p Scope, or null.
static DILexicalBlock *enclosingScopeBlock(DILocalScope *Scope) {
  while (auto *Nested = dyn_cast<DILexicalBlockBase>(Scope)) {
    if (isa<DILexicalBlock>(Nested) && isStaticLabel(Nested->getFilename()))
      return cast<DILexicalBlock>(Nested);
    Scope = Nested->getScope();
  }
  return nullptr;
}

/// The file of the code in \p Scope. A location that LLVM has merged from two
/// may be directly in a scope's block.
static DIFile *sourceFileOf(DILocalScope *Scope) {
  while (isa<DILexicalBlockBase>(Scope) && isStaticLabel(Scope->getFilename()))
    Scope = cast<DILexicalBlockBase>(Scope)->getScope();
  return Scope->getFile();
}

namespace {
class FrameBuilder {
public:
  /// Returns whether \p F has a frame, new or old.
  bool run(Function &F) {
    for (Instruction &Inst : instructions(F))
      relocate(
          Inst, [&](DILocation &Loc) { return framed(&Loc); },
          [&](DILocation &Loc) { return framed(Loc.getInlinedAt()); });
    return HasFrame;
  }

private:
  /// A scope, and the call that it was inlined at.
  using Place = std::pair<DILocalScope *, DILocation *>;

  DILocation *framed(DILocation *Loc) {
    if (!Loc)
      return nullptr;
    if (DILocation *Known = Framed.lookup(Loc))
      return Known;
    auto [Scope, Caller] = framed(Loc->getScope(), framed(Loc->getInlinedAt()),
                                  Loc->getDiscriminator());
    HasFrame |= isStaticLabel(Scope->getSubprogram()->getName());
    return Framed[Loc] = moved(*Loc, Scope, Caller);
  }

  Place framed(DILocalScope *Scope, DILocation *Caller,
               unsigned Discriminator) {
    DILexicalBlock *Block = enclosingScopeBlock(Scope);
    if (!Block)
      return {Scope, Caller};
    DILocation *Opening = Openings.lookup({Block, Caller});
    if (!Opening) {
      auto [Outer, OuterCaller] = framed(Block->getScope(), Caller, 0);
      Opening = DILocation::getDistinct(Block->getContext(), Block->getLine(),
                                        Block->getColumn(), Outer, OuterCaller);
      Openings[{Block, Caller}] = Opening;
    }
    return {inFile(frameOf(*Block), sourceFileOf(Scope), Discriminator),
            Opening};
  }

  DISubprogram *frameOf(DILexicalBlock &Block) {
    DISubprogram *&Frame = Frames[&Block];
    if (!Frame)
      Frame = createSubprogram(
          Block.getFilename(), sourceFileOf(&Block), Block.getLine(),
          Block.getSubprogram()->getUnit(), DINode::FlagArtificial);
    return Frame;
  }

  DenseMap<DILocation *, DILocation *> Framed;
  DenseMap<Place, DILocation *> Openings;
  DenseMap<DILexicalBlock *, DISubprogram *> Frames;
  bool HasFrame = false;
};
} // namespace

void sqtt::frameFunction(Function &F) {
  // A new block takes the place of the blocks that a location is in.
  FrameBuilder().run(F);
  DISubprogram *Program = F.getSubprogram();
  StaticScope Scope{std::string(StaticFunctionPrefix) + F.getName().str(),
                    DILocation::get(F.getContext(),
                                    Program->getScopeLine()
                                        ? Program->getScopeLine()
                                        : Program->getLine(),
                                    0, Program)};
  ScopeBlockBuilder Blocks;
  for (Instruction &Inst : instructions(F))
    Blocks.enclose(Inst, Scope);
  FrameBuilder().run(F);
}

void sqtt::frameScopes(PassContext &Ctx) {
  if (*Ctx.Opts.Mode != MarkerMode::Static)
    return;
  SmallVector<Function *> Scoped;
  for (Function *F : Ctx.functions())
    if (FrameBuilder().run(*F))
      Scoped.push_back(F);
  // A link may have given them callers from a unit without line tables.
  ensureLineTables(Ctx, Scoped);
}

//===- ScopeRanges.cpp - Static scopes that are given as lines ------------===//

#include "Transforms/StaticScopes/ScopeRanges.h"
#include "Analysis/Places.h"
#include "Transforms/StaticScopes/ScopeFrames.h"
#include "sqtt/Format/StaticScope.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral RangesName = "sqtt.ranges";

namespace {
struct ScopeRange {
  StringRef Name, File;
  uint64_t FirstLine = 0, LastLine = 0;
  /// Of two ranges with the same lines, the first in the list is the outer.
  size_t Position = 0;
  bool HoldsCode = false;

  bool contains(const DILocation &Loc) const {
    if (Loc.getLine() < FirstLine || Loc.getLine() > LastLine)
      return false;
    SmallString<128> Path(Loc.getDirectory());
    sys::path::append(Path, Loc.getFilename());
    return File == Loc.getFilename() || File == Path;
  }
};
} // namespace

static std::optional<ScopeRange> readRange(const MDNode &Tuple) {
  if (Tuple.getNumOperands() != 4)
    return std::nullopt;
  auto *Name = dyn_cast_or_null<MDString>(Tuple.getOperand(0));
  auto *File = dyn_cast_or_null<MDString>(Tuple.getOperand(1));
  auto *First = mdconst::dyn_extract_or_null<ConstantInt>(Tuple.getOperand(2));
  auto *Last = mdconst::dyn_extract_or_null<ConstantInt>(Tuple.getOperand(3));
  if (!Name || !Name->getLength() || !File || !First || !Last)
    return std::nullopt;
  return ScopeRange{Name->getString(), File->getString(),
                    First->getLimitedValue(), Last->getLimitedValue()};
}

void sqtt::recordScopeRanges(PassContext &Ctx) {
  NamedMDNode *List = Ctx.M.getNamedMetadata(RangesName);
  if (!List)
    return;
  if (*Ctx.Opts.Mode != MarkerMode::Static)
    return Ctx.error({}, "the scopes in !" + RangesName +
                             " need mode=static (SQTT_MARKER_MODE)");
  std::vector<ScopeRange> Ranges;
  for (const MDNode *Tuple : List->operands()) {
    std::optional<ScopeRange> Range = readRange(*Tuple);
    if (!Range)
      return Ctx.error({}, "malformed tuple in !" + RangesName +
                               ": expected a name, a file and two lines");
    Range->Position = Ranges.size();
    Ranges.push_back(*Range);
  }
  List->eraseFromParent();
  sort(Ranges, [](const ScopeRange &A, const ScopeRange &B) {
    return std::tie(A.FirstLine, B.LastLine, A.Position) <
           std::tie(B.FirstLine, A.LastLine, B.Position);
  });

  auto ScopesAt = [&](DILocation &Loc) {
    SmallVector<StaticScope, 2> Scopes;
    for (ScopeRange &Range : Ranges) {
      if (!Range.contains(Loc))
        continue;
      Range.HoldsCode = true;
      Scopes.push_back({std::string(StaticScopePrefix) + Range.Name.str(),
                        DILocation::get(Loc.getContext(), Range.FirstLine, 0,
                                        Loc.getScope())});
    }
    return Scopes;
  };
  ScopeBlockBuilder Blocks;
  for (Function *F : Ctx.functions())
    for (Instruction &Inst : instructions(*F))
      Blocks.enclose(Inst, ScopesAt);

  for (const ScopeRange &Range : Ranges)
    if (!Range.HoldsCode)
      Ctx.warn({}, "the scope " + quoted(Range.Name) +
                       " is left out, because no instruction has a line from " +
                       Twine(Range.FirstLine) + " to " + Twine(Range.LastLine) +
                       " of " + quoted(Range.File) +
                       (Ctx.M.debug_compile_units().empty()
                            ? ": the module has no line tables"
                            : ""));
}

//===- FollowRegions.cpp - The same regions in another build --------------===//

#include "TraceAnalysis/Diff/FollowRegions.h"
#include "TraceAnalysis/Diff/Alignment.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace sqtt;

// A scheduler moves single instructions far, so an end does not follow its own
// instruction. It divides the code in two, and goes where the fewest cycles of
// the paired instructions would change sides. New instructions at that place
// join the region, unless another region begins right after it.
static CodePlace followPc(const ProfileSnapshot &Before,
                          const ProfileSnapshot &After,
                          const Alignment &Matches,
                          ArrayRef<CodeRegion> Regions, const CodePlace &End,
                          bool IsLast) {
  ArrayRef<ProfileSnapshot::Instruction> Old = Before.Instructions,
                                         New = After.Instructions;
  size_t Start =
      find_if(Old, [&](const auto &Inst) { return End.isAt(Inst.PC); }) -
      Old.begin();
  if (Start == Old.size())
    return End;
  size_t Cut = Start + IsLast;
  // Instructions that are alike may have been paired wrongly, so they share a
  // vote.
  StringMap<double> Alike;
  for (const ProfileSnapshot::Instruction &Inst : Old)
    ++Alike[Inst.Text];
  // What it costs more to cut after a new instruction than before it.
  std::vector<int64_t> Steps(New.size());
  for (auto [Index, Partner] : enumerate(Matches.Instructions))
    if (Partner)
      Steps[*Partner] =
          (Index < Cut ? -1 : 1) *
          (1 +
           std::llround((Old[Index].Cycles.Mean + New[*Partner].Cycles.Mean) /
                        Alike[Old[Index].Text]));
  std::optional<size_t> OldLoop = Old[Start].LoopIndex,
                        NewLoop =
                            OldLoop ? Matches.Loops[*OldLoop] : std::nullopt;
  bool TakesNew = IsLast && (Cut == Old.size() ||
                             none_of(Regions, [&](const CodeRegion &Next) {
                               return Next.From.isAt(Old[Cut].PC);
                             }));
  // An end stays in its loop, if that is still there.
  std::pair<bool, int64_t> Best = {true, INT64_MAX};
  size_t Chosen = 0;
  int64_t Misplaced = 0;
  for (auto [Index, Inst] : enumerate(New)) {
    std::pair Cost(Inst.LoopIndex != NewLoop && (NewLoop || !OldLoop),
                   Misplaced + (IsLast ? Steps[Index] : 0));
    if (Cost < Best || (TakesNew && Cost == Best))
      std::tie(Best, Chosen) = std::pair(Cost, Index);
    Misplaced += Steps[Index];
  }
  return CodePlace::of(New[Chosen].PC);
}

/// A line moves as far as the nearest line of its file that has a partner. Of
/// two that are as near, that within the region counts.
static CodePlace followLine(const ProfileSnapshot &Before,
                            const ProfileSnapshot &After,
                            const MatchIndices &Matches, const CodePlace &End,
                            bool IsLast) {
  CodePlace Moved = End;
  std::pair<int64_t, bool> Nearest = {INT64_MAX, true};
  for (auto [Old, Partner] : zip(Before.Lines, Matches)) {
    int64_t Offset = int64_t(End.Line) - Old.Line.Line;
    std::pair Distance(std::abs(Offset), IsLast == (Offset < 0));
    if (!Partner || !Old.Line.Line || !End.isInFileOf(Old.Line) ||
        Distance >= Nearest)
      continue;
    Nearest = Distance;
    const SourceFrame &New = After.Lines[*Partner].Line;
    Moved.File = End.isInFileOf(New) ? End.File : New.File;
    Moved.Line = std::max<int64_t>(New.Line + Offset, 1);
  }
  return Moved;
}

std::vector<CodeRegion> sqtt::followRegions(const ProfileSnapshot &Before,
                                            const ProfileSnapshot &After,
                                            std::vector<CodeRegion> Regions) {
  if (Before.Instructions.empty() || After.Instructions.empty())
    return Regions;
  Alignment Matches = align(Before, After);
  const std::vector<CodeRegion> Given = Regions;
  for (CodeRegion &Region : Regions)
    for (CodePlace *End : {&Region.From, &Region.To})
      *End = End->Address ? followPc(Before, After, Matches, Given, *End,
                                     End == &Region.To)
                          : followLine(Before, After, Matches.Lines, *End,
                                       End == &Region.To);
  return Regions;
}

//===- FollowRegions.cpp - The same regions in another build --------------===//

#include "TraceAnalysis/Diff/FollowRegions.h"
#include "TraceAnalysis/Diff/Alignment.h"

using namespace llvm;
using namespace sqtt;

/// An instruction that is gone gives way to the first after the nearest earlier
/// one that is still there. \p IsLast turns that round.
static CodePlace followPc(const ProfileSnapshot &Before,
                          const ProfileSnapshot &After,
                          const MatchIndices &Matches, const CodePlace &End,
                          bool IsLast) {
  ArrayRef<ProfileSnapshot::Instruction> Old = Before.Instructions,
                                         New = After.Instructions;
  size_t Start =
      find_if(Old, [&](const auto &Inst) { return End.isAt(Inst.PC); }) -
      Old.begin();
  size_t Outward = IsLast ? 1 : -1;
  for (size_t Index = Start; Start < Old.size() && Index < Old.size();
       Index += Outward)
    if (std::optional<size_t> Partner = Matches[Index]) {
      size_t Inward = *Partner - Outward;
      return CodePlace::of(
          New[Index != Start && Inward < New.size() ? Inward : *Partner].PC);
    }
  return Start < Old.size() && !New.empty()
             ? CodePlace::of((IsLast ? New.back() : New.front()).PC)
             : End;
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
  for (CodeRegion &Region : Regions)
    for (CodePlace *End : {&Region.From, &Region.To})
      *End = End->Address ? followPc(Before, After, Matches.Instructions, *End,
                                     End == &Region.To)
                          : followLine(Before, After, Matches.Lines, *End,
                                       End == &Region.To);
  return Regions;
}

//===- Alignment.cpp - Which code is the same in two builds ---------------===//

#include "TraceAnalysis/Diff/Alignment.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

std::string sqtt::briefLocation(const SourceFrame &Line) {
  return sys::path::filename(Line.location()).str();
}

/// Returns a score from 0 to 1 for how alike the mixes of instructions are,
/// which unrolling does not change. The same line and the same depth add a
/// little.
static double loopSimilarity(const ProfileSnapshot::Loop &A,
                             const ProfileSnapshot::Loop &B) {
  auto Size = [](const ProfileSnapshot::Loop &Snapshot) {
    double Sum = 0;
    for (unsigned Count : make_second_range(Snapshot.Mnemonics))
      Sum += Count;
    return Sum;
  };
  double Common = 0, SizeA = Size(A), SizeB = Size(B);
  for (const auto &[Name, Count] : A.Mnemonics)
    if (auto It = B.Mnemonics.find(Name); It != B.Mnemonics.end())
      Common += std::min(Count / SizeA, It->second / SizeB);
  return Common +
         0.3 * (A.Line.Line && briefLocation(A.Line) == briefLocation(B.Line)) +
         0.1 * (A.Depth == B.Depth);
}

static MatchIndices alignLoops(const ProfileSnapshot &Before,
                               const ProfileSnapshot &After) {
  constexpr double MinSimilarity = 0.55;
  // Among loops that are alike, the n-th in the code goes with the n-th.
  std::vector<std::tuple<double, Pc, Pc, size_t, size_t>> Pairs;
  for (auto [A, Old] : enumerate(Before.Loops))
    for (auto [B, New] : enumerate(After.Loops))
      if (double Score = loopSimilarity(Old, New); Score >= MinSimilarity)
        Pairs.emplace_back(-std::round(Score * 1000), Old.HeaderPC,
                           New.HeaderPC, A, B);
  sort(Pairs);
  MatchIndices Result(Before.Loops.size());
  std::vector<bool> IsTaken(After.Loops.size());
  for (auto [Score, HeaderA, HeaderB, A, B] : Pairs)
    if (!Result[A] && !IsTaken[B]) {
      Result[A] = B;
      IsTaken[B] = true;
    }
  return Result;
}

namespace {
/// What two instructions must share, besides their loop and their mnemonic.
struct MatchRule {
  bool SameNeighbours, SameLine;
  /// Whether they pair in order even if one side has more.
  bool AllowsUnevenCounts;
  bool SameOperands = false;
  /// Whether the nearest paired instructions before them are partners.
  bool SameAnchor = false;
};
} // namespace

/// An edit moves lines, so two lines match if they have most of the
/// instructions of one of them in common. The compiler also moves instructions
/// among lines, so a line that keeps its number is preferred.
static MatchIndices alignLines(const ProfileSnapshot &Before,
                               const ProfileSnapshot &After,
                               const MatchIndices &Instructions) {
  constexpr int64_t WeightOfSameNumber = 3;
  std::map<std::pair<size_t, size_t>, int64_t> Shared;
  std::vector<int64_t> SizesBefore(Before.Lines.size()),
      SizesAfter(After.Lines.size());
  for (auto [Inst, Partner] : zip(Before.Instructions, Instructions)) {
    std::optional<size_t> Old = Inst.LineIndex,
                          New = Partner ? After.Instructions[*Partner].LineIndex
                                        : std::nullopt;
    if (Old)
      ++SizesBefore[*Old];
    if (Old && New)
      ++Shared[{*Old, *New}];
  }
  std::multimap<std::string, size_t> ByLocation;
  for (const ProfileSnapshot::Instruction &Inst : After.Instructions)
    if (Inst.LineIndex && !SizesAfter[*Inst.LineIndex]++)
      ByLocation.emplace(briefLocation(After.Lines[*Inst.LineIndex].Line),
                         *Inst.LineIndex);
  for (auto [Index, Old] : enumerate(Before.Lines))
    for (const auto &New :
         make_range(ByLocation.equal_range(briefLocation(Old.Line))))
      Shared.try_emplace({Index, New.second});

  std::vector<std::tuple<int64_t, size_t, size_t>> Pairs;
  for (auto [Indices, Count] : Shared) {
    auto [A, B] = Indices;
    const SourceFrame &Old = Before.Lines[A].Line, &New = After.Lines[B].Line;
    if (briefLocation(Old) == briefLocation(New))
      Pairs.emplace_back(-WeightOfSameNumber * Count - (Old.File == New.File),
                         A, B);
    else if (Old.Line && New.Line &&
             2 * Count > std::min(SizesBefore[A], SizesAfter[B]))
      Pairs.emplace_back(-Count, A, B);
  }
  sort(Pairs);
  MatchIndices Result(Before.Lines.size());
  std::vector<bool> IsTaken(After.Lines.size());
  for (auto [Score, A, B] : Pairs)
    if (!Result[A] && !IsTaken[B]) {
      Result[A] = B;
      IsTaken[B] = true;
    }
  return Result;
}

Alignment sqtt::align(const ProfileSnapshot &Before,
                      const ProfileSnapshot &After) {
  Alignment Result{
      alignLoops(Before, After), MatchIndices(Before.Instructions.size()), {}};
  std::vector<bool> IsTaken(After.Instructions.size());
  constexpr MatchRule Rules[] = {
      {true, true, false},
      {true, false, false},
      {false, true, false},
      {false, false, false},
      {false, false, false, /*SameOperands=*/true},
      {true, false, true, false, /*SameAnchor=*/true},
      {true, false, true},
      {false, true, true}};
  for (MatchRule Rule : Rules) {
    using Key = std::tuple<size_t, size_t, StringRef, StringRef, StringRef,
                           std::string>;
    std::map<Key, std::array<std::vector<size_t>, 2>> Groups;
    for (const ProfileSnapshot *Side : {&Before, &After}) {
      size_t Anchor = SIZE_MAX;
      for (auto [Index, Inst] : enumerate(Side->Instructions)) {
        bool IsAfter = Side == &After;
        if (IsAfter ? bool(IsTaken[Index])
                    : Result.Instructions[Index].has_value()) {
          Anchor = IsAfter ? Index : Result.Instructions[Index].value_or(0);
          continue;
        }
        auto MnemonicAt = [&](size_t Neighbour) {
          return Rule.SameNeighbours && Neighbour < Side->Instructions.size()
                     ? Side->Instructions[Neighbour].mnemonic()
                     : "";
        };
        size_t Loop =
            !Inst.LoopIndex ? SIZE_MAX
            : IsAfter       ? *Inst.LoopIndex
                      : Result.Loops[*Inst.LoopIndex].value_or(SIZE_MAX - 1);
        Groups[{Loop, Rule.SameAnchor ? Anchor : 0,
                Rule.SameOperands ? StringRef(Inst.Text) : Inst.mnemonic(),
                MnemonicAt(Index - 1), MnemonicAt(Index + 1),
                Rule.SameLine ? briefLocation(Inst.Line) : ""}][IsAfter]
            .push_back(Index);
      }
    }
    for (const auto &[OldIndices, NewIndices] : make_second_range(Groups))
      if (Rule.AllowsUnevenCounts || OldIndices.size() == NewIndices.size())
        for (auto [A, B] : zip(OldIndices, NewIndices)) {
          Result.Instructions[A] = B;
          IsTaken[B] = true;
        }
  }
  Result.Lines = alignLines(Before, After, Result.Instructions);
  return Result;
}

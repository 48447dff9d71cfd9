//===- Alignment.cpp - Which code is the same in two builds ---------------===//

#include "TraceAnalysis/Diff/Alignment.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

static std::string lineKey(const SourceFrame &Line) {
  return sys::path::filename(Line.location()).str();
}

/// From 0 to 1 for the mix of instructions, which unrolling keeps, and a little
/// for other signs.
static double likeness(const ProfileSnapshot::Loop &A,
                       const ProfileSnapshot::Loop &B) {
  auto Size = [](const ProfileSnapshot::Loop &Own) {
    double Sum = 0;
    for (unsigned Count : make_second_range(Own.Mnemonics))
      Sum += Count;
    return Sum;
  };
  double Common = 0, InA = Size(A), InB = Size(B);
  for (const auto &[Name, Count] : A.Mnemonics)
    if (auto Found = B.Mnemonics.find(Name); Found != B.Mnemonics.end())
      Common += std::min(Count / InA, Found->second / InB);
  return Common + 0.3 * (A.Line.Line && lineKey(A.Line) == lineKey(B.Line)) +
         0.1 * (A.Depth == B.Depth);
}

static Partners alignLoops(const ProfileSnapshot &Before,
                           const ProfileSnapshot &After) {
  constexpr double Enough = 0.55;
  // Among loops that are alike, the n-th in the code goes with the n-th.
  std::vector<std::tuple<double, Pc, Pc, size_t, size_t>> Pairs;
  for (auto [A, One] : enumerate(Before.Loops))
    for (auto [B, Other] : enumerate(After.Loops))
      if (double Score = likeness(One, Other); Score >= Enough)
        Pairs.emplace_back(-std::round(Score * 1000), One.Where, Other.Where, A,
                           B);
  sort(Pairs);
  Partners Result(Before.Loops.size());
  std::vector<bool> IsTaken(After.Loops.size());
  for (auto [Score, WhereA, WhereB, A, B] : Pairs)
    if (!Result[A] && !IsTaken[B]) {
      Result[A] = B;
      IsTaken[B] = true;
    }
  return Result;
}

namespace {
/// What two instructions must share, besides their loop and their mnemonic.
struct Rule {
  bool Neighbours, Line;
  /// Whether they pair in order even if one side has more.
  bool Uneven;
};
} // namespace

Alignment sqtt::align(const ProfileSnapshot &Before,
                      const ProfileSnapshot &After) {
  Alignment Result{alignLoops(Before, After),
                   Partners(Before.Instructions.size())};
  std::vector<bool> IsTaken(After.Instructions.size());
  constexpr Rule Rules[] = {{true, true, false},  {true, false, false},
                            {false, true, false}, {false, false, false},
                            {true, false, true},  {false, true, true}};
  for (Rule By : Rules) {
    using Key =
        std::tuple<size_t, StringRef, StringRef, StringRef, std::string>;
    std::map<Key, std::array<std::vector<size_t>, 2>> Groups;
    for (const ProfileSnapshot *Side : {&Before, &After})
      for (auto [Index, Own] : enumerate(Side->Instructions)) {
        bool IsAfter = Side == &After;
        if (IsAfter ? bool(IsTaken[Index])
                    : Result.Instructions[Index].has_value())
          continue;
        auto At = [&](size_t Near) {
          return By.Neighbours && Near < Side->Instructions.size()
                     ? Side->Instructions[Near].mnemonic()
                     : "";
        };
        size_t Loop = !Own.Loop ? SIZE_MAX
                      : IsAfter
                          ? *Own.Loop
                          : Result.Loops[*Own.Loop].value_or(SIZE_MAX - 1);
        Groups[{Loop, Own.mnemonic(), At(Index - 1), At(Index + 1),
                By.Line ? lineKey(Own.Line) : ""}][IsAfter]
            .push_back(Index);
      }
    for (const auto &[Ones, Others] : make_second_range(Groups))
      if (By.Uneven || Ones.size() == Others.size())
        for (auto [A, B] : zip(Ones, Others)) {
          Result.Instructions[A] = B;
          IsTaken[B] = true;
        }
  }
  return Result;
}

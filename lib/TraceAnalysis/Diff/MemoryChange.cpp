//===- MemoryChange.cpp - What changed in address records -----------------===//

#include "TraceAnalysis/Diff/MemoryChange.h"
#include "TraceAnalysis/Memory/AddressSites.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

std::optional<double> DemandChange::timesIdeal(const AccessDemand &Demand) {
  if (!Demand.Ideal)
    return std::nullopt;
  return double(Demand.Actual) / double(Demand.Ideal);
}

// Addresses do not depend on timing, but another run may trace other waves.
// Accesses that come or go are a change only if they waste something.
bool DemandChange::isSignificant() const {
  constexpr double Tolerance = 0.02;
  double Old = timesIdeal(Before).value_or(1),
         New = timesIdeal(After).value_or(1);
  return std::abs(New - Old) > Tolerance * Old;
}

DemandChange AccessChange::demand() const {
  return {Before ? Before->Tally.Demand : AccessDemand(),
          After ? After->Tally.Demand : AccessDemand()};
}

namespace {
/// What two rows of accesses must share, besides their space and their kind.
enum class MatchRule : uint8_t { MatchedLine, SameLine, OnlyOrder };
} // namespace

static std::vector<AccessChange> pairAccesses(const ProfileSnapshot &Before,
                                              const ProfileSnapshot &After,
                                              const MatchIndices &LineMatches) {
  std::map<std::string, std::string> MovedTo;
  for (auto [Old, Partner] : zip(Before.Lines, LineMatches))
    if (Partner)
      MovedTo[briefLocation(Old.Line)] =
          briefLocation(After.Lines[*Partner].Line);
  std::vector<AccessChange> Pairs;
  SmallPtrSet<const AccessRow *, 16> Paired;
  for (MatchRule Rule :
       {MatchRule::MatchedLine, MatchRule::SameLine, MatchRule::OnlyOrder}) {
    std::map<std::tuple<std::string_view, AccessKind, std::string>,
             std::array<std::vector<const AccessRow *>, 2>>
        Groups;
    for (const ProfileSnapshot *Side : {&Before, &After})
      for (const AccessRow &Row : Side->Accesses) {
        std::string Line = Rule == MatchRule::OnlyOrder
                               ? ""
                               : sys::path::filename(Row.Location).str();
        if (Rule == MatchRule::MatchedLine && Side == &Before)
          Line = MovedTo[Line];
        if (!Paired.contains(&Row) &&
            (Rule != MatchRule::MatchedLine || !Line.empty()))
          Groups[{spaceName(Row.Record.Layout), Row.Record.Kind, Line}]
                [Side == &After]
                    .push_back(&Row);
      }
    for (auto &[Old, New] : make_second_range(Groups)) {
      if (Old.size() != New.size())
        continue;
      for (std::vector<const AccessRow *> *Rows : {&Old, &New})
        sort(*Rows, [](const AccessRow *A, const AccessRow *B) {
          return StringRef(A->Location).compare_numeric(B->Location) < 0;
        });
      for (auto [A, B] : zip(Old, New)) {
        Pairs.push_back({A, B});
        Paired.insert({A, B});
      }
    }
  }
  for (const AccessRow &Row : Before.Accesses)
    if (!Paired.contains(&Row))
      Pairs.push_back({&Row, nullptr});
  for (const AccessRow &Row : After.Accesses)
    if (!Paired.contains(&Row))
      Pairs.push_back({nullptr, &Row});
  return Pairs;
}

MemoryChange sqtt::compareMemory(const ProfileSnapshot &Before,
                                 const ProfileSnapshot &After,
                                 const MatchIndices &LineMatches) {
  MemoryChange Result;
  if (Before.CacheLines.Ideal || After.CacheLines.Ideal)
    Result.CacheLines = {Before.CacheLines, After.CacheLines};
  if (Before.BankTurns.Ideal || After.BankTurns.Ideal)
    Result.BankTurns = {Before.BankTurns, After.BankTurns};
  Result.Lines = pairAccesses(Before, After, LineMatches);
  erase_if(Result.Lines, [](const AccessChange &Pair) {
    auto IsUnjudged = [](const AccessRow *Row) {
      return Row && !Row->Tally.Demand.Ideal;
    };
    return IsUnjudged(Pair.Before) || IsUnjudged(Pair.After);
  });
  rankBy(Result.Lines, [](const AccessChange &Pair) {
    DemandChange Change = Pair.demand();
    auto Waste = [](const AccessDemand &Demand) {
      return int64_t(Demand.Actual - Demand.Ideal);
    };
    return std::pair(Change.isSignificant(),
                     std::abs(Waste(Change.After) - Waste(Change.Before)));
  });
  return Result;
}

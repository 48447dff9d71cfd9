//===- Comparison.cpp - What changed between two captures -----------------===//
//
// A difference counts if it is above three standard errors of the waves' mean.
// Waves of one run share its luck, so it must also be above a share of the
// whole.
//
//===----------------------------------------------------------------------===//

#include "TraceAnalysis/Diff/Comparison.h"
#include "TraceAnalysis/Diff/Alignment.h"

using namespace llvm;
using namespace sqtt;

constexpr double Errors = 3, LeastOfWhole = 0.02, LeastOfPart = 0.005;

static Change changeOf(Estimate Before, Estimate After, double Least) {
  return {Before.Mean, After.Mean,
          std::max(Errors * std::hypot(Before.Error, After.Error), Least)};
}

template <typename Row, typename Getter>
static void putLargestFirst(std::vector<Row> &Rows, Getter Weight) {
  std::map<size_t, Row> ByPlace;
  for (Row &Own : Rows)
    ByPlace.emplace(ByPlace.size(), std::move(Own));
  Rows.clear();
  for (const Row *Own : ranked(ByPlace, [&](const Row &Each) {
         return 1024 * std::abs(Weight(Each));
       }))
    Rows.push_back(*Own);
}

/// Calls \p Visit for each pair, and for each that has no partner.
template <typename T, typename Visitor>
static void forPairs(const std::vector<T> &Before, const std::vector<T> &After,
                     const Partners &Of, Visitor Visit) {
  std::vector<bool> IsTaken(After.size());
  for (auto [Own, Partner] : zip(Before, Of)) {
    const T *Other = Partner ? &After[*Partner] : nullptr;
    if (Other)
      IsTaken[Other - After.data()] = true;
    Visit(&Own, Other);
  }
  for (auto [Index, Own] : enumerate(After))
    if (!IsTaken[Index])
      Visit(static_cast<const T *>(nullptr), &Own);
}

// An edit moves lines, so a line's partner is where most of its instructions
// went.
static void compareLines(Comparison &Result, double Least) {
  std::map<std::string, std::map<std::string, unsigned>> Votes;
  for (const auto &Own : Result.Instructions)
    if (Own.Before && Own.After)
      ++Votes[Own.Before->Line.location()][Own.After->Line.location()];
  struct Sides {
    const SourceFrame *Line[2] = {};
    Estimate Cycles[2];
  };
  std::map<std::string, Sides> Lines;
  for (unsigned Side : {0, 1})
    for (const ProfileSnapshot::Instruction &Own :
         (Side ? Result.After : Result.Before)->Instructions) {
      if (Own.Line.File.empty())
        continue;
      std::string Key = Own.Line.location();
      if (const auto &Went = Votes[Key]; !Side && Went.empty())
        Key.insert(0, "\n");
      else if (!Side)
        Key = max_element(Went, less_second())->first;
      Sides &Sum = Lines[Key];
      Sum.Line[Side] = Sum.Line[Side] ? Sum.Line[Side] : &Own.Line;
      Sum.Cycles[Side] = {Sum.Cycles[Side].Mean + Own.Cycles.Mean,
                          std::hypot(Sum.Cycles[Side].Error, Own.Cycles.Error)};
    }
  for (const Sides &Own : make_second_range(Lines))
    Result.Lines.push_back({Own.Line[0], Own.Line[1],
                            changeOf(Own.Cycles[0], Own.Cycles[1], Least)});
}

static void compareCauses(Comparison &Result) {
  std::map<std::string, Change> Causes;
  double Whole = 0;
  for (const auto &[Name, Cycles] : Result.Before->Causes)
    Whole += Causes[Name].Before = Cycles;
  for (const auto &[Name, Cycles] : Result.After->Causes)
    Causes[Name].After = Cycles;
  for (auto &[Name, Own] : Causes) {
    Own.Noise = Whole * Result.WaveCycles.Noise / Result.WaveCycles.Before;
    Result.Causes.emplace_back(Name, Own);
  }
}

constexpr double Scale = 1e6;

static double noiseOf(const Moments &Ratios) {
  return Ratios.Count < 3 ? INFINITY
                          : Errors * Ratios.deviation() / Scale /
                                std::sqrt(double(Ratios.Count));
}

/// Waves may differ for good reasons, such as cold caches or uneven work. If
/// both runs have the same waves, only the spread of their changes is noise.
static double noiseOfPairs(const ProfileSnapshot &Before,
                           const ProfileSnapshot &After) {
  if (Before.Waves != After.Waves)
    return INFINITY;
  Moments Ratios;
  for (auto [One, Other] : zip(Before.FirstWaves, After.FirstWaves)) {
    if (One.first != Other.first || One.second.size() != Other.second.size())
      return INFINITY;
    for (auto [A, B] : zip(One.second, Other.second))
      Ratios.add(std::llround(Scale * double(B.second) / double(A.second)));
  }
  return noiseOf(Ratios);
}

/// Likewise an engine does the same work in both runs.
static double noiseOfEngines(const DispatchInfo &Before,
                             const DispatchInfo &After) {
  Moments Ratios;
  for (auto [One, Other] : zip(Before.Engines, After.Engines))
    if (One.Number == Other.Number && One.Waves.Seen && Other.Waves.Seen &&
        One.Occupancy.Span)
      Ratios.add(std::llround(Scale * double(Other.Occupancy.Span) /
                              double(One.Occupancy.Span)));
  return noiseOf(Ratios);
}

static std::vector<std::string> findDifferences(const DispatchInfo &Before,
                                                const DispatchInfo &After) {
  auto Kernel = [](const DispatchInfo &Own) {
    return Own.Kernels.empty() ? "" : Own.Kernels.front().Symbol;
  };
  std::vector<std::string> Found;
  if (Before.Target != After.Target)
    Found.emplace_back("target");
  if (Kernel(Before) != Kernel(After))
    Found.emplace_back("kernel");
  // A part of the GPU gets a slightly different share each time.
  if (auto [Fewer, More] = std::minmax(Before.Waves.Seen, After.Waves.Seen);
      4 * More > 5 * Fewer)
    Found.emplace_back("number of waves");
  return Found;
}

Comparison sqtt::compare(const ProfileSnapshot &Before,
                         const ProfileSnapshot &After) {
  Comparison Result;
  Result.Before = &Before;
  Result.After = &After;
  double Whole = Before.WaveCycles.Mean, Least = LeastOfPart * Whole;
  Result.WaveCycles =
      changeOf(Before.WaveCycles, After.WaveCycles, LeastOfWhole * Whole);
  Result.WaveCycles.Noise =
      std::min(Result.WaveCycles.Noise,
               Whole * std::max(LeastOfWhole, noiseOfPairs(Before, After)));
  Result.Differences = findDifferences(Before.Info, After.Info);
  if (Before.Elapsed && After.Elapsed && *Before.Elapsed > 0) {
    double Noise = std::max(LeastOfWhole,
                            std::min(Result.WaveCycles.Noise / Whole,
                                     noiseOfEngines(Before.Info, After.Info)));
    Result.Elapsed = {*Before.Elapsed, *After.Elapsed, *Before.Elapsed * Noise};
    if (Before.ClockHz && After.ClockHz)
      Result.Seconds = {*Before.Elapsed / *Before.ClockHz,
                        *After.Elapsed / *After.ClockHz,
                        *Before.Elapsed / *Before.ClockHz * Noise};
  }
  // Categories, which stand in where there is no code, are not causes.
  if (Before.Instructions.empty() == After.Instructions.empty())
    compareCauses(Result);
  if (Before.Instructions.empty() || After.Instructions.empty())
    return Result;

  Alignment Same = align(Before, After);
  forPairs(Before.Loops, After.Loops, Same.Loops,
           [&](const ProfileSnapshot::Loop *A, const ProfileSnapshot::Loop *B) {
             Result.Loops.push_back(
                 {A, B,
                  changeOf(A ? A->Iteration : Estimate(),
                           B ? B->Iteration : Estimate(),
                           A ? LeastOfWhole * A->Iteration.Mean : 0)});
           });
  forPairs(Before.Instructions, After.Instructions, Same.Instructions,
           [&](const ProfileSnapshot::Instruction *A,
               const ProfileSnapshot::Instruction *B) {
             Change Own = changeOf(A ? A->Cycles : Estimate(),
                                   B ? B->Cycles : Estimate(), Least);
             Result.Instructions.push_back({A, B, Own});
             if (Own.isReal())
               (Own.difference() < 0 ? Result.Saved : Result.Added) +=
                   std::abs(Own.difference());
           });
  // What is too small to tell apart is netted, so that the two explain the
  // whole change.
  if (double Rest =
          Result.WaveCycles.difference() - Result.Added + Result.Saved;
      Result.Saved || Result.Added)
    (Rest < 0 ? Result.Saved : Result.Added) += std::abs(Rest);
  compareLines(Result, Least);

  auto ByCycles = [](const auto &Own) { return Own.Cycles.difference(); };
  putLargestFirst(Result.Causes,
                  [](const auto &Own) { return Own.second.difference(); });
  putLargestFirst(Result.Loops, [](const auto &Own) {
    return std::max(Own.Before ? Own.Before->Cycles : 0,
                    Own.After ? Own.After->Cycles : 0);
  });
  putLargestFirst(Result.Lines, ByCycles);
  putLargestFirst(Result.Instructions, ByCycles);
  return Result;
}

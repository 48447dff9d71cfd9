//===- Comparison.cpp - What changed between two captures -----------------===//
//
// A difference is significant if it exceeds three standard errors of the mean
// over the waves. The waves of one run share conditions such as the state of
// the caches, so they are not independent. A difference must therefore also
// exceed 2% of a total, or for a line or an instruction, 0.5% of a wave's
// cycles.
//
//===----------------------------------------------------------------------===//

#include "TraceAnalysis/Diff/Comparison.h"
#include "TraceAnalysis/Diff/Alignment.h"

using namespace llvm;
using namespace sqtt;

constexpr double NoiseStandardErrors = 3, MinShareOfTotal = 0.02,
                 MinShareOfWave = 0.005;

static CycleChange changeOf(Estimate Before, Estimate After, double MinNoise) {
  return {Before.Mean, After.Mean,
          std::max(NoiseStandardErrors *
                       std::hypot(Before.StandardError, After.StandardError),
                   MinNoise)};
}

/// Rounds cycles for ranking, so that rounding errors do not reorder ties.
static int64_t rankOf(double Cycles) {
  return int64_t(1024 * std::abs(Cycles));
}

/// Calls \p Visit for each matched pair. An element without a match is paired
/// with null.
template <typename T, typename Visitor>
static void forEachPair(const std::vector<T> &Before,
                        const std::vector<T> &After,
                        const MatchIndices &Matches, Visitor Visit) {
  std::vector<bool> IsTaken(After.size());
  for (auto [Old, Partner] : zip(Before, Matches)) {
    const T *Match = Partner ? &After[*Partner] : nullptr;
    if (Match)
      IsTaken[Match - After.data()] = true;
    Visit(&Old, Match);
  }
  for (auto [Index, New] : enumerate(After))
    if (!IsTaken[Index])
      Visit(static_cast<const T *>(nullptr), &New);
}

// An edit moves lines, so an old line is matched with the new line that has
// most of its instructions.
static void compareLines(Comparison &Result, double MinNoise) {
  std::map<std::string, std::map<std::string, unsigned>> Votes;
  for (const auto &Pair : Result.Instructions)
    if (Pair.Before && Pair.After)
      ++Votes[Pair.Before->Line.location()][Pair.After->Line.location()];
  struct Sides {
    const SourceFrame *Line[2] = {};
    Estimate Cycles[2];
  };
  std::map<std::string, Sides> Lines;
  for (unsigned Side : {0, 1})
    for (const ProfileSnapshot::Instruction &Inst :
         (Side ? Result.After : Result.Before)->Instructions) {
      if (Inst.Line.File.empty())
        continue;
      std::string Key = Inst.Line.location();
      if (const auto &Destinations = Votes[Key]; !Side && Destinations.empty())
        Key.insert(0, "\n");
      else if (!Side)
        Key = max_element(Destinations, less_second())->first;
      Sides &Sum = Lines[Key];
      Sum.Line[Side] = Sum.Line[Side] ? Sum.Line[Side] : &Inst.Line;
      Sum.Cycles[Side] = {Sum.Cycles[Side].Mean + Inst.Cycles.Mean,
                          std::hypot(Sum.Cycles[Side].StandardError,
                                     Inst.Cycles.StandardError)};
    }
  for (const Sides &Sum : make_second_range(Lines))
    Result.Lines.push_back({Sum.Line[0], Sum.Line[1],
                            changeOf(Sum.Cycles[0], Sum.Cycles[1], MinNoise)});
}

static void compareCauses(Comparison &Result) {
  std::map<std::string, CycleChange> Causes;
  double Total = 0;
  for (const auto &[Name, Cycles] : Result.Before->Causes)
    Total += Causes[Name].Before = Cycles;
  for (const auto &[Name, Cycles] : Result.After->Causes)
    Causes[Name].After = Cycles;
  for (auto &[Name, Change] : Causes) {
    Change.Noise = Total * Result.WaveCycles.Noise / Result.WaveCycles.Before;
    Result.Causes.emplace_back(Name, Change);
  }
}

constexpr double RatioScale = 1e6;

static double noiseOf(const Moments &Ratios) {
  return Ratios.Count < 3 ? INFINITY
                          : NoiseStandardErrors * Ratios.deviation() /
                                RatioScale / std::sqrt(double(Ratios.Count));
}

/// Waves may differ for good reasons, such as cold caches or uneven work. If
/// both runs have the same waves, only the spread of their changes is noise.
static double noiseOfPairs(const ProfileSnapshot &Before,
                           const ProfileSnapshot &After) {
  if (Before.Waves != After.Waves)
    return INFINITY;
  Moments Ratios;
  for (auto [Old, New] : zip(Before.FirstWaves, After.FirstWaves)) {
    if (Old.first != New.first || Old.second.size() != New.second.size())
      return INFINITY;
    for (auto [A, B] : zip(Old.second, New.second))
      Ratios.add(
          std::llround(RatioScale * double(B.second) / double(A.second)));
  }
  return noiseOf(Ratios);
}

/// An engine does the same work in both runs too, so only the spread of the
/// engines' changes is noise.
static double noiseOfEngines(const DispatchInfo &Before,
                             const DispatchInfo &After) {
  Moments Ratios;
  for (auto [Old, New] : zip(Before.Engines, After.Engines))
    if (Old.Number == New.Number && Old.Waves.Seen && New.Waves.Seen &&
        Old.Occupancy.Span)
      Ratios.add(std::llround(RatioScale * double(New.Occupancy.Span) /
                              double(Old.Occupancy.Span)));
  return noiseOf(Ratios);
}

static std::vector<std::string> findDifferences(const DispatchInfo &Before,
                                                const DispatchInfo &After) {
  auto Kernel = [](const DispatchInfo &Info) {
    return Info.Kernels.empty() ? "" : Info.Kernels.front().Symbol;
  };
  std::vector<std::string> Differences;
  if (Before.Target != After.Target)
    Differences.emplace_back("target");
  if (Kernel(Before) != Kernel(After))
    Differences.emplace_back("kernel");
  // A part of the GPU gets a slightly different share each time.
  if (auto [MinWaves, MaxWaves] =
          std::minmax(Before.Waves.Seen, After.Waves.Seen);
      4 * MaxWaves > 5 * MinWaves)
    Differences.emplace_back("number of waves");
  return Differences;
}

Comparison sqtt::compare(const ProfileSnapshot &Before,
                         const ProfileSnapshot &After) {
  Comparison Result;
  Result.Before = &Before;
  Result.After = &After;
  double MeanCycles = Before.WaveCycles.Mean,
         MinNoise = MinShareOfWave * MeanCycles;
  Result.WaveCycles = changeOf(Before.WaveCycles, After.WaveCycles,
                               MinShareOfTotal * MeanCycles);
  Result.WaveCycles.Noise = std::min(
      Result.WaveCycles.Noise,
      MeanCycles * std::max(MinShareOfTotal, noiseOfPairs(Before, After)));
  Result.Differences = findDifferences(Before.Info, After.Info);
  if (Before.Elapsed && After.Elapsed && *Before.Elapsed > 0) {
    double Noise = std::max(MinShareOfTotal,
                            std::min(Result.WaveCycles.Noise / MeanCycles,
                                     noiseOfEngines(Before.Info, After.Info)));
    Result.Elapsed = {*Before.Elapsed, *After.Elapsed, *Before.Elapsed * Noise};
    if (Before.ClockHz && After.ClockHz)
      Result.Seconds = {*Before.Elapsed / *Before.ClockHz,
                        *After.Elapsed / *After.ClockHz,
                        *Before.Elapsed / *Before.ClockHz * Noise};
  }
  // A capture without code has categories in place of causes, and the two
  // cannot be compared.
  if (Before.Instructions.empty() == After.Instructions.empty())
    compareCauses(Result);
  if (Before.Instructions.empty() || After.Instructions.empty())
    return Result;

  Alignment Matches = align(Before, After);
  forEachPair(
      Before.Loops, After.Loops, Matches.Loops,
      [&](const ProfileSnapshot::Loop *A, const ProfileSnapshot::Loop *B) {
        Result.Loops.push_back(
            {A, B,
             changeOf(A ? A->IterationCycles : Estimate(),
                      B ? B->IterationCycles : Estimate(),
                      A ? MinShareOfTotal * A->IterationCycles.Mean : 0)});
      });
  forEachPair(
      Before.Instructions, After.Instructions, Matches.Instructions,
      [&](const ProfileSnapshot::Instruction *A,
          const ProfileSnapshot::Instruction *B) {
        CycleChange Change = changeOf(A ? A->Cycles : Estimate(),
                                      B ? B->Cycles : Estimate(), MinNoise);
        Result.Instructions.push_back({A, B, Change});
        if (Change.isSignificant())
          (Change.difference() < 0 ? Result.SavedCycles : Result.AddedCycles) +=
              std::abs(Change.difference());
      });
  // The insignificant changes are added as one net amount, so that the saved
  // and added cycles explain the whole change.
  if (double Rest = Result.WaveCycles.difference() - Result.AddedCycles +
                    Result.SavedCycles;
      Result.SavedCycles || Result.AddedCycles)
    (Rest < 0 ? Result.SavedCycles : Result.AddedCycles) += std::abs(Rest);
  compareLines(Result, MinNoise);

  auto Difference = [](const auto &Pair) {
    return rankOf(Pair.Cycles.difference());
  };
  rankBy(Result.Causes,
         [](const auto &Cause) { return rankOf(Cause.second.difference()); });
  rankBy(Result.Loops, [](const auto &Pair) {
    return rankOf(std::max(Pair.Before ? Pair.Before->Cycles : 0,
                           Pair.After ? Pair.After->Cycles : 0));
  });
  rankBy(Result.Lines, Difference);
  rankBy(Result.Instructions, Difference);
  return Result;
}

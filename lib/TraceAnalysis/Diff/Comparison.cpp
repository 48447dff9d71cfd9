//===- Comparison.cpp - What changed between two captures -----------------===//
//
// A difference is significant if it exceeds three standard errors, which each
// row takes from its own samples. The waves of one run share conditions such as
// the state of the caches, so they are not independent. A difference must
// therefore also exceed 2% of the row's own cycles.
//
//===----------------------------------------------------------------------===//

#include "TraceAnalysis/Diff/Comparison.h"
#include "TraceAnalysis/Diff/Alignment.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

constexpr double NoiseStandardErrors = 3, MinShareOfTotal = 0.02;

static CycleChange changeOf(Estimate Before, Estimate After) {
  return {Before.Mean, After.Mean,
          std::max(NoiseStandardErrors *
                       std::hypot(Before.StandardError, After.StandardError),
                   MinShareOfTotal * Before.Mean)};
}

/// \p WorkRatio is how many times as much work the second figure stands for.
static RowChange rowOf(Estimate Before, Estimate After,
                       std::optional<double> WorkRatio) {
  RowChange Row{changeOf(Before, After), {}};
  if (WorkRatio)
    Row.ForEqualWork = changeOf(
        Before, {After.Mean / *WorkRatio, After.StandardError / *WorkRatio});
  return Row;
}

/// Divides each side by its own amount, such as a rate or a number of bytes.
static CycleChange divide(const CycleChange &Change, double Before,
                          double After) {
  return {Change.Before / Before, Change.After / After, Change.Noise / Before};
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

static void compareCauses(Comparison &Result) {
  std::map<std::string, std::pair<Estimate, Estimate>> Causes;
  for (const auto &[Name, Cycles] : Result.Before->Causes)
    Causes[Name].first = Cycles;
  for (const auto &[Name, Cycles] : Result.After->Causes)
    Causes[Name].second = Cycles;
  for (auto &[Name, Sides] : Causes) {
    // If nothing had changed, both sides would have one spread. The SIMDs are
    // few, and one side's may differ for good reasons, such as a wave that is
    // always late. The geometric mean keeps that from hiding a change.
    auto &[Before, After] = Sides;
    if (double Pooled = std::sqrt(Before.StandardError * After.StandardError);
        Pooled > 0)
      Before.StandardError = After.StandardError = Pooled;
    Result.Causes.push_back(
        {rowOf(Before, After, Result.Work.waveRatio()), Name});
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

static std::vector<std::string> findDifferences(const Comparison &Compared) {
  const DispatchInfo &Before = Compared.Before->Info,
                     &After = Compared.After->Info;
  auto Kernel = [](const DispatchInfo &Info) {
    return Info.Kernels.empty() ? "" : Info.Kernels.front().Symbol;
  };
  std::vector<std::string> Differences;
  if (Before.Target != After.Target)
    Differences.emplace_back("target");
  if (Kernel(Before) != Kernel(After))
    Differences.emplace_back("kernel");
  if (!isSameShareOfWaves(double(Before.Waves.Seen), double(After.Waves.Seen)))
    Differences.emplace_back("number of waves");
  if (Compared.Work.Relation == WorkComparison::Different)
    Differences.emplace_back("amount of work");
  if (Compared.Work.InstructionRatio)
    Differences.emplace_back("number of instructions");
  return Differences;
}

static void compareTotals(Comparison &Result) {
  const ProfileSnapshot &Before = *Result.Before, &After = *Result.After;
  double MeanCycles = Before.WaveCycles.Mean;
  CycleChange &Wave = Result.Wave.Cycles;
  Wave = changeOf(Before.WaveCycles, After.WaveCycles);
  Wave.Noise =
      std::min(Wave.Noise, MeanCycles * std::max(MinShareOfTotal,
                                                 noiseOfPairs(Before, After)));
  if (Before.Elapsed && After.Elapsed && *Before.Elapsed > 0) {
    double Noise = std::max(MinShareOfTotal,
                            std::min(Wave.Noise / MeanCycles,
                                     noiseOfEngines(Before.Info, After.Info)));
    Result.Elapsed = {*Before.Elapsed, *After.Elapsed, *Before.Elapsed * Noise};
  }
  if (!Before.ClockHz || !After.ClockHz)
    return;
  Result.WaveSeconds = divide(Wave, *Before.ClockHz, *After.ClockHz);
  if (Result.Elapsed)
    Result.Seconds = divide(*Result.Elapsed, *Before.ClockHz, *After.ClockHz);
  if (Before.IsClockAssumed || After.IsClockAssumed)
    Result.Diagnostics.push_back(
        {Diagnostic::Note, "assumed_clock",
         "microseconds assume the GPU's peak clock, since a trace has no "
         "readings of real time"});
  else if (Before.IsReferenceAssumed || After.IsReferenceAssumed)
    Result.Diagnostics.push_back({Diagnostic::Note, "assumed_frequency",
                                  "microseconds assume that the reference "
                                  "clock runs at the usual 100 MHz"});
}

/// Whether the main loops have the same instructions, so that an iteration is
/// the same work in both.
static bool haveSameMainLoop(const ProfileSnapshot &Before,
                             const ProfileSnapshot &After) {
  return Before.MainLoop && After.MainLoop &&
         Before.Loops[*Before.MainLoop].Mnemonics ==
             After.Loops[*After.MainLoop].Mnemonics;
}

static void compareForEachUnit(Comparison &Result) {
  const ProfileSnapshot &Before = *Result.Before, &After = *Result.After;
  Result.Work = compareWork(Before, After, haveSameMainLoop(Before, After),
                            Result.Elapsed.has_value());
  for (const WorkMeasure &Measure : Result.Work.Measures)
    Result.UnitCosts.push_back(
        {Measure, divide(Result.verdict(), Measure.Before, Measure.After)});
  Result.Wave.ForEqualWork =
      rowOf(Before.WaveCycles, After.WaveCycles, Result.Work.waveRatio())
          .ForEqualWork;
}

/// Returns how many times as much work an iteration of \p After does, as after
/// unrolling, unless that is the same or unknown.
static std::optional<double>
iterationRatio(const Comparison &Compared, const ProfileSnapshot::Loop &Before,
               const ProfileSnapshot::Loop &After) {
  for (const WorkMeasure &Measure : Compared.Work.Measures)
    if (double Old = Before.IterationWork[Measure.Unit],
        New = After.IterationWork[Measure.Unit];
        Old > 0 && New > 0)
      return valueIf(!isSameAmount(New / Old), New / Old);
  return std::nullopt;
}

template <typename T> static Estimate cyclesOf(const T *Side) {
  return Side ? Side->Cycles : Estimate();
}

static void compareLines(Comparison &Result, const MatchIndices &Matches) {
  forEachPair(Result.Before->Lines, Result.After->Lines, Matches,
              [&](const ProfileSnapshot::SourceLine *A,
                  const ProfileSnapshot::SourceLine *B) {
                Result.Lines.push_back(
                    {rowOf(cyclesOf(A), cyclesOf(B), Result.Work.waveRatio()),
                     A ? &A->Line : nullptr, B ? &B->Line : nullptr});
              });
}

// Unrolling makes fewer visits of more cycles, so those are scaled.
static void compareScopes(Comparison &Result) {
  using Scope = ProfileSnapshot::Scope;
  const ProfileSnapshot &Before = *Result.Before, &After = *Result.After;
  std::multimap<std::vector<std::string>, size_t> ByPath;
  for (auto [Index, New] : enumerate(After.Scopes))
    ByPath.emplace(New.Path, Index);
  MatchIndices Matches;
  for (const Scope &Old : Before.Scopes) {
    auto It = ByPath.lower_bound(Old.Path);
    bool IsFound = It != ByPath.end() && It->first == Old.Path;
    Matches.push_back(IsFound ? std::optional(ByPath.extract(It).mapped())
                              : std::nullopt);
  }
  forEachPair(
      Before.Scopes, After.Scopes, Matches,
      [&](const Scope *A, const Scope *B) {
        double Ratio =
            A && B ? Result.Work.waveRatio().value_or(1) * A->Visits / B->Visits
                   : 1;
        Result.Scopes.push_back({rowOf(A ? A->VisitCycles : Estimate(),
                                       B ? B->VisitCycles : Estimate(),
                                       valueIf(!isSameAmount(Ratio), Ratio)),
                                 A, B});
      });
  for (const ProfileSnapshot *Side : {&Before, &After})
    for (Diagnostic Diag : Side->EmptyRegions) {
      Diag.Message = (Side == &Before ? "in the first capture, "
                                      : "in the second capture, ") +
                     Diag.Message;
      Result.Diagnostics.push_back(std::move(Diag));
    }
}

static void compareCode(Comparison &Result, const Alignment &Matches) {
  const ProfileSnapshot &Before = *Result.Before, &After = *Result.After;
  std::optional<double> WaveRatio = Result.Work.waveRatio();
  forEachPair(
      Before.Loops, After.Loops, Matches.Loops,
      [&](const ProfileSnapshot::Loop *A, const ProfileSnapshot::Loop *B) {
        Result.Loops.push_back(
            {rowOf(A ? A->IterationCycles : Estimate(),
                   B ? B->IterationCycles : Estimate(),
                   A && B ? iterationRatio(Result, *A, *B) : std::nullopt),
             A, B});
      });
  forEachPair(Before.Instructions, After.Instructions, Matches.Instructions,
              [&](const ProfileSnapshot::Instruction *A,
                  const ProfileSnapshot::Instruction *B) {
                RowChange Row = rowOf(cyclesOf(A), cyclesOf(B), WaveRatio);
                Result.Instructions.push_back({Row, A, B});
                if (Row.Cycles.isSignificant())
                  (Row.Cycles.difference() < 0 ? Result.SavedCycles
                                               : Result.AddedCycles) +=
                      std::abs(Row.Cycles.difference());
              });
  // The insignificant changes are added as one net amount, so that the saved
  // and added cycles explain the whole change.
  if (double Rest = Result.Wave.Cycles.difference() - Result.AddedCycles +
                    Result.SavedCycles;
      Result.SavedCycles || Result.AddedCycles)
    (Rest < 0 ? Result.SavedCycles : Result.AddedCycles) += std::abs(Rest);
}

/// Returns whether both captures have their \p Member. If just one has, a note
/// says that the other has no \p Thing, and so that \p Rows are not compared.
template <typename T>
static bool bothHave(Comparison &Result,
                     std::vector<T> ProfileSnapshot::*Member, const char *Kind,
                     StringRef Thing, StringRef Rows) {
  bool InBefore = !(Result.Before->*Member).empty(),
       InAfter = !(Result.After->*Member).empty();
  if (InBefore != InAfter)
    Result.Diagnostics.push_back(
        {Diagnostic::Note, Kind,
         formatv("only the {0} capture has {1}, so {2} are not compared",
                 InBefore ? "first" : "second", Thing, Rows)});
  return InBefore && InAfter;
}

Comparison sqtt::compare(const ProfileSnapshot &Before,
                         const ProfileSnapshot &After) {
  Comparison Result;
  Result.Before = &Before;
  Result.After = &After;
  compareTotals(Result);
  compareForEachUnit(Result);
  Result.Differences = findDifferences(Result);
  // A capture without code has categories in place of causes, and the two
  // cannot be compared.
  if (Before.Instructions.empty() == After.Instructions.empty())
    compareCauses(Result);
  compareScopes(Result);
  Alignment Matches;
  if (bothHave(Result, &ProfileSnapshot::Instructions, "code_on_one_side",
               "code", "causes, loops, lines and instructions")) {
    Matches = align(Before, After);
    if (bothHave(Result, &ProfileSnapshot::Lines, "lines_on_one_side",
                 "line tables", "source lines"))
      compareLines(Result, Matches.Lines);
    compareCode(Result, Matches);
  }
  if (bothHave(Result, &ProfileSnapshot::Accesses, "addresses_on_one_side",
               "address records", "coalescing and bank conflicts"))
    Result.Memory = compareMemory(Before, After, Matches.Lines);

  auto Difference = [](const RowChange &Row) {
    return rankOf(Row.judged().difference());
  };
  rankBy(Result.Causes, Difference);
  rankBy(Result.Loops, [](const auto &Pair) {
    return rankOf(std::max(Pair.Before ? Pair.Before->Cycles : 0,
                           Pair.After ? Pair.After->Cycles : 0));
  });
  rankBy(Result.Lines, Difference);
  rankBy(Result.Instructions, Difference);
  return Result;
}

//===- ComparisonFields.cpp - What changed, as tables ---------------------===//

#include "TraceAnalysis/Core/Heading.h"
#include "TraceAnalysis/Diff/Comparison.h"
#include "TraceAnalysis/Memory/AddressSites.h"
#include "TraceAnalysis/Stalls/Causes.h"

using namespace llvm;
using namespace sqtt;

static Fields<CycleChange> changeFields() {
  return Fields<CycleChange>("Change")
      .add("before", "The value in the first capture.", &CycleChange::Before)
      .add("after", "The value in the second.", &CycleChange::After)
      .add("noise", "The largest difference that chance would explain.",
           &CycleChange::Noise)
      .add("changed", "Whether the difference is larger.",
           &CycleChange::isSignificant);
}

static Fields<RowChange> rowFields(StringRef Meaning) {
  return Fields<RowChange>()
      .add("cycles", changeFields(), Meaning, &RowChange::Cycles)
      .add("for_equal_work", changeFields(),
           "The same with `after` scaled to the work of `before`, if the two "
           "stand for different amounts of work.",
           &RowChange::ForEqualWork);
}

template <typename Pair> static const char *statusOf(const Pair &Matched) {
  return !Matched.Before ? "new" : !Matched.After ? "gone" : "";
}

/// Adds a ranking, and for the text, its rows whose change is significant.
template <typename Row>
static void addRanking(Fields<Comparison, size_t> &Record, StringRef Name,
                       StringRef Meaning, std::vector<Row> Comparison::*Rows,
                       const Fields<Row> &RowFields) {
  Record
      .add(Name, RowFields, Meaning,
           [=](const Comparison &Compared, size_t Top) {
             return ArrayRef(Compared.*Rows).take_front(Top);
           })
      .add(("changed_" + Name).str(), RowFields, "",
           [=](const Comparison &Compared, size_t Top) {
             std::vector<const Row *> Changed;
             for (const Row &Ranked : Compared.*Rows)
               if (Ranked.judged().isSignificant() && Changed.size() < Top)
                 Changed.push_back(&Ranked);
             return Changed;
           })
      .internal();
}

/// Adds a table of things that are matched between the two captures.
template <typename Row>
static void addPairs(Fields<Comparison, size_t> &Record, StringRef Name,
                     StringRef Meaning,
                     std::vector<MatchedPair<Row>> Comparison::*Pairs,
                     const Fields<Row> &Side) {
  using Pair = MatchedPair<Row>;
  addRanking(Record, Name, Meaning, Pairs,
             Fields<Pair>()
                 .add("before", Side, "It in the first capture.", &Pair::Before)
                 .add("after", Side, "It in the second.", &Pair::After)
                 .add("status", "`new` or `gone`, if only one capture has it.",
                      statusOf<Pair>)
                 .nullIfEmpty()
                 .include(rowFields("Its cycles."), Itself));
}

static StringRef verdictOf(const CycleChange &Change) {
  if (!Change.isSignificant())
    return "same";
  return Change.difference() > 0 ? "slower" : "faster";
}

/// Returns such as "2.0 times as many".
static std::string timesAsMany(double Ratio) {
  return Ratio >= 1 ? formatv("{0:f1} times as many", Ratio).str()
                    : formatv("{0:P1} as many", Ratio).str();
}

static std::string describeWork(const Comparison &Compared) {
  const WorkComparison &Work = Compared.Work;
  if (Work.InstructionRatio)
    return formatv("The two captures may have done different work: a wave of "
                   "the second executed {0} instructions. "
                   "The work itself cannot be counted{1}.",
                   timesAsMany(*Work.InstructionRatio),
                   Compared.Before->isWorkKnown() &&
                           Compared.After->isWorkKnown()
                       ? ", because they have no unit of it in common"
                       : " without the code of both");
  if (Work.Relation == WorkComparison::Unknown ||
      Work.Relation == WorkComparison::Same)
    return "";
  const WorkMeasure &Measure = Work.Measures.front();
  std::string Things = nounOf(Measure.Unit).str() + "s";
  if (Work.Relation == WorkComparison::Redivided)
    return formatv(
        "The waves of the two captures did different work: a wave of the "
        "second did {0} {1}. "
        "The dispatches did the same work in all, so their times compare.",
        timesAsMany(Measure.waveRatio()), Things);
  return formatv("The two captures did different work: {0} {1} {2} {3}{4}. "
                 "Their times therefore do not say which code is better.",
                 Compared.Elapsed ? "the second" : "a wave of the second",
                 Measure.Unit == WorkUnit::Byte ? "loaded and stored" : "did",
                 timesAsMany(Measure.ratio()), Things,
                 Measure.Unit == WorkUnit::Iteration ? " of the main loop"
                                                     : "");
}

static Fields<Comparison> workFields() {
  auto Work = [](double WorkMeasure::*Member) {
    return [=](const UnitCost &Measured) { return Measured.Work.*Member; };
  };
  auto UnitFields =
      Fields<UnitCost>("WorkMeasure")
          .add("unit",
               "`matrix_flop`, `iteration` of the main loop, `byte` loaded or "
               "stored, or `flop` of any kind.",
               [](auto &Measured) { return nameOf(Measured.Work.Unit); })
          .add("noun", "The unit in words.",
               [](auto &Measured) { return nounOf(Measured.Work.Unit); })
          .add("before", Unit::Count,
               "The work of the first capture's seen waves, or of one wave if "
               "`dispatch_cycles` is null.",
               Work(&WorkMeasure::Before))
          .add("after", Unit::Count,
               "The same for the second, over as many engines.",
               Work(&WorkMeasure::After))
          .add("wave_before", Unit::Count,
               "The work of a wave in the first capture.",
               Work(&WorkMeasure::WaveBefore))
          .add("wave_after", Unit::Count, "The work of a wave in the second.",
               Work(&WorkMeasure::WaveAfter))
          .add("cycles_per_unit", changeFields(),
               "The cycles that give the verdict, divided by the work.",
               &UnitCost::Cycles);
  return Fields<Comparison>("ComparedWork")
      .add("relation",
           "`same`, `different`, `redivided` if the same work is in larger or "
           "smaller waves, or `unknown`.",
           [](auto &Compared) {
             constexpr StringLiteral Names[] = {"unknown", "same", "redivided",
                                                "different"};
             return StringRef(Names[Compared.Work.Relation]);
           })
      .add("description", "How the work differs, in words.", describeWork)
      .nullIfEmpty()
      .add("wave_ratio",
           "How many times as much work a wave of the second did, if that "
           "differs.",
           [](auto &Compared) { return Compared.Work.waveRatio(); })
      .add("verdict",
           "`faster`, `slower` or `same` for each unit of the first measure, "
           "or `unknown`.",
           [](auto &Compared) {
             return Compared.UnitCosts.empty()
                        ? "unknown"
                        : verdictOf(Compared.UnitCosts.front().Cycles);
           })
      .add(
          "measures", UnitFields,
          "The work in each unit that both have. The first decides `relation`.",
          &Comparison::UnitCosts);
}

static Fields<MemoryChange, size_t> memoryFields() {
  auto DemandFields =
      Fields<AccessDemand>("ComparedDemand")
          .add("actual", Unit::Count,
               "The cache lines, or the turns of LDS banks.",
               &AccessDemand::Actual)
          .add("ideal", Unit::Count, "The fewest that would do.",
               &AccessDemand::Ideal)
          .add("times_ideal", "`actual` over `ideal`.",
               DemandChange::timesIdeal)
          .add("worst_ways", Unit::Count,
               "For LDS, the ways of the worst bank conflict.",
               &AccessDemand::Ways)
          .onlyIf(&AccessDemand::Ways)
          .nullUnless(
              [](const AccessDemand &Demand) { return Demand.Ideal != 0; });
  auto ChangeFields =
      Fields<DemandChange>("DemandChange")
          .add("before", DemandFields, "The demand in the first capture.",
               &DemandChange::Before)
          .add("after", DemandFields, "The demand in the second.",
               &DemandChange::After)
          .add("changed", "Whether `times_ideal` changed by more than 2%.",
               &DemandChange::isSignificant);
  auto Location = [](const AccessRow *AccessChange::*Side) {
    return [=](const AccessChange &Pair) {
      return Pair.*Side ? StringRef((Pair.*Side)->Location) : "";
    };
  };
  auto LineFields =
      Fields<AccessChange>("AccessChange")
          .add(
              "space", "`global`, `buffer` or `lds`.",
              [](auto &Pair) { return spaceName(Pair.latest().Record.Layout); })
          .add("access", "`load`, `store` or `atomic`.",
               [](auto &Pair) { return nameOf(Pair.latest().Record.Kind); })
          .add("location_before", "Its line in the first capture.",
               Location(&AccessChange::Before))
          .nullIfEmpty()
          .add("location_after", "Its line in the second.",
               Location(&AccessChange::After))
          .nullIfEmpty()
          .add("status", "`new` or `gone`, if only one capture has it.",
               statusOf<AccessChange>)
          .nullIfEmpty()
          .include(ChangeFields, &AccessChange::demand);
  return Fields<MemoryChange, size_t>("ComparedMemory")
      .add("cache_lines", ChangeFields,
           "The coalescing of global and buffer accesses.",
           &MemoryChange::CacheLines)
      .add("bank_turns", ChangeFields, "The bank conflicts of LDS.",
           &MemoryChange::BankTurns)
      .add("lines", LineFields,
           "The accesses of each source line, the greatest change in waste "
           "first.",
           [](const MemoryChange &Change, size_t Top) {
             return ArrayRef(Change.Lines).take_front(Top);
           });
}

Fields<Comparison, size_t> sqtt::comparisonFields() {
  auto SideFields =
      Fields<ProfileSnapshot>("ComparedDispatch")
          .include(dispatchFields(), &ProfileSnapshot::Info)
          .add("waves_covered", Unit::Count,
               "The traced waves that are compared.", &ProfileSnapshot::Waves)
          .add("clock_hz", Unit::Hertz, "The shader clock, if it is known.",
               [](auto &Side) {
                 return Side.IsClockAssumed ? std::nullopt : Side.ClockHz;
               })
          .add("has_code", "Whether any instruction was matched to code.",
               [](auto &Side) { return !Side.Instructions.empty(); });
  auto CauseFields =
      Fields<CauseChange>()
          .add("cause", "A fixed name, for scripts.", &CauseChange::Name)
          .add("description", "The cause in words.",
               [](auto &Blamed) { return describeCause(Blamed.Name); })
          .include(rowFields("Its exposed cycles for each wave."), Itself);
  auto Record =
      Fields<Comparison, size_t>("Comparison")
          .include(versionFields(), Itself)
          .add(
              "unit", "What the cycles are taken over, in words.",
              [](auto &) {
                return "shader cycles: of an iteration for loops, and else for "
                       "each wave";
              })
          .add("before", SideFields, "The first capture.",
               [](auto &Compared) -> auto & { return *Compared.Before; })
          .add("after", SideFields, "The second capture.",
               [](auto &Compared) -> auto & { return *Compared.After; })
          .add("verdict",
               "`faster`, `slower` or `same` for the second, or `unknown` if "
               "data "
               "was lost.",
               [](auto &Compared) {
                 return Compared.hasVerdict() ? verdictOf(Compared.verdict())
                                              : "unknown";
               })
          .add("work", workFields(),
               "Whether the two did the same work, and their cycles for each "
               "unit of it.",
               Itself)
          .add("findings", diagnosticFields(),
               "What could not be compared, and what was assumed.",
               &Comparison::Diagnostics)
          .add("differences", "Signs that the two do not do the same work.",
               &Comparison::Differences)
          .add("dispatch_cycles", changeFields(),
               "The length of the dispatch. If it is known, it gives the "
               "verdict.",
               &Comparison::Elapsed)
          .add("dispatch_seconds", changeFields(),
               "The length of the dispatch in seconds.", &Comparison::Seconds)
          .add("wave_cycles", changeFields(), "The mean cycles of a wave.",
               [](auto &Compared) { return Compared.Wave.Cycles; })
          .add("wave_cycles_for_equal_work", changeFields(),
               "The same with `after` divided by `work.wave_ratio`.",
               [](auto &Compared) { return Compared.Wave.ForEqualWork; })
          .add("wave_seconds", changeFields(),
               "The mean time of a wave in seconds.", &Comparison::WaveSeconds)
          .add("cycles_shed", Unit::Cycles,
               "What the instructions that became faster save a wave.",
               &Comparison::SavedCycles)
          .add("cycles_gained", Unit::Cycles,
               "What those that became slower cost a wave.",
               &Comparison::AddedCycles)
          .add("memory", memoryFields(),
               "What address records show, if both captures have them.",
               &Comparison::Memory);
  addRanking(Record, "causes", "Where the SIMDs' time went.",
             &Comparison::Causes, CauseFields);
  using LoopSide = ProfileSnapshot::Loop;
  addPairs(Record, "loops", "The time of an iteration of each loop.",
           &Comparison::Loops,
           Fields<LoopSide>("ComparedLoop")
               .add("header", pcFields(), "The loop's first instruction.",
                    &LoopSide::HeaderPC)
               .neverNull()
               .add("source", sourceFields(), "Its line.", &LoopSide::Line)
               .add("iterations_per_wave", Unit::Count,
                    "The iterations of a wave.", &LoopSide::Iterations)
               .add("cycles_per_wave", Unit::Cycles, "A wave's time in it.",
                    &LoopSide::Cycles)
               .add("matrix_efficiency", Unit::Share,
                    "The part of its time in which the matrix pipes worked.",
                    &LoopSide::MatrixEfficiency));
  using ScopeSide = ProfileSnapshot::Scope;
  addPairs(Record, "scopes", "The time of a visit to each scope or region.",
           &Comparison::Scopes,
           Fields<ScopeSide>("ComparedScope")
               .add("path", "The names from below the kernel down to its own.",
                    &ScopeSide::Path)
               .add("covers", "`markers` or `traced`, as in `sqtt markers`.",
                    [](auto &Side) {
                      return Side.IsFromCode ? "traced" : "markers";
                    })
               .add("visits_per_wave", Unit::Count, "The visits of a wave.",
                    &ScopeSide::Visits)
               .add("cycles_per_wave", Unit::Cycles, "A wave's time in it.",
                    &ScopeSide::Cycles));
  addPairs(Record, "lines", "A wave's time at each source line.",
           &Comparison::Lines, sourceFields());
  using InstSide = ProfileSnapshot::Instruction;
  addPairs(Record, "instructions", "A wave's time at each instruction.",
           &Comparison::Instructions,
           Fields<InstSide>("ComparedInstruction")
               .add("pc", pcFields(), "Where it is.", &InstSide::PC)
               .neverNull()
               .add("instruction", "Its disassembly.", &InstSide::Text)
               .add("source", sourceFields(), "Its line.", &InstSide::Line));
  return Record;
}

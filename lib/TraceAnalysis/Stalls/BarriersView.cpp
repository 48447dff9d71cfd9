//===- BarriersView.cpp - Who holds up each barrier? ----------------------===//

#include "TraceAnalysis/Core/Ranking.h"
#include "TraceAnalysis/Stalls/ProfileFields.h"
#include <numeric>

using namespace llvm;
using namespace sqtt;

constexpr StringRef KindPhrases[InstKindCount] = {"matrix instructions",
                                                  "vector arithmetic",
                                                  "scalar arithmetic",
                                                  "LDS reads",
                                                  "LDS writes",
                                                  "loads",
                                                  "stores",
                                                  "scratch accesses",
                                                  "scalar loads",
                                                  "waits",
                                                  "barriers",
                                                  "branches",
                                                  "other instructions"};

static ViewFields<BarrierTally> barrierFields() {
  using LateWave = decltype(BarrierTally::LateWaves)::value_type;
  auto LateWaveFields =
      Fields<LateWave>()
          .add("simd", "The wave's SIMD.",
               [](auto &Late) { return Late.first.first; })
          .add("wave_on_simd",
               "Its place among its group's waves there, from 0.",
               [](auto &Late) { return Late.first.second; })
          .add("meetings", Unit::Count, "How often it was last.",
               &LateWave::second);
  Fields<BarrierTally> CyclesByKind;
  for (size_t Kind : seq(InstKindCount))
    CyclesByKind
        .add(nameOf(static_cast<InstKind>(Kind)), Unit::Cycles,
             ("The time on " + KindPhrases[Kind] + ".").str(),
             [=](const BarrierTally &Barrier) {
               return valueIf(Barrier.LateCycles[Kind],
                              Barrier.LateCycles[Kind]);
             })
        .omittedIfNull();
  auto LateInstructionFields =
      ViewFields<LateInstruction>()
          .include(instructionFields(), &LateInstruction::Inst)
          .add("meetings", Unit::Count, "How often it was the longest.",
               &LateInstruction::Count)
          .add("cycles", Unit::Cycles, "Its time on those occasions.",
               &LateInstruction::Cycles);
  return ViewFields<BarrierTally>("Barrier")
      .include(instructionFields(), &BarrierTally::Inst)
      .add("cycles", Unit::Cycles, "The time that waves spent in it.",
           &BarrierTally::TotalCycles)
      .add("exposed", Unit::Cycles, "The SIMDs' time that it accounts for.",
           ExposedCycles)
      .add("meetings", Unit::Count, "How often a work-group met at it.",
           &BarrierTally::Meetings)
      .add("most_waves", Unit::Count, "The most traced waves in one meeting.",
           &BarrierTally::MaxWaves)
      .add("wait", distributionFields(), "The cycles that each wave waited.",
           &BarrierTally::WaitCycles)
      .add("spread", distributionFields(),
           "The cycles from the first arrival to the last.",
           &BarrierTally::ArrivalSpread)
      .add("late_wave_not_traced", Unit::Count,
           "The meetings in which the last wave was not a traced one.",
           &BarrierTally::UntracedLateMeetings)
      .add("late_waves", LateWaveFields, "The waves that arrived last.",
           &BarrierTally::LateWaves)
      .add("late_wave_cycles", CyclesByKind,
           "What the last wave did on its way from the barrier before.", Itself)
      .add("late_wave_longest_at", LateInstructionFields,
           "The instructions that took longest on that way.",
           [](auto &Barrier, auto &Context) {
             return rankValues(Barrier.LateInstructions,
                               &LateInstruction::Cycles, Context.Options.Top);
           });
}

static bool seesPartOfGroups(const DispatchProfile &Profile) {
  return any_of(Profile.Info.Engines, [](const EngineInfo &Engine) {
    const std::optional<TraceHeader> &Header = Engine.Trace.Header;
    return Engine.Waves.Traced && Header && Header->TracedSimds != 0xF;
  });
}

static uint64_t memoryInstructions(const DispatchProfile &Profile) {
  uint64_t Count = 0;
  for (const InstructionProfile &Row : make_second_range(Profile.Instructions))
    Count += isMemory(Row.kind()) ? Row.WaveCost.Hits : 0;
  return Count;
}

static ViewFields<DispatchProfile> synchronizationFields() {
  return ViewFields<DispatchProfile>()
      .add("barriers", barrierFields(), "The barriers, the longest first.",
           [](auto &Profile, auto &Context) {
             return rankValues(Profile.Barriers, &BarrierTally::TotalCycles,
                               Context.Options.Top);
           })
      .add("sees_part_of_groups",
           "Whether some SIMDs of the traced unit were not traced.",
           seesPartOfGroups)
      .add(
          "has_matrix_instructions", "Whether a traced wave executed one.",
          [](auto &Profile) { return Profile.Categories.count("matrix") != 0; })
      .add("memory_instructions", Unit::Count,
           "The memory and LDS instructions that were executed.",
           memoryInstructions)
      .add("under_another_waves_matrix", Unit::Count,
           "The memory instructions that issued while the matrix pipe worked "
           "for another wave.",
           [](auto &Profile) { return Profile.Simds.OverlappedAccesses; });
}

static std::string describeUsualLateWave(Cell Barrier) {
  std::vector<Cell> Waves = Barrier["late_waves"].items();
  Cell Usual = *max_element(Waves, [](Cell Left, Cell Right) {
    return Left["meetings"].count() < Right["meetings"].count();
  });
  uint64_t TimesLast = Usual["meetings"].count(),
           Meetings = Barrier["meetings"].count(),
           Ordinal = Usual["wave_on_simd"].count() + 1;
  // One wave in each meeting is last by chance.
  if (2 * TimesLast * Barrier["most_waves"].count() < 3 * Meetings ||
      TimesLast < 2)
    return "No one wave is usually last. ";
  return formatv("The group's {0}{1} wave on SIMD {2} is last in {3} of {4}. ",
                 Ordinal, getOrdinalSuffix(Ordinal), Usual["simd"].count(),
                 percentage(TimesLast, Meetings), counted(Meetings, "meeting"));
}

static std::string describeLateWork(Cell Barrier) {
  if (Barrier["late_wave_longest_at"].empty())
    return "";
  Cell Longest = Barrier["late_wave_longest_at"].at(0);
  auto Cycles = to_vector(map_range(Barrier["late_wave_cycles"].items(),
                                    std::mem_fn(&Cell::count)));
  const uint64_t *Most = max_element(Cycles);
  // Only a wait's operands say much.
  StringRef Text = Longest["instruction"].text();
  uint64_t Times = Longest["meetings"].count();
  return formatv(
      "On its way from the barrier before, the last wave spent {0} on {1}. In "
      "{2} its "
      "longest step was `{3}` ({4}), which took {5}{6}. ",
      percentage(*Most,
                 std::accumulate(Cycles.begin(), Cycles.end(), uint64_t(0))),
      KindPhrases[Most - Cycles.begin()], counted(Times, "meeting"),
      Longest["kind"].text() == "wait" ? Text : Text.split(' ').first,
      placeOf(Longest), counted(Longest["cycles"].count() / Times, "cycle"),
      Times > 1 ? " on average" : "");
}

static void printLateWave(TextWriter &Out, Cell Barrier) {
  std::string Text;
  if (!Barrier["late_waves"].empty())
    Text = describeUsualLateWave(Barrier) + describeLateWork(Barrier);
  if (uint64_t Untraced = Barrier["late_wave_not_traced"].count())
    Text += formatv("In {0} of the meetings, the last wave was not traced.",
                    percentage(Untraced, Barrier["meetings"].count()));
  if (!Text.empty())
    Out.paragraph(StringRef(Text).rtrim(),
                  "  " + formatCell(Barrier["pc"]) + "  ");
}

static void print(TextWriter &Out, Cell Dispatch, const ViewOptions &) {
  constexpr size_t MaxInDetail = 3;
  if (!printProfileHeading(Out, Dispatch, ShareAndExposedUnits))
    return;
  Cell Barriers = Dispatch["barriers"];
  if (Barriers.empty())
    return Out.blankLine().paragraph("No traced wave came to a barrier.");
  if (Dispatch["sees_part_of_groups"].boolean())
    Out.paragraph("not every SIMD is traced, so this sees only a part of a "
                  "work-group that spans several.",
                  "note: ");
  Out.table(Barriers.items(),
            {shareColumn(Dispatch),
             exposedColumn(Dispatch),
             TextColumn("meetings", "meetings").optional(),
             {"waves", "most_waves"},
             {"wait", "wait.p50"},
             TextColumn("max wait", "wait.max").optional(),
             {"spread", "spread.p50"},
             TextColumn("p90 spread", "spread.p90").optional(),
             {"pc", "pc", TextColumn::Word},
             {"source", "source", TextColumn::Path}});
  Out.paragraph("wait, spread: the median cycles that a wave waits, and from "
                "the first arrival to the last.");
  Out.blankLine();
  for (Cell Barrier : Barriers.items(MaxInDetail))
    printLateWave(Out, Barrier);
  if (Dispatch["has_matrix_instructions"].boolean() &&
      Dispatch["occupancy.peak_waves_per_simd"].count() > 1)
    Out.blankLine().paragraph(
        percentage(Dispatch["under_another_waves_matrix"].count(),
                   Dispatch["memory_instructions"].count()) +
        " of the memory and LDS instructions issued while the matrix pipe "
        "worked for another wave.");
}

View sqtt::barriersView() {
  View Barriers{[](const ViewContext &Context) {
                  requireProfile(Context.Analyses).TrackBarriers = true;
                },
                profileRecord("Barriers", synchronizationFields()), print};
  Barriers.HasRankings = true;
  Barriers.Example = "capture --kernel=gemm";
  return Barriers;
}

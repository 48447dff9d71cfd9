//===- WaitsView.cpp - What did each wait wait for? -----------------------===//

#include "TraceAnalysis/Stalls/ProfileFields.h"

using namespace llvm;
using namespace sqtt;

static ViewFields<WaitTally> waitFields() {
  auto SourceFields =
      ViewFields<WaitSource>("WaitSource")
          .include(instructionFields(), &WaitSource::Inst)
          .add("retired", Unit::Count,
               "How often it had to finish for the wait to end.",
               &WaitSource::TimesRetired)
          .add("possible", Unit::Count,
               "How often it may have had to, since it finishes out of order.",
               &WaitSource::TimesPossible)
          .add("candidate", Unit::Count,
               "How often it could have been the last to finish.",
               &WaitSource::TimesCandidate)
          .add("stall", Unit::Cycles, "The wait's time on those occasions.",
               &WaitSource::Stall)
          .add("sole_stall", Unit::Cycles,
               "The part of `stall` in which it was the only candidate.",
               &WaitSource::SoleStall)
          .add("likely_stall", Unit::Cycles,
               "The part of `stall` in which it was the likeliest candidate.",
               &WaitSource::LikelyStall)
          .add("needed", "Whether the instructions after the wait need it.",
               &WaitSource::IsNeeded)
          .add("lead", distributionFields(),
               "The cycles from its issue to the wait's start.",
               &WaitSource::Lead)
          .add("in_flight", distributionFields(),
               "The cycles from its issue to the end of a wait that stalled.",
               &WaitSource::InFlight);
  return ViewFields<WaitTally>("Wait")
      .include(instructionFields(), &WaitTally::Inst)
      .add("cycles", Unit::Cycles, "The time that waves spent in it.",
           &WaitTally::TotalCycles)
      .add("exposed", Unit::Cycles, "The SIMDs' time that it accounts for.",
           ExposedCycles)
      .add("each", distributionFields(), "The cycles of each execution.",
           &WaitTally::Cycles)
      .add("needless_cycles", Unit::Cycles,
           "Its time on instructions that the next ones do not need.",
           &WaitTally::NeedlessCycles)
      .add("waited_for", SourceFields,
           "The instructions that it waited for, the likeliest first.",
           [](const WaitTally &Wait, const ViewContext &Context) {
             return rankValues(
                 Wait.Sources,
                 [](const WaitSource &Source) {
                   return Source.Stall + Source.LikelyStall;
                 },
                 Context.Options.Top);
           })
      .add("main_sources", SourceFields, "", mainSources)
      .internal();
}

static ViewFields<DispatchProfile> stallFields() {
  auto IssueStallFields =
      ViewFields<InstructionProfile>("IssueStall")
          .include(instructionFields(), &InstructionProfile::Inst)
          .add("hits", Unit::Count, "Its executions.",
               [](auto &Row) { return Row.WaveCost.Hits; })
          .add("stall", Unit::Cycles, "The time that waves stalled at it.",
               [](auto &Row) { return Row.WaveCost.Stall; })
          .add("exposed", Unit::Cycles,
               "The part of `stall` in which its SIMD issued nothing.",
               [](auto &Row) { return Row.Exposed.Waiting; });
  auto RegisterStallFields =
      ViewFields<RegisterStall>("RegisterStall")
          .add("producer", instructionFields(), "It writes the register.",
               [](auto &Stall) -> auto & { return *Stall.Producer; })
          .add("consumer", instructionFields(), "It reads the register.",
               [](auto &Stall) -> auto & { return *Stall.Consumer; })
          .add("hits", Unit::Count, "How often the consumer was held up.",
               &RegisterStall::Hits)
          .add("cycles", Unit::Cycles,
               "The time for which the consumer was held up, in all.",
               &RegisterStall::Cycles);
  return ViewFields<DispatchProfile>()
      .add("waits", waitFields(), "The waits for counters, the longest first.",
           heaviest(&DispatchProfile::Waits, &WaitTally::TotalCycles))
      .add("issue_stalls", IssueStallFields,
           "Memory instructions that could not issue, since a queue was full.",
           heaviest(&DispatchProfile::Instructions,
                    [](const InstructionProfile &Row) {
                      return isMemory(Row.kind()) ? Row.WaveCost.Stall : 0;
                    }))
      .add("register_stalls", RegisterStallFields,
           "Instructions that were held up by the result of an earlier one.",
           heaviest(&DispatchProfile::RegisterStalls, &RegisterStall::Cycles));
}

static void printWaits(TextWriter &Out, Cell Dispatch) {
  constexpr size_t MaxSources = 3;
  auto Blank = [](Cell) { return ""; };
  std::vector<TextColumn> Columns = {
      shareColumn(Dispatch),
      exposedColumn(Dispatch),
      TextColumn("hits", "each.count").optional(),
      {"median", "each.p50"},
      TextColumn("max", "each.max").optional(),
      {"lead", Blank},
      {"flight", Blank},
      {"wait, and what it waited for", "instruction", TextColumn::Text, 28},
      {"at", placeOf, TextColumn::Path, 22}};
  std::vector<std::vector<std::string>> Lines;
  bool AnyNeedless = false, AnyShared = false;
  for (Cell Wait : Dispatch["waits"].items()) {
    Lines.push_back(TextWriter::lineOf(Wait, Columns));
    std::vector<Cell> Sources = Wait["main_sources"].items();
    for (Cell Source : ArrayRef(Sources).take_front(MaxSources)) {
      bool IsShared =
          2 * Source["sole_stall"].count() < Source["stall"].count();
      bool IsNeeded = Source["needed"].boolean();
      AnyShared |= IsShared;
      AnyNeedless |= !IsNeeded;
      Lines.push_back(
          {"", "", formatCell(Source["candidate"]), "", "",
           formatCell(Source["lead.p50"]), formatCell(Source["in_flight.p50"]),
           formatv("{0}{1} {2}", IsShared ? '?' : ' ', IsNeeded ? ' ' : '!',
                   Source["instruction"].text()),
           placeOf(Source)});
    }
    if (Sources.size() > MaxSources)
      Lines.push_back(
          {"", "", "", "", "", "", "",
           "   and " + counted(Sources.size() - MaxSources, "other"), ""});
  }
  if (Lines.empty())
    return Out.blankLine().paragraph("No traced wave waited for a counter.");
  Out.lines(Lines, Columns);
  Out.paragraph(formatv(
      "lead, flight: the median cycles from its issue to the wait's "
      "start, and to the end of a wait that stalled.{0}{1}",
      AnyShared ? " ?: one of several candidates, the likeliest first." : "",
      AnyNeedless ? " !: the next instructions do not need it." : ""));
}

static void print(TextWriter &Out, Cell Dispatch, const ViewOptions &Options) {
  if (!printProfileHeading(Out, Dispatch, ShareAndExposedUnits))
    return;
  printWaits(Out, Dispatch);

  // Unless all rows are asked for, small stalls would only be noise.
  uint64_t MinCycles =
      Options.Top == SIZE_MAX ? 0 : Dispatch["total.cycles"].count() / 200;
  auto Largest = [&](StringRef Stalls, StringRef Cycles) {
    std::vector<Cell> Rows =
        Dispatch[Stalls].items(std::max<size_t>(Options.Top / 2, 1));
    erase_if(Rows, [&](Cell Row) { return Row[Cycles].count() < MinCycles; });
    return Rows;
  };
  auto PerHit = [](StringRef Cycles) {
    return TextColumn("per hit", [=](Cell Row) {
      return grouped(Row[Cycles].count() / Row["hits"].count());
    });
  };
  Out.table(Largest("issue_stalls", "stall"),
            {shareColumn(Dispatch, "stall"),
             exposedColumn(Dispatch),
             TextColumn("hits", "hits").optional(),
             PerHit("stall"),
             {"stalled at issue, by a full queue", "instruction",
              TextColumn::Text, 34},
             {"at", placeOf, TextColumn::Path}});
  Out.table(Largest("register_stalls", "cycles"),
            {shareColumn(Dispatch),
             TextColumn("hits", "hits").optional(),
             PerHit("cycles"),
             {"the result of", "producer.instruction", TextColumn::Text, 24},
             TextColumn(
                 "at", [](Cell Row) { return placeOf(Row["producer"]); },
                 TextColumn::Path)
                 .optional(),
             {"held up", "consumer.instruction", TextColumn::Text, 24}});
}

View sqtt::waitsView() {
  View Waits{[](const ViewContext &Context) {
               requireProfile(Context.Analyses).TrackWaits = true;
             },
             profileRecord("Waits", stallFields()), print};
  Waits.HasRankings = true;
  Waits.Example = "capture --top=5";
  return Waits;
}

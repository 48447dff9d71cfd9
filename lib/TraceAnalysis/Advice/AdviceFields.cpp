//===- AdviceFields.cpp - The verdict and advice, as tables ---------------===//

#include "TraceAnalysis/Advice/AdviceFields.h"
#include "TraceAnalysis/Advice/Verdict.h"
#include "TraceAnalysis/Replay/ReplayFields.h"

using namespace llvm;
using namespace sqtt;

static Fields<AdviceFacts> factFields() {
  return Fields<AdviceFacts>("AdviceFacts")
      .add("stall_cycles", Unit::Cycles, "How long `at` waits, on average.",
           &AdviceFacts::StallCycles)
      .add("lead_cycles", Unit::Cycles,
           "How long before a wait its load issues, at the median.",
           &AdviceFacts::LeadCycles)
      .add("slack_cycles", Unit::Cycles,
           "How much sooner that load could issue, or how much later the wait "
           "could come.",
           &AdviceFacts::SlackCycles)
      .add("count", Unit::Count,
           "The instructions that have the problem, or the ways of a bank "
           "conflict.",
           &AdviceFacts::Count)
      .add("access_bytes", Unit::Bytes, "What `at` moves for each lane.",
           &AdviceFacts::AccessBytes)
      .add("unit_share", Unit::Share,
           "How busy the pipe or the SIMDs that the evidence names are.",
           &AdviceFacts::UnitShare)
      .add("excess", "What accesses cost, over the least that they could.",
           &AdviceFacts::Excess)
      .add("waves", Unit::WavesPerSimd, "The waves that a SIMD had.",
           &AdviceFacts::Waves)
      .add("next_waves", Unit::WavesPerSimd, "The waves that it could have.",
           &AdviceFacts::NextWaves);
}

const ViewFields<Advice> &sqtt::adviceFields() {
  static const auto Record =
      ViewFields<Advice>("Advice")
          .add("kind", "The name of the rule that gave it.", &Advice::Kind)
          .add("change", "A fixed name for what to try, such as `hoist_loads`.",
               &Advice::Change)
          .add("page", "The tab of the HTML report that shows the evidence.",
               &Advice::Page)
          .add("problem", "What costs time.", &Advice::Problem)
          .add("evidence", "What in the trace shows it.", &Advice::Evidence)
          .add("cure", "What to try.", &Advice::Suggestion)
          .add("share", Unit::Share,
               "The part of the SIMDs' time that the problem takes. It is null "
               "for advice on the whole launch, and on addresses.",
               &Advice::Share)
          .add("most_gain", Unit::Share,
               "The most of that time which the change could save, within the "
               "limits. Gains do not add up.",
               &Advice::MaxGain)
          .add(
              "gain", gainFields(),
              "What it is likely to save. It is null if the trace cannot tell.",
              &Advice::Gain)
          .add("is_replayed", "Whether `gain` comes from a replay.",
               &Advice::IsReplayed)
          .add("what_if",
               "The flags with which `sqtt what-if` replays the change, if it "
               "can.",
               &Advice::WhatIf)
          .add("facts", factFields(),
               "The figures of the evidence. Those that do not apply are null.",
               &Advice::Facts)
          .add("at", instructionFields(), "The instruction that shows it best.",
               &Advice::Inst)
          .add("related", instructionFields(),
               "The instructions that `at` waits for, or that are to move.",
               &Advice::Related);
  return Record;
}

const ViewFields<DispatchProfile> &sqtt::verdictFields() {
  static const auto Judged =
      Fields<Verdict>("Verdict")
          .add("bound",
               "A unit, as `sqtt limits` names it, if one is near its peak. "
               "Otherwise the kind of time that there is most of.",
               &Verdict::Bound)
          .add("share", Unit::Share,
               "The part of that unit's peak, or else of the critical path. "
               "With selectors, or without code, it is of the SIMDs' time.",
               &Verdict::Share)
          .add("nearest_limit", "The unit that is nearest to its peak.",
               [](auto &Found) {
                 return Found.Nearest ? Found.Nearest->name() : "";
               })
          .nullIfEmpty()
          .add("headroom", Unit::Share,
               "The most time that can be saved without asking less of it.",
               &Verdict::Headroom)
          .add("is_at_limit", "Whether little is left to gain.",
               &Verdict::IsAtLimit)
          .add("is_typical",
               "Whether the traced waves lived about as long as the others.",
               &Verdict::IsTypical)
          .add("text", "The verdict in words.", &Verdict::Text)
          .add("caveats", "The reasons why it may mislead.", &Verdict::Caveats);
  static const auto Record = ViewFields<DispatchProfile>().add(
      "verdict", Judged,
      "What bounds the kernel. It is null if no instruction was traced.",
      [](auto &, auto &Context) { return judge(Context); });
  return Record;
}

static std::string joinTexts(Cell List) {
  return join(map_range(List.items(), std::mem_fn(&Cell::text)), " ");
}

void sqtt::printVerdict(TextWriter &Out, Cell Dispatch) {
  Cell Found = Dispatch["verdict"];
  if (Found.isNull())
    return;
  Out.labelled("Verdict", Found["text"].text());
  if (!Found["caveats"].empty())
    Out.labelled("But", joinTexts(Found["caveats"]));
}

static std::string describeHope(Cell Piece) {
  constexpr size_t MaxFlags = 2;
  if (Piece["gain"].isNull())
    return "Unknown, because tracing addresses changes the timing.";
  std::string Text = describeGain(Piece["gain"]) + " of the time";
  if (!Piece["is_replayed"].boolean())
    return Text + ", by its share of the cycles.";
  Cell Flags = Piece["what_if"];
  return Text + ", by replay" +
         (Flags.empty() || Flags.size() > MaxFlags
              ? "."
              : " (what-if " + joinTexts(Flags) + ").");
}

void sqtt::printAdvice(TextWriter &Out, Cell Dispatch) {
  if (Dispatch["advice"].empty() && Dispatch["has_code"].boolean())
    Out.blankLine().paragraph(
        formatv("Nothing stands out: no change that sqtt knows would gain "
                "{0:P0}.",
                MinGainForAdvice));
  for (auto [Index, Piece] : enumerate(Dispatch["advice"].items())) {
    std::string Number = utostr(Index + 1) + ". ", Indent(Number.size(), ' ');
    Out.blankLine().paragraph(Piece["problem"].text() + ". " +
                                  Piece["evidence"].text(),
                              Number + "Saw   ");
    Out.paragraph(Piece["cure"].text(), Indent + "Try   ");
    Out.paragraph(describeHope(Piece), Indent + "Gain  ");
  }
}

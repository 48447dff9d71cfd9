//===- FeedbackFields.cpp - What a profile says, as tables ----------------===//

#include "PGO/Feedback.h"
#include "TraceAnalysis/Core/Heading.h"

using namespace llvm;
using namespace sqtt;

/// Adds a ranking whose rows have \p Counts, and a place in the source.
template <typename Row>
static Fields<Feedback, size_t> &
addRanking(Fields<Feedback, size_t> &Record, StringRef Name, StringRef Meaning,
           std::vector<Row> Feedback::*Rows, Fields<Row> &Counts) {
  Counts.add("source", sourceFields(), "Its line.", &Row::Line)
      .add("function", "Its function.",
           [](const Row &Counted) { return Counted.Line.Function; })
      .nullIfEmpty();
  return Record.add(Name, Counts, Meaning,
                    [=](const Feedback &Counts, size_t Top) {
                      return ArrayRef(Counts.*Rows).take_front(Top);
                    });
}

/// The getter of a count. Counters may saturate, so they need all 64 bits.
template <typename Row> static auto countOf(uint64_t Row::*Count) {
  return [=](const Row &Counted) { return UInt64{Counted.*Count}; };
}

Fields<Feedback, size_t> sqtt::feedbackFields() {
  auto IsFromCounters = [](const Feedback &Counts) {
    return !Counts.IsFromTrace;
  };
  auto Record =
      Fields<Feedback, size_t>("Feedback")
          .include(versionFields(), Itself)
          .add("kind", "`samples` from a trace, or `counters` from a dump.",
               [](auto &Counts) {
                 return Counts.IsFromTrace ? "samples" : "counters";
               })
          .add("unit", "What is counted, in words.",
               [](auto &Counts) {
                 return Counts.IsFromTrace ? "executions by a traced wave"
                                           : "lanes; waves for branches";
               })
          .add("sample_bits", Unit::Count,
               "For counters, one work-group in two to this power was counted.",
               &Feedback::SampleBits)
          .onlyIf(IsFromCounters)
          .omittedIfNull()
          .add(
              "switches", Unit::Count,
              "The switches that ran, of which it is not measured whether they "
              "split a wave.",
              &Feedback::Switches);
  for (auto [Name, Meaning, Count] :
       {std::tuple("waves_covered", "For samples, the traced waves.",
                   &Feedback::Waves),
        std::tuple("instruction_records",
                   "Their instructions that were counted.",
                   &Feedback::CountedRecords),
        std::tuple("without_pc",
                   "The instructions that were left out for want of a pc.",
                   &Feedback::RecordsWithoutPc),
        std::tuple("without_line",
                   "The instructions that were left out for want of a line.",
                   &Feedback::RecordsWithoutLine)})
    Record.add(Name, Unit::Count, Meaning, Count)
        .onlyIf(&Feedback::IsFromTrace)
        .omittedIfNull();
  using Block = Feedback::Block;
  addRanking(
      Record, "blocks", "The basic blocks, the hottest first.",
      &Feedback::Blocks,
      Fields<Block>()
          .add("count", Unit::Count, "Its executions.", countOf(&Block::Count))
          .add("in_full_waves", Unit::Count,
               "The executions in which all lanes were active.",
               [](auto &Counted) {
                 return valueIf(Counted.InFullWaves.has_value(),
                                UInt64{Counted.InFullWaves.value_or(0)});
               }));
  using Loop = Feedback::Loop;
  addRanking(Record, "loops", "The loops, the hottest first.", &Feedback::Loops,
             Fields<Loop>()
                 .add("entries", Unit::Count, "How often it was entered.",
                      countOf(&Loop::Entries))
                 .add("iterations", Unit::Count, "Its iterations, added up.",
                      countOf(&Loop::Iterations))
                 .add("mean_trips", Unit::Count,
                      "The iterations for each entry.", [](auto &Counted) {
                        return double(Counted.Iterations) /
                               double(Counted.Entries);
                      }));
  using Branch = Feedback::Branch;
  addRanking(
      Record, "branches",
      "For counters, the two-way branches, the most divergent first.",
      &Feedback::Branches,
      Fields<Branch>()
          .add("all_true", Unit::Count, "The waves whose lanes all took it.",
               countOf(&Branch::AllTrue))
          .add("all_false", Unit::Count, "The waves of which no lane took it.",
               countOf(&Branch::AllFalse))
          .add("split", Unit::Count, "The waves whose lanes went both ways.",
               countOf(&Branch::Split)))
      .onlyIf(IsFromCounters);
  return Record;
}

void sqtt::printFeedback(TextWriter &Out, Cell Counted) {
  auto PrintRanking = [&](ArrayRef<Cell> Rows, std::vector<TextColumn> Columns,
                          const char *Title) {
    auto Line = [](Cell Row) {
      return Row["source"].isNull() ? "(no line)" : formatCell(Row["source"]);
    };
    Columns.insert(Columns.end(), {{Title, Line, TextColumn::Path, 24},
                                   {"function", "function", TextColumn::Name}});
    Out.table(Rows, Columns);
  };
  bool IsFromTrace = Counted["branches"].isNull();
  const char *Executors = IsFromTrace ? "waves" : "lanes";
  auto InFullWaves = [](Cell Block) {
    Cell Full = Block["in_full_waves"];
    return Full.isNull() ? ""
                         : percentage(Full.count(), Block["count"].count());
  };
  PrintRanking(Counted["blocks"].items(),
               {{Executors, "count"}, {"in full waves", InFullWaves}}, "block");
  PrintRanking(Counted["loops"].items(),
               {{Executors, "entries"}, {"mean trips", "mean_trips"}}, "loop");
  std::vector<Cell> Divergent = Counted["branches"].items();
  erase_if(Divergent, [](Cell Branch) { return !Branch["split"].count(); });
  auto SplitShare = [](Cell Branch) {
    uint64_t Split = Branch["split"].count();
    return percentage(Split, SaturatingAdd(Branch["all_true"].count(),
                                           Branch["all_false"].count(), Split));
  };
  PrintRanking(Divergent,
               {{"waves split", "split"},
                {"share", SplitShare},
                {"all true", "all_true"},
                {"all false", "all_false"}},
               "divergent branch");
  if (IsFromTrace)
    Out.blankLine().paragraph(
        "A trace does not tell which branches split a wave; counters do.");
  else if (Divergent.empty())
    Out.blankLine().paragraph(Counted["blocks"].empty()
                                  ? "Nothing was counted."
                                  : "No two-way branch split a wave.");
  if (uint64_t Switches = Counted["switches"].count())
    Out.paragraph("Not measured: whether a switch split a wave (" +
                  Twine(Switches) + " ran).");
}

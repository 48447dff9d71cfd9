//===- CriticalPathView.cpp - What sets the duration? ---------------------===//

#include "TraceAnalysis/Replay/CriticalPath.h"
#include "TraceAnalysis/Replay/ReplayFields.h"

using namespace llvm;
using namespace sqtt;

static ViewFields<PathLink> linkFields(StringRef Name) {
  return ViewFields<PathLink>(Name)
      .add("cause",
           "The name of a cause, or `run` for instructions that follow each "
           "other.",
           &PathLink::Kind)
      .add("description", "The cause in words.",
           [](auto &Link) { return describeCause(Link.Kind); })
      .add("from", instructionFields(),
           "The instruction at whose issue it begins.", &PathLink::From)
      .add("to", instructionFields(), "The instruction at whose issue it ends.",
           &PathLink::To)
      .add("cycles", Unit::Cycles, "Its length.", &PathLink::Cycles);
}

static ViewFields<CriticalPath> pathFields() {
  return ViewFields<CriticalPath>()
      .add("causes", causeFields(), "The path's cycles. Each has one cause.",
           [](const CriticalPath &Path, auto &Context) {
             return ArrayRef(Path.Causes).take_front(Context.Options.Top);
           })
      .add("links",
           linkFields("PathLink")
               .add("count", Unit::Count, "How often it is on the path.",
                    &PathLink::Count),
           "The waiting between each two instructions, the longest first.",
           [](const CriticalPath &Path, auto &Context) {
             return ArrayRef(Path.Links).take_front(Context.Options.Top);
           })
      .add("repetitions", Unit::Count, "How often the path repeats, or 1.",
           &CriticalPath::Repetitions)
      .add("chain",
           linkFields("ChainLink")
               .add("start", Unit::Cycles,
                    "When it begins, after the start of the first wave.",
                    &PathLink::Start)
               .add("simd", "The SIMD of the wave in which it ends.",
                    [](auto &Link) { return Link.Wave.Simd; })
               .add("slot", "That wave's slot.",
                    [](auto &Link) { return Link.Wave.Slot; })
               .add("instructions", Unit::Count, "The instructions on it.",
                    &PathLink::Count)
               .add("matrix_cycles", Unit::Cycles,
                    "The part of it that matrix instructions take.",
                    &PathLink::MatrixCycles),
           "One typical repetition in order, or else the whole path. Short "
           "links are folded into runs.",
           &CriticalPath::Chain);
}

static std::string describeEnd(Cell Instruction) {
  if (Instruction.isNull())
    return "";
  StringRef Text = Instruction["instruction"].text();
  return formatv("{0:x} {1}", Instruction["pc.address"].count(),
                 Instruction["kind"].text() == "wait" ? Text
                                                      : Text.split(' ').first);
}

static std::string describeLink(Cell Link) {
  if (Link["cause"].text() != "run")
    return Link["description"].text().str();
  std::string Text = counted(Link["instructions"].count(), "instruction");
  if (uint64_t Matrix = Link["matrix_cycles"].count())
    Text += formatv(", {0:P0} matrix", double(Matrix) / Link["cycles"].real());
  return Text;
}

static void print(TextWriter &Out, Cell Dispatch, const ViewOptions &) {
  if (!printReplayHeading(Out, Dispatch,
                          "Shader cycles. A share is of the path, which is as "
                          "long as the replay."))
    return;
  uint64_t Cycles = Dispatch["replay.replayed_cycles"].count();
  TextColumn Share = TextColumn::share("share", "cycles", Cycles);
  auto End = [](StringRef Title, StringRef Field) {
    return TextColumn(
        Title.str(), [=](Cell Link) { return describeEnd(Link[Field]); },
        TextColumn::Text, 28);
  };
  auto Notable = [&](Cell Rows) {
    std::vector<Cell> Kept = Rows.items();
    erase_if(Kept,
             [&](Cell Row) { return 100 * Row["cycles"].count() < Cycles; });
    return Kept;
  };
  Out.table(Notable(Dispatch["causes"]),
            causeColumns({Share}, "of the path", 20));
  Out.table(Notable(Dispatch["links"]),
            {Share,
             {"times", "count"},
             {"longest links", "cause", TextColumn::Word},
             End("from", "from"),
             End("to", "to")});
  uint64_t Repetitions = Dispatch["repetitions"].count();
  Out.blankLine().paragraph(
      Repetitions > 1
          ? formatv("The path repeats {0:N} times. This is a typical "
                    "repetition. Each link begins where the one above ends.",
                    Repetitions)
                .str()
          : "This is the whole path. Each link begins where the one above "
            "ends.");
  Out.table(
      Dispatch["chain"].items(),
      {{"cycles", "cycles"},
       {"SIMD", "simd"},
       TextColumn("slot", "slot").optional(),
       {"link", describeLink, TextColumn::Word},
       End("ends at", "to"),
       TextColumn("source", "to.source", TextColumn::Path, 20).optional()},
      /*IsAttached=*/true);
}

View sqtt::criticalPathView() {
  auto Record = ViewFields<DispatchProfile>()
                    .include(replayFields(), Itself)
                    .include(pathFields(), [](auto &, auto &Context) {
                      const Forecaster &Replays = forecasterIn(Context);
                      return Replays.script() ? findCriticalPath(Replays)
                                              : CriticalPath();
                    });
  View Path{requireReplay, profileRecord("CriticalPath", Record), print};
  Path.Parameters = {replayedInstructionsFlag()};
  Path.CheckFlags = checkReplayedInstructions;
  Path.HasRankings = true;
  return Path;
}

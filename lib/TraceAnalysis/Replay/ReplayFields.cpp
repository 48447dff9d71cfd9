//===- ReplayFields.cpp - What the views of a replay share ----------------===//

#include "TraceAnalysis/Replay/ReplayFields.h"

using namespace llvm;
using namespace sqtt;

const Fields<GainRange> &sqtt::gainFields() {
  static const auto Record =
      Fields<GainRange>("Gain")
          .add("low", Unit::Share, "The cautious estimate.", &GainRange::Low)
          .add("high", Unit::Share, "The hopeful estimate.", &GainRange::High)
          .shownAs(describeGain);
  return Record;
}

std::string sqtt::describeGain(Cell Gain) {
  long Low = std::lround(100 * Gain["low"].real()),
       High = std::lround(100 * Gain["high"].real());
  return Low == High ? formatv("{0}%", High).str()
                     : formatv("{0}% to {1}%", Low, High).str();
}

const ViewFields<DispatchProfile> &sqtt::replayFields() {
  static const auto Sample =
      Fields<Forecaster>("Replay")
          .add("engine", "The shader engine whose traced unit was replayed.",
               [](auto &Replays) { return Replays.Profile.Recording.Engine; })
          .add("waves", Unit::Count, "The waves that were replayed.",
               [](auto &Replays) { return Replays.script()->Waves.size(); })
          .add("instructions", Unit::Count, "Their instructions.",
               [](auto &Replays) { return Replays.script()->Steps.size(); })
          .add("is_cut", "Whether the unit ran more instructions than those.",
               [](auto &Replays) { return Replays.Profile.Recording.IsCut; })
          .add("traced_cycles", Unit::Cycles,
               "The time from their first start to their last end.",
               [](auto &Replays) { return Replays.script()->TracedCycles; })
          .add("replayed_cycles", Unit::Cycles,
               "The same in a replay that changes nothing.",
               &Forecaster::ReplayedCycles)
          .nullUnless(&Forecaster::script);
  static const auto Record = ViewFields<DispatchProfile>().add(
      "replay", Sample, "What was replayed. It is null without code.",
      [](auto &, auto &Context) -> auto & { return forecasterIn(Context); });
  return Record;
}

bool sqtt::printReplayHeading(TextWriter &Out, Cell Dispatch, StringRef Units) {
  if (!printProfileHeading(Out, Dispatch, Units))
    return false;
  Cell Replay = Dispatch["replay"];
  if (Replay.isNull()) {
    Out.paragraph("these waves cannot be replayed, because the trace lacks "
                  "too much of them.",
                  "note: ");
    return false;
  }
  bool IsCut = Replay["is_cut"].boolean();
  Out.blankLine().labelled(
      "Replay",
      formatv(
          "{0}{1} of {2} in engine {3}.{4} They took {5:N} cycles, and "
          "take {6:N} when replayed as they are.",
          IsCut ? "The first " : "",
          counted(Replay["instructions"].count(), "instruction"),
          counted(Replay["waves"].count(), "wave"), Replay["engine"].count(),
          IsCut ? " --instructions takes more." : "",
          Replay["traced_cycles"].count(), Replay["replayed_cycles"].count()));
  return true;
}

Parameter sqtt::replayedInstructionsFlag() {
  return {"instructions", Parameter::Count, "count",
          "The most instructions to replay (default: 131072)"};
}

static size_t replayedInstructions(const Arguments &Flags) {
  return Flags.number<size_t>("instructions").value_or(DefaultReplayedEvents);
}

void sqtt::requireReplay(const ViewContext &Context) {
  requireForecast(Context, replayedInstructions(Context.Options.Flags));
}

Error sqtt::checkReplayedInstructions(const Arguments &Flags) {
  constexpr size_t Least = 64, Most = 1 << 24;
  size_t Count = replayedInstructions(Flags);
  if (Count >= Least && Count <= Most)
    return Error::success();
  return createStringError(
      formatv("--instructions takes a number from {0} to {1:N}", Least, Most));
}

//===- WhatIfView.cpp - What would a change gain? -------------------------===//

#include "TraceAnalysis/Replay/ReplayFields.h"
#include "TraceAnalysis/Replay/Slack.h"

using namespace llvm;
using namespace sqtt;

namespace {
/// One --drop-wait, or one --earlier with its cycles.
struct Request {
  std::string Flag;
  CodePlace Where;
  std::optional<int64_t> Earlier;
};

/// How the waves' cycles at one instruction changed.
struct Shift {
  const StaticInstruction *Inst = nullptr;
  int64_t Before = 0, After = 0;
};

struct Outcome {
  std::vector<const StaticInstruction *> Changed, NeededWaits;
  std::optional<int64_t> Cycles;
  std::optional<GainRange> Gain;
  std::vector<Shift> Shifts;
};
} // namespace

static Expected<std::vector<Request>> readRequests(const Arguments &Flags) {
  constexpr int64_t MaxEarlier = 1'000'000'000;
  std::vector<Request> Requests;
  for (const std::string &Value : Flags.list("drop-wait")) {
    std::optional<CodePlace> Where = CodePlace::parse(Value);
    if (!Where)
      return createStringError("--drop-wait takes a pc or a line, such as "
                               "0x2230 or gemm.py:97, and not '" +
                               Value + "'");
    Requests.push_back({"--drop-wait=" + Value, *Where, std::nullopt});
  }
  for (const std::string &Value : Flags.list("earlier")) {
    auto [PlaceText, CyclesText] = StringRef(Value).rsplit(':');
    std::optional<CodePlace> Where = CodePlace::parse(PlaceText);
    int64_t Cycles = 0;
    if (!Where || !to_integer(CyclesText.trim(), Cycles, 10) || Cycles < 0 ||
        Cycles > MaxEarlier)
      return createStringError("--earlier takes a pc or a line and then "
                               "cycles, such as 0x2220:400, and not '" +
                               Value + "'");
    Requests.push_back({"--earlier=" + Value, *Where, Cycles});
  }
  return Requests;
}

static Expected<double> readLatency(const Arguments &Flags) {
  constexpr double MaxFactor = 1000;
  double Factor = 1;
  if (to_float(StringRef(Flags.text("latency", "1")).trim(), Factor) &&
      Factor >= 0 && Factor <= MaxFactor)
    return Factor;
  return createStringError("--latency takes a factor from 0 to 1000, such as "
                           "0.5, and not '" +
                           Flags.text("latency") + "'");
}

/// Adds the edits of \p Wanted to \p Changes.
static Error applyRequest(const DispatchProfile &Profile, const Request &Wanted,
                          Scenario &Changes) {
  const StaticInstruction *Unfit = nullptr;
  std::vector<const StaticInstruction *> Targets, LoadsOfWaits;
  for (const auto &[Where, Row] : Profile.Instructions) {
    if (!Row.Inst || !(Wanted.Where.Address
                           ? Wanted.Where.isAt(Where)
                           : Wanted.Where.isAt(Profile.Model->lineOf(Where))))
      continue;
    Unfit = Row.Inst;
    auto Wait = Profile.Waits.find(Where);
    if (Wanted.Earlier
            ? isMemory(Row.kind()) && !Row.Inst->writesMemory()
            : Row.kind() == InstKind::Wait ||
                  (Row.kind() == InstKind::Barrier && Wanted.Where.Address))
      Targets.push_back(Row.Inst);
    else if (Wanted.Earlier && Wait != Profile.Waits.end())
      append_range(LoadsOfWaits, loadsOf(Wait->second));
  }
  if (Targets.empty())
    Targets = LoadsOfWaits;
  for (const StaticInstruction *Inst : Targets) {
    Edit &Change = Changes.Edits[Inst->Where];
    Change.IsDropped = !Wanted.Earlier;
    Change.Earlier = Wanted.Earlier.value_or(0);
  }
  if (!Targets.empty())
    return Error::success();
  StringRef Needed = Wanted.Earlier ? "load, or wait for a load" : "wait";
  std::string Problem =
      !Unfit ? formatv("no traced wave ran an instruction there{0}; sqtt waits "
                       "lists the "
                       "waits and their loads",
                       Profile.Options.TheSlice.isWhole()
                           ? ""
                           : " in the selected part")
                   .str()
      : Wanted.Where.Address
          ? formatv("`{0}` is no {1}", Unfit->Text, Needed).str()
          : formatv("that line has no {0}", Needed).str();
  return createStringError(
      formatv("{0} does not fit dispatch {1} of '{2}': {3}", Wanted.Flag,
              Profile.Info.Number, Profile.Info.Process, Problem));
}

static Expected<Scenario> readScenario(const ViewContext &Context) {
  Scenario Changes;
  std::vector<Request> Requests;
  if (Error Err = readRequests(Context.Options.Flags).moveInto(Requests))
    return Err;
  if (Error Err =
          readLatency(Context.Options.Flags).moveInto(Changes.MemoryLatency))
    return Err;
  // Without code, the heading says what is missing.
  if (profileIn(Context).hasCode())
    for (const Request &Wanted : Requests)
      if (Error Err = applyRequest(profileIn(Context), Wanted, Changes))
        return Err;
  return Changes;
}

static std::vector<Shift> findShifts(const Forecaster &Replays,
                                     ArrayRef<StepTiming> Changed) {
  std::map<Pc, Shift> ByPc;
  for (auto [Executed, Before, After] :
       zip(Replays.script()->Steps, Replays.Timings, Changed))
    if (const StaticInstruction *Inst = Replays.script()->instOf(Executed)) {
      Shift &Sum = ByPc[Inst->Where];
      Sum = {Inst, Sum.Before + Before.Cycles, Sum.After + After.Cycles};
    }
  std::vector<Shift> Shifts;
  copy_if(make_second_range(ByPc), std::back_inserter(Shifts),
          [](const Shift &Sum) { return Sum.Before != Sum.After; });
  rankBy(Shifts,
         [](const Shift &Sum) { return std::abs(Sum.After - Sum.Before); });
  return Shifts;
}

static Outcome tryChanges(const DispatchProfile &Profile,
                          const ViewContext &Context) {
  const Forecaster &Replays = forecasterIn(Context);
  Scenario Changes =
      expectedToOptional(readScenario(Context)).value_or(Scenario());
  Outcome Result;
  if (!Replays.script() ||
      (Changes.Edits.empty() && Changes.MemoryLatency == 1))
    return Result;
  for (const auto &[Where, Change] : Changes.Edits) {
    Result.Changed.push_back(Profile.Model->at(Where));
    auto Wait = Profile.Waits.find(Where);
    if (Change.IsDropped &&
        (Wait == Profile.Waits.end() ||
         2 * Wait->second.NeedlessCycles <= Wait->second.TotalCycles))
      Result.NeededWaits.push_back(Result.Changed.back());
  }
  Buffer<StepTiming> Timings;
  Result.Cycles = replay(*Replays.script(), Changes, &Timings);
  if (!Result.Cycles)
    return Result;
  Result.Shifts = findShifts(Replays, Timings);
  if (std::optional<GainRange> Gain = Replays.gainOf(Changes))
    Result.Gain = Gain->cappedAt(Replays.Peaks.Whole.headroom());
  return Result;
}

static ViewFields<Outcome> outcomeFields() {
  return ViewFields<Outcome>()
      .add("changed", instructionFields(),
           "The waits that were dropped, and the loads that were moved.",
           &Outcome::Changed)
      .add("needed_waits", instructionFields(),
           "Those of the waits on which the code after them seems to rely.",
           &Outcome::NeededWaits)
      .add("changed_cycles", Unit::Cycles,
           "The length of the replay with the changes. It is null if none was "
           "given.",
           &Outcome::Cycles)
      .add("gain", gainFields(),
           "The part of the time that the kernel would save. It allows for the "
           "limits and, without --latency, for the load on device memory.",
           &Outcome::Gain)
      .add("shifts",
           ViewFields<Shift>("Shift")
               .include(instructionFields(), &Shift::Inst)
               .add("before", Unit::Cycles,
                    "The replayed waves' time there, without the changes.",
                    &Shift::Before)
               .add("after", Unit::Cycles, "The same with the changes.",
                    &Shift::After),
           "The instructions whose time changed, the largest change first.",
           [](const Outcome &Result, auto &Context) {
             return ArrayRef(Result.Shifts).take_front(Context.Options.Top);
           });
}

static std::string describeOutcome(Cell Dispatch, bool KeepsLatency) {
  if (Dispatch["gain"].isNull())
    return "It is unknown, because the replayed instructions do not include "
           "the changed ones.";
  double High = Dispatch["gain.high"].real();
  return High < -0.005
             ? formatv("None. The kernel would take {0:P0} longer.", -High)
                   .str()
             : describeGain(Dispatch["gain"]) + " of the time, allowing for " +
                   (KeepsLatency ? "the load on device memory and for " : "") +
                   "the limits.";
}

static void print(TextWriter &Out, Cell Dispatch, const ViewOptions &Options) {
  if (!printReplayHeading(Out, Dispatch,
                          "Shader cycles. Those of an instruction are added up "
                          "over the replayed waves."))
    return;
  if (Dispatch["changed_cycles"].isNull())
    return Out.labelled("Changed", "Nothing. Give --drop-wait, --earlier or "
                                   "--latency to try a change.");
  Out.labelled("Changed", formatv("They take {0:N} cycles with the changes.",
                                  Dispatch["changed_cycles"].count()));
  Out.labelled("Gain",
               describeOutcome(Dispatch, !Options.Flags.has("latency")));
  for (Cell Wait : Dispatch["needed_waits"].items())
    Out.paragraph(formatv("the code after `{0}` at {1} seems to rely on it, so "
                          "this gain may not be within reach.",
                          Wait["instruction"].text(), formatCell(Wait["pc"])),
                  "note: ");
  auto ChangeOf = [](Cell Row) {
    return int64_t(Row["after"].count() - Row["before"].count());
  };
  std::vector<Cell> Shifts = Dispatch["shifts"].items();
  int64_t Largest = Shifts.empty() ? 0 : std::abs(ChangeOf(Shifts.front()));
  erase_if(Shifts,
           [&](Cell Row) { return 50 * std::abs(ChangeOf(Row)) < Largest; });
  Out.table(Shifts, {{"before", "before"},
                     {"after", "after"},
                     {"change",
                      [&](Cell Row) {
                        return (ChangeOf(Row) < 0 ? "-" : "+") +
                               grouped(std::abs(ChangeOf(Row)));
                      }},
                     {"pc", "pc", TextColumn::Word},
                     {"instruction", "instruction", TextColumn::Text, 30},
                     {"source", "source", TextColumn::Path, 20}});
}

View sqtt::whatIfView() {
  View WhatIf = LimitFlags::addTo(
      {requireReplay,
       profileRecord("WhatIf", ViewFields<DispatchProfile>()
                                   .include(replayFields(), Itself)
                                   .include(outcomeFields(), tryChanges)),
       print});
  WhatIf.Parameters.insert(
      WhatIf.Parameters.begin(),
      {{"drop-wait", Parameter::Text, "pc",
        "Let waves pass this wait or barrier at once, or the waits of a "
        "file:line",
        Parameter::Repeated},
       {"earlier", Parameter::Text, "pc:cycles",
        "Issue this load, or the loads of this wait, so many cycles sooner",
        Parameter::Repeated},
       {"latency", Parameter::Text, "factor",
        "Multiply the latency of device memory by this"},
       replayedInstructionsFlag()});
  WhatIf.CheckFlags = [](const Arguments &Flags) {
    return joinErrors(
        joinErrors(readRequests(Flags).takeError(),
                   readLatency(Flags).takeError()),
        joinErrors(checkReplayedInstructions(Flags), LimitFlags::check(Flags)));
  };
  WhatIf.CheckDispatch = [](const ViewContext &Context) {
    return joinErrors(LimitFlags::checkDispatch(Context),
                      readScenario(Context).takeError());
  };
  WhatIf.HasRankings = true;
  WhatIf.Example = "capture --drop-wait=0x2230";
  return WhatIf;
}

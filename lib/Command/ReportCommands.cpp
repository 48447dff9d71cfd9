//===- ReportCommands.cpp - sqtt report and sqtt diff ---------------------===//

#include "Command/Commands.h"
#include "Export/Html/HtmlReport.h"
#include "Support/Files/OutputFile.h"
#include "TraceAnalysis/Diff/FollowRegions.h"
#include "TraceAnalysis/Limits/LimitFlags.h"
#include "TraceAnalysis/Memory/MemoryUse.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

static std::vector<Parameter> withReportFlags(unsigned Groups,
                                              std::vector<Parameter> Specific) {
  Specific.insert(Specific.end(),
                  {{"o", Parameter::Text, "file", "Write an HTML report"},
                   {"full-waves", Parameter::Text,
                    "[engine:]first[-last]|engine:all|all|none,...",
                    "The waves whose every instruction the timeline holds",
                    Parameter::CommaSeparated},
                   assumedWidthParameter()});
  return withSharedFlags(Groups | SliceFlags | SourceFlags,
                         std::move(Specific));
}

static std::optional<WaveRange> parseWaveRange(StringRef Text) {
  WaveRange Range;
  if (Text.contains(':') && (Text.consumeInteger(10, Range.Engine.emplace()) ||
                             !Text.consume_front(":")))
    return std::nullopt;
  if (Text == "all")
    return Range;
  auto [First, Last] = Text.split('-');
  if (to_integer(First, Range.First, 10) &&
      to_integer(Text.contains('-') ? Last : First, Range.Last, 10) &&
      Range.First <= Range.Last)
    return Range;
  return std::nullopt;
}

static Expected<HtmlReport> createReport(const Arguments &Flags,
                                         const Frontend &Client,
                                         size_t Dispatches,
                                         uint64_t TraceBytes = 0) {
  if (Error Err = Page::checkSupport())
    return Err;
  Expected<ViewOptions> Views = readViewOptions(Flags, Client);
  if (!Views)
    return Views.takeError();
  ReportOptions Options{Views->Sources, std::nullopt, Dispatches, TraceBytes,
                        Flags};
  std::vector<WaveRange> Ranges;
  for (StringRef Given : Flags.list("full-waves")) {
    std::string Text = Given.trim().lower();
    if (std::optional<WaveRange> Range = parseWaveRange(Text))
      Ranges.push_back(*Range);
    else if (Text != "none")
      return createStringError("--full-waves takes such as 0-7, 2:0-7, 2:all, "
                               "all or none, and not '" +
                               Given + "'");
  }
  if (Flags.has("full-waves"))
    Options.DetailedWaves = std::move(Ranges);
  return HtmlReport(std::move(Options));
}

static Error writeReport(HtmlReport &Report, const Arguments &Flags,
                         Frontend &Client) {
  if (!Report.hasDetailedWaves() &&
      any_of(Flags.list("full-waves"), [](StringRef Text) {
        return !is_contained({"none", "all"}, Text.trim().lower());
      }))
    return createStringError("--full-waves names no traced wave; sqtt dump "
                             "--waves lists them");
  const EmbeddedSources &Sources = Report.sources();
  OverwriteGuard Guard;
  for (const std::string &Place : Sources.PlacesTried)
    Guard.addInput(Place, "the kernel's source");
  if (Error Err = Guard.checkOutput(Flags.text("o")))
    return Err;
  Client.diagnose(Report.diagnostics());
  Client.onStage("writing the report", 1);
  if (Error Err = writeOutput(Flags.text("o"), [&](raw_ostream &OS) {
        Report.write(OS);
        return Error::success();
      }))
    return Err;
  Client.diagnose(Sources.Diagnostics);
  Client.listSources(Sources.Origins);
  return Error::success();
}

static Error runReport(const Arguments &Flags, Frontend &Client) {
  if (Flags.text("o").empty())
    return createStringError("name the report's file with -o");
  if (Error Err = LimitFlags::check(Flags))
    return Err;
  Expected<CommandSelection> Selection =
      CommandSelection::create(Flags, Client);
  if (!Selection)
    return Selection.takeError();
  if (Error Err = Selection->requireAtMost(HtmlReport::MaxDispatches))
    return Err;
  if (Error Err = Selection->checkOutput(Flags.text("o")))
    return Err;
  if (Error Err = Selection->checkNotEmpty())
    return Err;
  uint64_t TraceBytes = 0;
  for (const DispatchFiles &Files : Selection->Dispatches)
    TraceBytes += Capture(Files, Selection->Options).traceBytes();
  Expected<HtmlReport> Report =
      createReport(Flags, Client, Selection->Dispatches.size(), TraceBytes);
  if (!Report)
    return Report.takeError();
  if (Error Err = Selection->forEach(2, [&](Capture &TheCapture) -> Error {
        AnalysisSet Analyses(TheCapture, Selection->Decode,
                             Selection->TheSlice);
        Report->require(Analyses);
        Analyses.run();
        if (Error Err =
                LimitFlags::checkDispatch({Analyses, {SIZE_MAX, {}, Flags}}))
          return Err;
        Selection->diagnose(profileOf(Analyses).Info);
        Report->add(Analyses);
        return Error::success();
      }))
    return Err;
  return writeReport(*Report, Flags, Client);
}

Command sqtt::reportCommand() {
  return {CaptureOperands,
          "capture -o report.html",
          withReportFlags(0, LimitFlags::parameters().vec()),
          {},
          runReport};
}

/// Profiles one side of a comparison, and adds it to \p Report if there is one.
static Expected<ProfileSnapshot>
takeSnapshot(const CommandSelection &Selection, StringRef Path,
             const Arguments &Flags, std::optional<HtmlReport> &Report) {
  if (Error Err = Selection.requireAtMost(1))
    return createFileError(Path, std::move(Err));
  std::vector<ProfileSnapshot> Only;
  if (Error Err = Selection.forEach(Report ? 2 : 1, [&](Capture &TheCapture) {
        AnalysisSet Analyses(TheCapture, Selection.Decode, Selection.TheSlice);
        ProfileOptions &Profile = requireProfile(Analyses);
        Profile.TrackLoops = Profile.TrackWaits = Profile.TrackVariance = true;
        requireMemoryUse(Analyses, readAssumedWidth(Flags));
        requireScopes(Analyses, /*WithDetail=*/false);
        if (Report)
          Report->require(Analyses);
        Analyses.run();
        Only.emplace_back(profileOf(Analyses), memoryUseOf(Analyses),
                          scopesOf(Analyses));
        if (Report)
          Report->add(Analyses);
        return Error::success();
      }))
    return Err;
  if (Only.front().Waves)
    return std::move(Only.front());
  Selection.diagnose(Only.front().Info);
  return createFileError(
      Path, createStringError("it has no traced instruction to compare"));
}

/// Regions name places in the first capture. This gives \p Later the same code
/// in the second, which takes a profile of the whole of each.
static Error moveRegions(CommandSelection Earlier, CommandSelection &Later,
                         const Arguments &Flags) {
  if (Later.TheSlice.Regions.empty())
    return Error::success();
  CommandSelection WholeLater = Later;
  Earlier.TheSlice = WholeLater.TheSlice = {};
  std::optional<HtmlReport> NoReport;
  auto Before = takeSnapshot(Earlier, Flags.Operands[0], Flags, NoReport);
  if (!Before)
    return Before.takeError();
  auto After = takeSnapshot(WholeLater, Flags.Operands[1], Flags, NoReport);
  if (!After)
    return After.takeError();
  Later.TheSlice.Regions =
      followRegions(*Before, *After, Later.TheSlice.Regions);
  return Error::success();
}

static CaptureSelector readSecondCapture(const Arguments &Flags) {
  CaptureSelector Second = readCaptureSelector(Flags);
  Second.Paths = {Flags.Operands[1]};
  Second.Dispatch = Flags.text("after-dispatch", Second.Dispatch);
  Second.Process = Flags.text("after-process", Second.Process);
  if (Flags.has("after-agent"))
    Second.Agent = Flags.number<uint64_t>("after-agent");
  if (Flags.has("after-code-object"))
    Second.Objects = Flags.list("after-code-object");
  return Second;
}

/// Applies --fail-above, whose value is \p Limit.
static Error checkSlowdown(const Comparison &Compared, double Limit,
                           const Arguments &Flags, Frontend &Client) {
  if (!Compared.hasVerdict())
    return createFileError(
        Flags.Operands[Compared.Before->Info.IsIncomplete ? 0 : 1],
        createStringError("data was lost, so --fail-above cannot judge it"));
  // Needless loads look like more work, so different work is no excuse.
  bool WorkDiffers = Compared.Work.Relation == WorkComparison::Different;
  const CycleChange &Verdict = Compared.verdict();
  double Percent = 100 * Verdict.difference() / Verdict.Before;
  if (!Verdict.isSignificant() || Percent <= Limit) {
    if (WorkDiffers)
      Client.diagnose({{Diagnostic::Warning, "different_work",
                        "--fail-above judged the times of two captures that "
                        "did different work"}});
    return Error::success();
  }
  Client.ExitStatus = 2;
  return createStringError(
      formatv("the second capture takes {0:f1}% more cycles, and the limit is "
              "{1:f1}%{2}",
              Percent, Limit,
              WorkDiffers ? "; note that the two did different work" : ""));
}

static Error runDiff(const Arguments &Flags, Frontend &Client) {
  if (Flags.Operands.size() != 2)
    return createStringError("diff takes two captures: one from before a "
                             "change, and one from after it");
  double Limit = 0;
  if (!to_float(StringRef(Flags.text("fail-above", "0")).rtrim('%'), Limit) ||
      !(Limit >= 0))
    return createStringError("--fail-above takes a percentage of 0 or more");
  Expected<ViewOptions> Options = readViewOptions(Flags, Client);
  if (!Options)
    return Options.takeError();
  std::string ReportPath = Flags.text("o");
  std::optional<HtmlReport> Report;
  if (!ReportPath.empty())
    if (Error Err = createReport(Flags, Client, 2).moveInto(Report))
      return Err;

  CaptureSelector First = readCaptureSelector(Flags);
  First.Paths.pop_back();
  auto Earlier = CommandSelection::create(Flags, Client, First);
  if (!Earlier)
    return Earlier.takeError();
  auto Later =
      CommandSelection::create(Flags, Client, readSecondCapture(Flags));
  if (!Later)
    return Later.takeError();
  if (Error Err = Later->guardInputs().checkNotInput(ReportPath))
    return Err;
  if (Error Err = Earlier->checkOutput(ReportPath))
    return Err;
  if (Error Err = moveRegions(*Earlier, *Later, Flags))
    return Err;
  Client.onStage("decoding the first capture", 0.5);
  auto Before = takeSnapshot(*Earlier, Flags.Operands[0], Flags, Report);
  if (!Before)
    return Before.takeError();
  Client.onStage("decoding the second capture", 1);
  auto After = takeSnapshot(*Later, Flags.Operands[1], Flags, Report);
  if (!After)
    return After.takeError();

  Comparison Compared = compare(*Before, *After);
  if (Report) {
    Report->add(Compared);
    if (Error Err = writeReport(*Report, Flags, Client))
      return Err;
  }
  if (ReportPath != "-")
    if (Error Err =
            Client.show(comparisonFields().tabulate(Compared, Options->Top),
                        [&](TextWriter &Out, Cell Record) {
                          printComparison(Out, Record, Options->Top);
                        }))
      return Err;
  return Flags.has("fail-above") ? checkSlowdown(Compared, Limit, Flags, Client)
                                 : Error::success();
}

Command sqtt::diffCommand() {
  return {
      "<capture before> <capture after>",
      "before after --fail-above=2",
      withReportFlags(
          TopFlag,
          {{"fail-above", Parameter::Text, "percent",
            "Exit with 2 if the second is slower by more than this, and than "
            "noise"},
           {"after-dispatch", Parameter::Text, "number",
            "The second capture's dispatch, if it differs"},
           {"after-process", Parameter::Text, "prefix",
            "The second capture's process, if it differs"},
           {"after-agent", Parameter::WideCount, "number",
            "The second capture's GPU, if it differs"},
           {"after-code-object", Parameter::Text, "file[,...]",
            "The second capture's code, if it differs", Parameter::Repeated}}),
      {comparisonFields().schema()},
      runDiff};
}

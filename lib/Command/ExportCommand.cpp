//===- ExportCommand.cpp - sqtt export ------------------------------------===//

#include "Capture/Files/FileNames.h"
#include "Command/Commands.h"
#include "Export/FoldedStacks.h"
#include "Export/Perfetto/Trace.h"
#include "Export/Rocprofv3/StatisticsCsv.h"
#include "Export/Rocprofv3/ViewerFolder.h"
#include "Support/Files/OutputFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace sqtt;

static Error exportCsv(const CommandSelection &Selection, raw_ostream &OS) {
  return Selection.forEach(1, [&](Capture &TheCapture) {
    Statistics Sums = gatherStatistics(TheCapture, Selection.Decode);
    Selection.diagnose(Sums.Info);
    printStatisticsCsv(OS, Sums);
    return Error::success();
  });
}

/// Several dispatches are added up.
static Error exportFolded(const CommandSelection &Selection, raw_ostream &OS) {
  FoldedStacks Stacks;
  if (Error Err = Selection.forEach(1, [&](Capture &TheCapture) {
        AnalysisSet Analyses(TheCapture, Selection.Decode, Selection.TheSlice);
        requireScopes(Analyses, /*WithDetail=*/false);
        Analyses.run();
        Selection.diagnose(scopesOf(Analyses).Info);
        Stacks.add(scopesOf(Analyses));
        return Error::success();
      }))
    return Err;
  Stacks.print(OS);
  return Error::success();
}

static Error exportPerfetto(CommandSelection &Selection, const Arguments &Flags,
                            raw_ostream &OS) {
  if (OS.is_displayed())
    return createStringError("--format=perfetto is binary, and not for a "
                             "terminal; name a file with -o");
  bool IsSliced = !Selection.TheSlice.isWhole();
  PerfettoTrace Trace(
      OS,
      {Selection.Decode,
       valueIf(IsSliced || Flags.has("instructions"), Selection.TheSlice),
       Flags.has("cycles"), Selection.TheSlice.Regions},
      Selection.Dispatches.size());
  // The export applies the slice as it goes, with no pass to find it.
  Selection.TheSlice = {};
  if (Error Err = Selection.forEach(2, [&](Capture &TheCapture) {
        Selection.diagnose(Trace.add(TheCapture));
        return Error::success();
      }))
    return Err;
  if (IsSliced && !Trace.instructions())
    return createStringError("no instruction lies in the chosen part; sqtt "
                             "dump --waves lists the waves");
  return Error::success();
}

/// The user named only \p Output, so a link within it may lead anywhere.
static Error refuseLinksBelow(StringRef Output, StringRef Path) {
  for (; Path.size() > Output.size(); Path = Path.rsplit('/').first)
    if (sys::fs::is_symlink_file(Path))
      return createFileError(
          Path, createStringError("it is a link, which sqtt does not follow; "
                                  "remove it, or choose another folder"));
  return Error::success();
}

/// Several dispatches get a folder each, named as rocprofv3 names them.
static Error exportViewer(const CommandSelection &Selection,
                          const Arguments &Flags, Frontend &Client) {
  Expected<ViewOptions> Options = readViewOptions(Flags, Client);
  if (!Options)
    return Options.takeError();
  ViewerJob Job{Selection.Decode, Options->Sources, Selection.guardInputs()};
  std::string Output = Flags.text("o");
  bool HasSeveral = Selection.Dispatches.size() > 1;
  std::set<std::string> TakenPaths;
  Error Result = Selection.forEach(2, [&](Capture &TheCapture) -> Error {
    if (!TheCapture.format() && HasSeveral) {
      Selection.diagnose(decodeWithoutStitching(TheCapture));
      return Error::success();
    }
    std::string Path = Output;
    if (HasSeveral) {
      const DispatchFiles &Files = TheCapture.files();
      std::string Name =
          "/" + viewerFolderName(Files.Agent.value_or(0), Files.Number);
      for (unsigned Twin = 1; !TakenPaths.insert(Path + Name).second; ++Twin)
        Path = Output + "/process_" + std::to_string(Twin);
      Path += Name;
    }
    if (Error Err = refuseLinksBelow(Output, Path))
      return Err;
    Expected<DispatchInfo> Info = exportViewerFolder(TheCapture, Job, Path);
    if (Info)
      Selection.diagnose(*Info);
    return Info.takeError();
  });
  if (!Result || HasSeveral) {
    Client.diagnose(Job.Embedded.Diagnostics);
    Client.listSources(Job.Embedded.Origins);
  }
  return Result;
}

static Error runExport(const Arguments &Flags, Frontend &Client) {
  std::string Format = Flags.text("format"), Output = Flags.text("o", "-");
  if (Format.empty())
    return createStringError(
        "say what to write with --format; see sqtt export --help");
  for (StringRef Flag :
       {"cycles", "instructions", "simd", "wave", "from", "to"})
    if (Format != "perfetto" && Flags.has(Flag))
      return createStringError(
          "--cycles, --instructions, --simd, --wave, --from "
          "and --to need --format=perfetto");
  if ((Flags.has("region") || Flags.has("regions")) && Format != "perfetto" &&
      Format != "folded")
    return createStringError(
        "regions need --format=perfetto or --format=folded");
  if (Format == "ui" && (Output == "-" || Output.empty()))
    return createStringError("--format=ui writes a folder; name it with -o");
  Expected<CommandSelection> Selection =
      CommandSelection::create(Flags, Client);
  if (!Selection)
    return Selection.takeError();
  if (Error Err = Selection->checkNotEmpty())
    return Err;
  Client.onStage("exporting", 1);
  if (Format == "ui")
    return exportViewer(*Selection, Flags, Client);
  if (Error Err = Format == "csv"
                      ? Selection->checkOutput(Output, FileKind::Table)
                      : Selection->checkOutput(Output))
    return Err;
  if (Format == "csv")
    if (Error Err = Selection->requireAtMost(1))
      return Err;
  return writeOutput(Output, [&](raw_ostream &OS) {
    if (Format == "perfetto")
      return exportPerfetto(*Selection, Flags, OS);
    return (Format == "csv" ? exportCsv : exportFolded)(*Selection, OS);
  });
}

Command sqtt::exportCommand() {
  return {
      CaptureOperands,
      "capture --format=perfetto -o timeline.pftrace",
      withSharedFlags(
          SourceFlags | RegionFlags,
          {{"format", Parameter::Choice, "csv|folded|perfetto|ui",
            "rocprofv3's statistics file; marked scopes as stacks for a flame "
            "graph; a timeline; or the folder that AMD's viewer opens"},
           {"o", Parameter::Text, "path", "The file or folder to write"},
           {"cycles", Parameter::Switch, "",
            "perfetto: let a nanosecond stand for a cycle"},
           {"instructions", Parameter::Switch, "",
            "perfetto: add the instructions of traced waves"},
           {"simd", Parameter::Count, "0..3",
            "perfetto: add this SIMD's instructions"},
           {"wave", Parameter::WideCount, "number",
            "perfetto: add this wave's instructions, in each engine"},
           {"from", Parameter::Cycle, "cycle",
            "perfetto: add instructions from this time on"},
           {"to", Parameter::Cycle, "cycle",
            "perfetto: add instructions before this time"}}),
      {},
      runExport};
}

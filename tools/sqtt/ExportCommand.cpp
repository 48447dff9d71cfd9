//===- ExportCommand.cpp - sqtt export ------------------------------------===//

#include "Capture/Files/FileNames.h"
#include "Commands.h"
#include "Export/FoldedStacks.h"
#include "Export/Perfetto/Trace.h"
#include "Export/Rocprofv3/StatisticsCsv.h"
#include "Export/Rocprofv3/ViewerFolder.h"
#include "Selection.h"
#include "SourceFlags.h"
#include "Support/AnyCaseParser.h"
#include "Support/OutputFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace sqtt;

namespace {
enum class Formats : uint8_t { Csv, Folded, Perfetto, Viewer };
} // namespace

static EnumFlag<Formats> Format(
    "format", cl::desc("What to write"),
    cl::values(clEnumValN(Formats::Csv, "csv", "rocprofv3's statistics file"),
               clEnumValN(Formats::Folded, "folded",
                          "Marked scopes, as stacks for a flame graph"),
               clEnumValN(Formats::Perfetto, "perfetto",
                          "A timeline of waves, scopes and counters"),
               clEnumValN(Formats::Viewer, "ui",
                          "The folder that AMD's viewer opens")),
    cl::sub(commands().Export), cl::cat(commands().Options));
static cl::opt<std::string> OutputPath("o", cl::value_desc("path"),
                                       cl::init("-"),
                                       cl::desc("The file or folder to write"),
                                       cl::sub(commands().Export),
                                       cl::cat(commands().Options));

#define OWN cl::sub(commands().Export), cl::cat(commands().Options)
static cl::opt<bool>
    InCycles("cycles", cl::desc("perfetto: let a nanosecond stand for a cycle"),
             OWN);
static cl::opt<bool>
    Instructions("instructions",
                 cl::desc("perfetto: add the instructions of traced waves"),
                 OWN);
static cl::opt<unsigned>
    Simd("simd", cl::value_desc("0..3"),
         cl::desc("perfetto: add this SIMD's instructions"), OWN);
static cl::opt<uint64_t>
    OneWave("wave", cl::value_desc("number"),
            cl::desc("perfetto: add this wave's instructions, in each engine"),
            OWN);
static cl::opt<int64_t>
    From("from", cl::value_desc("cycle"), cl::init(Slice().From),
         cl::desc("perfetto: add instructions from this time on"), OWN);
static cl::opt<int64_t>
    To("to", cl::value_desc("cycle"), cl::init(Slice().To),
       cl::desc("perfetto: add instructions before this time"), OWN);
#undef OWN

static Error exportCsv(Capture &TheCapture, const DecodeOptions &Options) {
  Statistics Data = gatherStatistics(TheCapture, Options);
  printDiagnosticsToStderr(Data.Info);
  return writeOutput(OutputPath, [&](raw_ostream &OS) {
    printStatisticsCsv(OS, Data);
    return Error::success();
  });
}

// Several dispatches are added up.
static Error exportFolded(Selection &Chosen) {
  FoldedStacks Stacks;
  if (Error Why = Chosen.forEach(1, [&](Capture &TheCapture) {
        ScopeProfile Data =
            profileScopes(TheCapture, {Chosen.Decode, /*WithDetail=*/false});
        printDiagnosticsToStderr(Data.Info);
        Stacks.add(Data);
        return Error::success();
      }))
    return Why;
  return writeOutput(OutputPath, [&](raw_ostream &OS) {
    Stacks.print(OS);
    return Error::success();
  });
}

/// The user named only the output, so a link within it may lead anywhere.
static Error refuseLinksBelowOutput(StringRef Path) {
  for (; Path.size() > OutputPath.size(); Path = Path.rsplit('/').first)
    if (sys::fs::is_symlink_file(Path))
      return createFileError(
          Path, createStringError("it is a link, which sqtt does not follow; "
                                  "remove it, or choose another folder"));
  return Error::success();
}

// Several dispatches get a folder each, named as rocprofv3 names them.
static Error exportViewer(Selection &Chosen) {
  ViewerJob Job{Chosen.Decode, {}, Chosen.guardInputs()};
  if (Error Why = sourcesFromFlags().moveInto(Job.Sources))
    return Why;
  std::set<std::string> Taken;
  Error Result = Chosen.forEach(2, [&](Capture &TheCapture) -> Error {
    if (!TheCapture.format() && Chosen.size() > 1) {
      printDiagnosticsToStderr(decodeWithoutStitching(TheCapture));
      return Error::success();
    }
    std::string Path = OutputPath;
    if (Chosen.size() > 1) {
      std::string Name =
          "/" + viewerFolderName(TheCapture.files().Agent.value_or(0),
                                 TheCapture.files().Number);
      for (unsigned Twin = 1; !Taken.insert(Path + Name).second; ++Twin)
        Path = OutputPath + "/process_" + std::to_string(Twin);
      Path += Name;
    }
    if (Error Why = refuseLinksBelowOutput(Path))
      return Why;
    Expected<DispatchInfo> Info = exportViewerFolder(TheCapture, Job, Path);
    if (Info)
      printDiagnosticsToStderr(*Info);
    return Info.takeError();
  });
  if (!Result || Chosen.size() > 1)
    listSources(Job.Embedded);
  return Result;
}

static Expected<PerfettoOptions> perfettoFromFlags() {
  if (Simd > 3)
    return createStringError("--simd is 0, 1, 2 or 3");
  if (From >= To)
    return createStringError("--from must come before --to");
  Slice Part{std::nullopt, std::nullopt, "", From, To};
  if (Simd.getNumOccurrences())
    Part.Simd = Simd;
  if (OneWave.getNumOccurrences())
    Part.Wave = OneWave;
  PerfettoOptions Options;
  Options.InCycles = InCycles;
  if (Instructions || !Part.isWhole())
    Options.Instructions = Part;
  if (Format != Formats::Perfetto && (InCycles || Options.Instructions))
    return createStringError("--cycles, --instructions, --simd, --wave, --from "
                             "and --to need --format=perfetto");
  return Options;
}

static Error writePerfetto(raw_ostream &OS, Selection &Chosen,
                           PerfettoOptions Options) {
  if (OS.is_displayed())
    return createStringError("--format=perfetto is binary, and not for a "
                             "terminal; name a file with -o");
  Options.Waves = Chosen.Decode;
  PerfettoTrace Trace(OS, Options, Chosen.size());
  if (Error Why = Chosen.forEach(2, [&](Capture &TheCapture) {
        printDiagnosticsToStderr(Trace.add(TheCapture));
        return Error::success();
      }))
    return Why;
  if (!Options.Instructions.value_or(Slice()).isWhole() &&
      !Trace.instructions())
    return createStringError("no instruction lies in the chosen part; sqtt "
                             "dump --waves lists the waves");
  return Error::success();
}

Error sqtt::runExport() {
  if (!Format.getNumOccurrences())
    return createStringError(
        "say what to write with --format; see sqtt export --help");
  Expected<PerfettoOptions> Timeline = perfettoFromFlags();
  if (!Timeline)
    return Timeline.takeError();
  if (Format == Formats::Viewer && (OutputPath == "-" || OutputPath.empty()))
    return createStringError("--format=ui writes a folder; name it with -o");
  Expected<Selection> Chosen = Selection::fromFlags();
  if (!Chosen)
    return Chosen.takeError();
  if (Error Why = Chosen->checkNotEmpty())
    return Why;
  if (Format == Formats::Viewer)
    return exportViewer(*Chosen);
  if (Error Why = Format == Formats::Csv
                      ? Chosen->checkOutput(OutputPath, FileKind::Table)
                      : Chosen->checkOutput(OutputPath))
    return Why;
  if (Format == Formats::Perfetto)
    return writeOutput(OutputPath, [&](raw_ostream &OS) {
      return writePerfetto(OS, *Chosen, *Timeline);
    });
  if (Format == Formats::Folded)
    return exportFolded(*Chosen);
  if (Error Why = Chosen->requireOne())
    return Why;
  return Chosen->forEach(1, [&](Capture &TheCapture) {
    return exportCsv(TheCapture, Chosen->Decode);
  });
}

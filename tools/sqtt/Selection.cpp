//===- Selection.cpp - From the command line to open captures -------------===//

#include "Selection.h"
#include "Commands.h"
#include "Progress.h"
#include "Support/OutputFile.h"
#include "Table/TextTable.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Parallel.h"

using namespace llvm;
using namespace sqtt;

#define SHARED cl::sub(commands().OnCaptures), cl::cat(commands().Options)
static cl::list<std::string> Paths(cl::Positional, cl::OneOrMore,
                                   cl::desc("<folder, .att or .rgp file>..."),
                                   SHARED);
static cl::list<std::string>
    Objects("code-object", cl::value_desc("file[,id=N][,base=ADDR][,cpu=NAME]"),
            cl::desc("Code that the trace ran; may be repeated"), SHARED);
static cl::opt<std::string> Number("dispatch", cl::value_desc("number"),
                                   cl::desc("Only this dispatch"), SHARED);
static cl::opt<std::string>
    Kernel("kernel", cl::value_desc("text"),
           cl::desc("Only kernels whose names contain this"), SHARED);
static cl::opt<std::string>
    Process("process", cl::value_desc("prefix"),
            cl::desc("Only this process: its pid, or other file prefix"),
            SHARED);
static cl::opt<uint64_t> Agent("agent", cl::value_desc("number"),
                               cl::desc("Only this GPU"), SHARED);
static cl::list<unsigned> Engines("engine", cl::value_desc("number,..."),
                                  cl::CommaSeparated,
                                  cl::desc("Only these shader engines"),
                                  SHARED);
static cl::opt<std::string>
    Compat("compat", cl::value_desc("0.1.6"), cl::init("default"),
           cl::desc("Give the numbers of that release of AMD's decoder"),
           SHARED);
static cl::opt<bool>
    AssumeEntry("assume-entry",
                cl::desc("Start waves that have no program address at the "
                         "first instruction of the only code object"),
                SHARED);
static cl::opt<unsigned>
    Jobs("jobs", cl::value_desc("number"),
         cl::desc("Threads to use (default: one for each core)"), SHARED);
#undef SHARED

#define SLICE cl::sub(commands().OnSlices), cl::cat(commands().Options)
static cl::opt<unsigned> Simd("simd", cl::value_desc("0..3"),
                              cl::desc("Only this SIMD"), SLICE);
static cl::opt<uint64_t>
    OneWave("wave", cl::value_desc("number"),
            cl::desc("Only the wave with this number in its engine"), SLICE);
static cl::opt<std::string> Scope("scope", cl::value_desc("name"),
                                  cl::desc("Only within this marked scope"),
                                  SLICE);
static cl::opt<int64_t> From("from", cl::value_desc("cycle"),
                             cl::init(Slice().From),
                             cl::desc("Only from this time on"), SLICE);
static cl::opt<int64_t> To("to", cl::value_desc("cycle"), cl::init(Slice().To),
                           cl::desc("Only before this time"), SLICE);
#undef SLICE

static cl::opt<unsigned>
    Top("top", cl::value_desc("number"),
        cl::desc("Rows in a ranking; 0 for all (default: 10; in JSON, all)"),
        cl::sub(commands().WithRankings), cl::cat(commands().Options));

size_t sqtt::topRows() {
  constexpr size_t Usual = 10;
  if (Top)
    return Top;
  return Top.getNumOccurrences() || commands().AsJson ? SIZE_MAX : Usual;
}

static Expected<Slice> sliceFromFlags() {
  Slice Part{std::nullopt, std::nullopt, Scope, From, To};
  if (Simd.getNumOccurrences())
    Part.Simd = Simd;
  if (OneWave.getNumOccurrences())
    Part.Wave = OneWave;
  if (Simd > 3)
    return createStringError("--simd is 0, 1, 2 or 3");
  if (From >= To)
    return createStringError("--from must come before --to");
  return Part;
}

CaptureSelector sqtt::namesFromFlags() {
  return {Paths, Objects, Number, Process,
          Agent.getNumOccurrences() ? std::optional(Agent.getValue())
                                    : std::nullopt};
}

unsigned sqtt::textWidth() {
  constexpr unsigned Narrowest = 72, WithoutTerminal = 100;
  unsigned Columns = terminalColumns(/*FileDescriptor=*/1);
  return Columns ? std::max(Columns, Narrowest) : WithoutTerminal;
}

void sqtt::printDiagnosticsToStderr(const DispatchInfo &Info) {
  std::vector<Diagnostic> Diagnostics = Info.Diagnostics;
  erase_if(Diagnostics, [](const Diagnostic &Own) {
    return Own.Severity == Diagnostic::Note && !Own.IsAlwaysShown;
  });
  if (Info.IsIncomplete)
    Diagnostics.push_back(
        {Diagnostic::Note, "", "data was lost, so counts are lower bounds"});
  printDiagnostics(errs(), Diagnostics, textWidth());
}

Expected<Selection> Selection::from(const CaptureSelector &Names) {
  Selection Own;
  if (Error Why = sliceFromFlags().moveInto(Own.Part))
    return Why;
  parallel::strategy = hardware_concurrency(Jobs);
  parallel::strategy.Limit = true;
  DispatchSelector Choice{Names, Kernel, Compat, Engines, AssumeEntry};
  Choice.NameWidth = textWidth() - 2;
  if (Error Why = Own.select(Choice))
    return Why;
  return Own;
}

OverwriteGuard Selection::guardInputs() const {
  OverwriteGuard Guard;
  auto Add = [&](const Twine &Path) {
    Guard.addInput(Path, "part of the capture");
  };
  std::set<const ObjectFile *> ListsSeen;
  for (const DispatchFiles &Files : Dispatches) {
    for (const EngineFile &Engine : Files.Engines)
      Add(Engine.File.path());
    if (ListsSeen.insert(Files.Objects.begin()).second)
      for (const ObjectFile &Object : Files.Objects)
        Add(Object.File.path());
    for (const char *Ending : {"_agent_info.csv", "_kernel.txt"})
      Add(Files.Process + Ending);
    if (!Files.ViewerFolder.empty())
      for (const char *Name : {"code", "filenames", "snapshots"})
        Add(Files.ViewerFolder + "/" + Name + ".json");
  }
  return Guard;
}

/// A trace may have any name, and only the decoder knows one by its contents.
static bool holdsTrace(StringRef Path) {
  InputFile File(Path.str());
  StringRef Contents = Path != "-" && sys::fs::is_regular_file(Path)
                           ? expectedToOptional(File.open()).value_or("")
                           : "";
  return identifyTrace({Contents.data(), Contents.size()}).Format.has_value();
}

Error Selection::checkOutput(StringRef Output,
                             ArrayRef<FileKind> Replaceable) const {
  if (Error Why = guardInputs().checkOutput(Output, Replaceable))
    return Why;
  if (holdsTrace(Output))
    return refuseToReplace(Output, FileKind::Trace);
  return Error::success();
}

Error Selection::checkNotEmpty() {
  Error Emptiness = requireWaves();
  if (Emptiness) {
    Capture First(Dispatches.front(), Options);
    printDiagnosticsToStderr(decodeWithoutStitching(First));
  }
  return Emptiness;
}

Error Selection::print(function_ref<void(raw_ostream &)> Write) const {
  if (Error Why = writeOutput("-", [&](raw_ostream &OS) {
        Write(OS);
        return Error::success();
      }))
    return Why;
  return requireWaves();
}

Error Selection::requireAtMost(size_t Count) const {
  if (size() <= Count)
    return Error::success();
  return createStringError(
      "this takes " +
      (Count == 1 ? "one dispatch"
                  : "at most " + utostr(Count) + " dispatches") +
      ", and there are " + Twine(size()) +
      "; choose with --kernel, or with:" + listDispatchFlags(Dispatches));
}

Error Selection::forEach(unsigned Passes,
                         function_ref<Error(Capture &)> Visit) {
  Progress Bar;
  CaptureOptions Own = Options;
  if (Passes)
    Own.OnProgress = [&](uint64_t Bytes) { Bar.advance(Bytes); };
  for (auto [Index, Files] : enumerate(Dispatches)) {
    Capture TheCapture(Files, Own);
    Bar.begin(Index, size(), Passes * TheCapture.traceBytes());
    if (Error Why = Visit(TheCapture))
      return Why;
  }
  return Error::success();
}

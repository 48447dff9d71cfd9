//===- RecordCommand.cpp - sqtt record ------------------------------------===//

#include "Commands.h"
#include "Record/CaptureFolder.h"
#include "Record/ChildProcess.h"
#include "Record/Retry.h"
#include "Record/Rocprofv3.h"
#include "Selection.h"
#include "Support/OutputFile.h"
#include "Support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include <csignal>
#include <cstring>

using namespace llvm;
using namespace sqtt;

#define RECORD cl::sub(commands().Record), cl::cat(commands().Options)
static cl::list<std::string>
    Misplaced(cl::Positional, cl::desc("-- <application> [<argument>...]"),
              RECORD);
static cl::opt<std::string>
    Output("o", cl::value_desc("folder"), cl::init("sqtt-capture"),
           cl::desc("A new or empty folder for the capture (default: "
                    "sqtt-capture, with a number if that exists)"),
           RECORD);
static cl::opt<std::string>
    Kernel("kernel", cl::value_desc("regex"),
           cl::desc("Only kernels in whose demangled names this is found"),
           RECORD);
static cl::opt<std::string> ExcludeKernel("exclude-kernel",
                                          cl::value_desc("regex"),
                                          cl::desc("Not these kernels"),
                                          RECORD);
static cl::opt<std::string> Iteration(
    "iteration", cl::value_desc("N[-M],..."),
    cl::desc("Which launches of each kernel, counted from 1 (default: 1)"),
    RECORD);
static cl::opt<bool>
    MayRetry("retry",
             cl::desc("Run the application once more, with better flags, if "
                      "no wave was traced or the trace overflowed"),
             RECORD);
static cl::opt<bool>
    IsDryRun("dry-run", cl::desc("Print the command, and run nothing"), RECORD);
static cl::opt<std::string>
    GpuName("gpu", cl::value_desc("gfxNNN"),
            cl::desc("The GPU to choose flags for (default: this machine's)"),
            RECORD);
static cl::opt<std::string> Profiler("rocprofv3", cl::value_desc("program"),
                                     cl::desc("The rocprofv3 to run"), RECORD);
static cl::list<std::string>
    MoreFlags("rocprofv3-arg", cl::value_desc("word"),
              cl::desc("One more word for rocprofv3; may be repeated"), RECORD);
static cl::opt<unsigned>
    TargetCu("att-target-cu", cl::value_desc("0..15"),
             cl::desc("The CU or WGP whose instructions are traced"), RECORD);
static cl::opt<unsigned>
    SimdSelect("att-simd-select", cl::value_desc("number"),
               cl::desc("Its SIMDs: a mask on gfx9, and one number later"),
               RECORD);
static cl::opt<unsigned>
    EngineMask("att-shader-engine-mask", cl::value_desc("mask"), cl::init(1),
               cl::desc("The shader engines to trace (default: 0x1)"), RECORD);
static cl::opt<std::string>
    BufferSize("att-buffer-size", cl::value_desc("size"),
               cl::desc("For all engines together, such as 512M"), RECORD);
static cl::opt<unsigned>
    Activity("att-activity", cl::value_desc("1..16"),
             cl::desc("On gfx9, sample counters with this period; 8 is usual"),
             RECORD);
static cl::opt<bool>
    SerializeAll("att-serialize-all",
                 cl::desc("Let no other kernel run beside a traced one"),
                 RECORD);
#undef RECORD

static void say(const Twine &Text) {
  errs() << "sqtt: " << printable(Text.str()) << '\n';
}

static Expected<TraceSettings> settingsFromFlags() {
  auto IfGiven = [](const cl::opt<unsigned> &Flag) {
    return Flag.getNumOccurrences() ? std::optional(Flag.getValue())
                                    : std::nullopt;
  };
  TraceSettings Settings;
  if (Error Why = (GpuName.empty() ? findLocalGpu() : gpuNamed(GpuName))
                      .moveInto(Settings.Gpu))
    return Why;
  Settings.Kernel = Kernel;
  Settings.ExcludeKernel = ExcludeKernel;
  Settings.Iteration = Iteration;
  Settings.TargetCu = IfGiven(TargetCu);
  Settings.SimdSelect = IfGiven(SimdSelect);
  Settings.Activity = IfGiven(Activity);
  Settings.EngineMask = EngineMask;
  Settings.SerializeAll = SerializeAll;
  if (BufferSize.getNumOccurrences())
    if (Error Why = parseBufferSize(BufferSize).moveInto(Settings.BufferSize))
      return Why;
  if (Error Why = Settings.complete())
    return Why;
  return Settings;
}

static Expected<Rocprofv3> profilerFromFlags(const char *Argv0) {
  Rocprofv3 Found{"", "", MoreFlags};
  // Each of these would put the files where they are not looked for.
  for (StringRef Word : MoreFlags)
    if (Word.starts_with("-d") || Word.starts_with("--output-directory") ||
        Word == "--")
      return createStringError("--rocprofv3-arg cannot be '" + Word +
                               "'; -o names the capture's folder");
  if (Error Why = findDecoderFolder(sys::fs::getMainExecutable(Argv0, &Output))
                      .moveInto(Found.DecoderFolder))
    return Why;
  if (Error Why = findRocprofv3(Profiler).moveInto(Found.Program)) {
    // The command may be meant for another machine.
    if (!IsDryRun)
      return Why;
    consumeError(std::move(Why));
    Found.Program = Profiler.empty() ? "rocprofv3" : Profiler.getValue();
  }
  return Found;
}

static CaptureSelector namesOf(const CaptureFolder &Folder) {
  CaptureSelector Names;
  Names.Paths = {Folder.name()};
  return Names;
}

/// A capture that cannot be opened gets its error from the summary.
static std::optional<Retry> adviseOn(const CaptureFolder &Folder,
                                     const TraceSettings &Settings) {
  auto Chosen = expectedToOptional(Selection::from(namesOf(Folder)));
  if (!Chosen)
    return std::nullopt;
  std::vector<DispatchInfo> Dispatches;
  consumeError(Chosen->forEach(1, [&](Capture &TheCapture) {
    Dispatches.push_back(decodeWithoutStitching(TheCapture));
    return Error::success();
  }));
  return planRetry(Settings, Dispatches);
}

static Error explainNoTraces(const ChildResult &Result) {
  if (Result.Status)
    return createStringError("no kernel was traced");
  std::string Message = "no kernel was traced: the application launched none";
  if (!Kernel.empty())
    Message += " whose name matches '" + Kernel + "'";
  if (!ExcludeKernel.empty())
    Message += " that is not excluded";
  if (!Iteration.empty())
    Message += " as often as --iteration=" + Iteration + " needs";
  return createStringError(Message + ", or it ended without running its exit "
                                     "handlers, in which rocprofv3 writes");
}

/// Runs the application once, and sets \p Status to its own.
static Expected<ChildResult> trace(ArrayRef<std::string> Command,
                                   const CaptureFolder &Folder, int &Status) {
  Expected<ChildResult> Result = runToEnd(Command);
  Folder.release();
  if (!Result)
    return Result;
  Status = Result->Status;
  if (Result->FatalSignal)
    say("the application was ended by signal " + Twine(Result->FatalSignal) +
        " (" + strsignal(Result->FatalSignal) + ")");
  else if (Status)
    say("the application, or rocprofv3, exited with status " + Twine(Status));
  if (!Folder.holdsTraces())
    return explainNoTraces(*Result);
  say("the capture is in '" + Folder.name() + "'");
  return Result;
}

static Error record(const Rocprofv3 &Tool, const TraceSettings &Settings,
                    CaptureFolder Folder, ArrayRef<std::string> Application,
                    int &Status) {
  Expected<ChildResult> Result =
      trace(Tool.command(Settings, Folder.absolutePath(), Application), Folder,
            Status);
  if (!Result)
    return Result.takeError();
  // A run that failed or was stopped is cut short for that reason.
  std::optional<Retry> Better = Result->Status || Result->StopRequest
                                    ? std::nullopt
                                    : adviseOn(Folder, Settings);
  if (Better && MayRetry) {
    say(Better->Reason + "; running once more with " + Better->Changes);
    if (Error Why = CaptureFolder::claim(Folder.name() + "-retry",
                                         CaptureFolder::IfTaken::AddNumber)
                        .moveInto(Folder))
      return Why;
    Result = trace(
        Tool.command(Better->Settings, Folder.absolutePath(), Application),
        Folder, Status);
    if (!Result)
      return Result.takeError();
  }
  // Ctrl-C is how a long application is ended. The others are meant for this
  // program too.
  if (Result->StopRequest && Result->StopRequest != SIGINT) {
    Status = Status ? Status : 128 + Result->StopRequest;
    return Error::success();
  }
  Error Summarised = runSummary(namesOf(Folder));
  if (Better && !MayRetry)
    say(Better->Reason + ". Record again with " + Better->Changes +
        ", or give --retry to let the application be run twice");
  return Summarised;
}

Error sqtt::runRecord(const char *Argv0, ArrayRef<std::string> Application,
                      int &Status) {
  // LLVM's handlers hide which signals were ignored when this program began,
  // and the application must inherit that.
  sys::unregisterHandlers();
  if (!Misplaced.empty() || Application.empty() || Application[0].empty())
    return createStringError(
        "the application comes after --, as in: sqtt record --kernel=gemm -- "
        "./app");
  Expected<TraceSettings> Settings = settingsFromFlags();
  if (!Settings)
    return Settings.takeError();
  Expected<Rocprofv3> Tool = profilerFromFlags(Argv0);
  if (!Tool)
    return Tool.takeError();
  if (!IsDryRun) {
    if (Error Why = checkRocprofv3(Tool->Program))
      return Why;
    ErrorOr<std::string> Program = sys::findProgramByName(Application[0]);
    if (!Program || !sys::fs::can_execute(*Program))
      return createFileError(
          Application[0],
          createStringError("there is no such program, or it may not be run"));
  }
  Expected<CaptureFolder> Folder = CaptureFolder::claim(
      Output,
      Output.getNumOccurrences() ? CaptureFolder::IfTaken::Fail
                                 : CaptureFolder::IfTaken::AddNumber,
      IsDryRun);
  if (!Folder)
    return Folder.takeError();
  if (!Settings->Gpu.Format)
    say("the driver lists no GPU, so these flags are not chosen for one; "
        "--gpu names it");
  if (!IsDryRun)
    return record(*Tool, *Settings, *Folder, Application, Status);
  return writeOutput("-", [&](raw_ostream &OS) {
    OS << shellCommand(
              Tool->command(*Settings, Folder->absolutePath(), Application))
       << '\n';
    return Error::success();
  });
}

//===- RecordCommand.cpp - sqtt record ------------------------------------===//

#include "Command/Selection.h"
#include "ProgramCommands.h"
#include "Record/CaptureFolder.h"
#include "Record/ChildProcess.h"
#include "Record/Retry.h"
#include "Record/Rocprofv3.h"
#include "Support/Files/OutputFile.h"
#include "Support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include <csignal>
#include <cstring>

using namespace llvm;
using namespace sqtt;

static void say(const Twine &Text) {
  errs() << "sqtt: " << printable(Text.str()) << '\n';
}

static Expected<TraceSettings> readSettings(const Arguments &Flags) {
  TraceSettings Settings;
  std::string Gpu = Flags.text("gpu");
  if (Error Err =
          (Gpu.empty() ? findLocalGpu() : gpuNamed(Gpu)).moveInto(Settings.Gpu))
    return Err;
  Settings.Kernel = Flags.text("kernel");
  Settings.ExcludeKernel = Flags.text("exclude-kernel");
  Settings.Iteration = Flags.text("iteration");
  Settings.TargetCu = Flags.number<unsigned>("att-target-cu");
  Settings.SimdSelect = Flags.number<unsigned>("att-simd-select");
  Settings.Activity = Flags.number<unsigned>("att-activity");
  Settings.EngineMask =
      Flags.number<unsigned>("att-shader-engine-mask").value_or(1);
  Settings.SerializeAll = Flags.has("att-serialize-all");
  if (Flags.has("att-buffer-size"))
    if (Error Err = parseBufferSize(Flags.text("att-buffer-size"))
                        .moveInto(Settings.BufferSize))
      return Err;
  if (Error Err = Settings.complete())
    return Err;
  return Settings;
}

static Expected<Rocprofv3> findProfiler(const Arguments &Flags) {
  Rocprofv3 Tool{"", "", Flags.list("rocprofv3-arg")};
  // Each of these would put the files where they are not looked for.
  for (StringRef Word : Tool.ExtraFlags)
    if (Word.starts_with("-d") || Word.starts_with("--output-directory") ||
        Word == "--")
      return createStringError("--rocprofv3-arg cannot be '" + Word +
                               "'; -o names the capture's folder");
  if (Error Err = findDecoderFolder(sys::fs::getMainExecutable("sqtt", nullptr))
                      .moveInto(Tool.DecoderFolder))
    return Err;
  if (Error Err =
          findRocprofv3(Flags.text("rocprofv3")).moveInto(Tool.Program)) {
    // The command may be meant for another machine.
    if (!Flags.has("dry-run"))
      return Err;
    consumeError(std::move(Err));
    Tool.Program = Flags.text("rocprofv3", "rocprofv3");
  }
  return Tool;
}

static Arguments argumentsFor(const CaptureFolder &Folder) {
  Arguments Named;
  Named.Operands = {Folder.name()};
  return Named;
}

/// A capture that cannot be opened gets its error from the summary.
static std::optional<Retry> adviseOn(const CaptureFolder &Folder,
                                     const TraceSettings &Settings,
                                     Frontend &Client) {
  auto Selection = expectedToOptional(
      CommandSelection::create(argumentsFor(Folder), Client));
  if (!Selection)
    return std::nullopt;
  Client.onStage("checking the capture", 0.25);
  std::vector<DispatchInfo> Dispatches;
  consumeError(Selection->forEach(1, [&](Capture &TheCapture) {
    Dispatches.push_back(decodeWithoutStitching(TheCapture));
    return Error::success();
  }));
  return planRetry(Settings, Dispatches);
}

static Error explainNoTraces(const ChildResult &Result,
                             const TraceSettings &Settings) {
  if (Result.Status)
    return createStringError("no kernel was traced");
  std::string Message = "no kernel was traced: the application launched none";
  if (!Settings.Kernel.empty())
    Message += " whose name matches '" + Settings.Kernel + "'";
  if (!Settings.ExcludeKernel.empty())
    Message += " that is not excluded";
  if (!Settings.Iteration.empty())
    Message += " as often as --iteration=" + Settings.Iteration + " needs";
  return createStringError(Message + ", or it ended without running its exit "
                                     "handlers, in which rocprofv3 writes");
}

/// Runs the application once, and sets \p Status to its own.
static Expected<ChildResult> trace(const Rocprofv3 &Tool,
                                   const TraceSettings &Settings,
                                   ArrayRef<std::string> Application,
                                   const CaptureFolder &Folder, int &Status) {
  Expected<ChildResult> Result =
      runToEnd(Tool.command(Settings, Folder.absolutePath(), Application));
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
    return explainNoTraces(*Result, Settings);
  say("the capture is in '" + Folder.name() + "'");
  return Result;
}

static Error record(const Rocprofv3 &Tool, const TraceSettings &Settings,
                    CaptureFolder Folder, ArrayRef<std::string> Application,
                    bool MayRetry, Frontend &Client) {
  int &Status = Client.ExitStatus;
  Expected<ChildResult> Result =
      trace(Tool, Settings, Application, Folder, Status);
  if (!Result)
    return Result.takeError();
  // A run that failed or was stopped is cut short for that reason.
  std::optional<Retry> Better = Result->Status || Result->StopRequest
                                    ? std::nullopt
                                    : adviseOn(Folder, Settings, Client);
  if (Better && MayRetry) {
    Client.onHandOver();
    say(Better->Reason + "; running once more with " + Better->Changes);
    if (Error Err = CaptureFolder::claim(Folder.name() + "-retry",
                                         CaptureFolder::IfTaken::AddNumber)
                        .moveInto(Folder))
      return Err;
    Result = trace(Tool, Better->Settings, Application, Folder, Status);
    if (!Result)
      return Result.takeError();
  }
  // Ctrl-C is how a long application is ended. The others are meant for this
  // program too.
  if (Result->StopRequest && Result->StopRequest != SIGINT) {
    Status = Status ? Status : 128 + Result->StopRequest;
    return Error::success();
  }
  Error Summarised =
      viewCommand({summaryView()}).run(argumentsFor(Folder), Client);
  if (Better && !MayRetry)
    say(Better->Reason + ". Record again with " + Better->Changes +
        ", or give --retry to let the application be run twice");
  return Summarised;
}

static Error runRecord(const Arguments &Flags, Frontend &Client) {
  // LLVM's handlers hide which signals were ignored when this program began,
  // and the application must inherit that.
  sys::unregisterHandlers();
  ArrayRef<std::string> Application = Flags.Operands;
  bool IsDryRun = Flags.has("dry-run");
  if (Application.size() < 2 || Application.consume_front() != "--" ||
      Application[0].empty())
    return createStringError(
        "the application comes after --, as in: sqtt record --kernel=gemm -- "
        "./app");
  Expected<TraceSettings> Settings = readSettings(Flags);
  if (!Settings)
    return Settings.takeError();
  Expected<Rocprofv3> Tool = findProfiler(Flags);
  if (!Tool)
    return Tool.takeError();
  if (!IsDryRun) {
    if (Error Err = checkRocprofv3(Tool->Program))
      return Err;
    ErrorOr<std::string> Program = sys::findProgramByName(Application[0]);
    if (!Program || !sys::fs::can_execute(*Program))
      return createFileError(
          Application[0],
          createStringError("there is no such program, or it may not be run"));
  }
  Expected<CaptureFolder> Folder =
      CaptureFolder::claim(Flags.text("o", "sqtt-capture"),
                           Flags.has("o") ? CaptureFolder::IfTaken::Fail
                                          : CaptureFolder::IfTaken::AddNumber,
                           IsDryRun);
  if (!Folder)
    return Folder.takeError();
  if (!Settings->Gpu.Format)
    say("the driver lists no GPU, so these flags are not chosen for one; "
        "--gpu names it");
  if (!IsDryRun)
    return record(*Tool, *Settings, *Folder, Application, Flags.has("retry"),
                  Client);
  return writeOutput("-", [&](raw_ostream &OS) {
    OS << shellCommand(
              Tool->command(*Settings, Folder->absolutePath(), Application))
       << '\n';
    return Error::success();
  });
}

Command sqtt::recordCommand() {
  return {
      "-- <application> [<argument>...]",
      "--kernel=gemm -- ./app",
      {{"o", Parameter::Text, "folder",
        "A new or empty folder for the capture (default: sqtt-capture, with a "
        "number if that exists)"},
       {"kernel", Parameter::Text, "regex",
        "Only kernels in whose demangled names this is found"},
       {"exclude-kernel", Parameter::Text, "regex", "Not these kernels"},
       {"iteration", Parameter::Text, "N[-M],...",
        "Which launches of each kernel, counted from 1 (default: 1)"},
       {"retry", Parameter::Switch, "",
        "Run the application once more, with better flags, if no wave was "
        "traced or the trace overflowed"},
       {"dry-run", Parameter::Switch, "", "Print the command, and run nothing"},
       {"gpu", Parameter::Text, "gfxNNN",
        "The GPU to choose flags for (default: this machine's)"},
       {"rocprofv3", Parameter::Text, "program", "The rocprofv3 to run"},
       {"rocprofv3-arg", Parameter::Text, "word",
        "One more word for rocprofv3; may be repeated", Parameter::Repeated},
       {"att-target-cu", Parameter::Count, "0..15",
        "The CU or WGP whose instructions are traced"},
       {"att-simd-select", Parameter::Count, "number",
        "Its SIMDs: a mask on gfx9, and one number later"},
       {"att-shader-engine-mask", Parameter::Count, "mask",
        "The shader engines to trace (default: 0x1)"},
       {"att-buffer-size", Parameter::Text, "size",
        "For all engines together, such as 512M"},
       {"att-activity", Parameter::Count, "1..16",
        "On gfx9, sample counters with this period; 8 is usual"},
       {"att-serialize-all", Parameter::Switch, "",
        "Let no other kernel run beside a traced one"}},
      {},
      runRecord};
}

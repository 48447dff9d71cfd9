//===- sqtt-run.cpp - Run a kernel on the CPU, and trace it ---------------===//

#include "Emulator/Machine/Machine.h"
#include "Emulator/Runtime/KernelChoice.h"
#include "Emulator/Runtime/Results.h"
#include "Support/InitProgram.h"
#include "Support/ProgressLine.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace sqtt::emulator;

static cl::OptionCategory Options("Options");
static cl::opt<std::string>
    InputPath(cl::Positional, cl::Required,
              cl::desc("<program, library, object or bundle>"),
              cl::cat(Options));
static cl::opt<std::string>
    OutputPath("o", cl::value_desc("folder"),
               cl::desc("Where the capture and the buffers go"),
               cl::cat(Options));
static cl::opt<std::string>
    KernelName("kernel", cl::value_desc("name"),
               cl::desc("The kernel, if there are several"), cl::cat(Options));
static cl::opt<std::string> Processor(
    "processor", cl::value_desc("name"),
    cl::desc("Whose code to run, such as gfx942 (default: the file's first)"),
    cl::cat(Options));
static cl::opt<unsigned>
    Unit("unit", cl::value_desc("number"),
         cl::desc("The translation unit, from 1, if several have the kernel"),
         cl::cat(Options));
static cl::opt<std::string>
    Groups("groups", cl::init("1"), cl::value_desc("X[,Y,Z]"),
           cl::desc("The number of work-groups (default 1)"), cl::cat(Options));
static cl::opt<std::string>
    GroupSize("group-size", cl::init("64"), cl::value_desc("X[,Y,Z]"),
              cl::desc("The threads of a work-group (default 64)"),
              cl::cat(Options));
static cl::list<std::string>
    Arguments("arg", cl::value_desc("type=value"),
              cl::desc("The next argument: i32=5, f32=1.5, bytes=HEX, "
                       "buffer=FILE or zeros=BYTES"),
              cl::cat(Options));
static cl::opt<unsigned> LdsBytes("lds", cl::value_desc("bytes"),
                                  cl::desc("Dynamic LDS for each work-group"),
                                  cl::cat(Options));
static cl::opt<unsigned> ComputeUnits(
    "compute-units", cl::init(MachineOptions().ComputeUnits),
    cl::value_desc("1..8"),
    cl::desc("The CUs or WGPs that work-groups are dealt to (default 4)"),
    cl::cat(Options));
static cl::opt<unsigned>
    TracedCu("traced-cu", cl::value_desc("number"),
             cl::desc("The unit whose instructions are traced (default 0)"),
             cl::cat(Options));
static cl::opt<uint64_t>
    MaxInstructions("max-instructions",
                    cl::init(MachineOptions().MaxInstructions),
                    cl::value_desc("count"),
                    cl::desc("The most instructions that all waves together "
                             "may run (default 50 million)"),
                    cl::cat(Options));
static cl::opt<bool>
    LogsAccesses("log-accesses",
                 cl::desc("List each wave's memory accesses in waves.jsonl"),
                 cl::cat(Options));
static cl::opt<bool>
    IgnoresWaitStates("ignore-wait-states",
                      cl::desc("Run on although a wait state is missing"),
                      cl::cat(Options));

static Error parseSize(const cl::opt<std::string> &Flag,
                       std::array<uint32_t, 3> &Size) {
  for (auto [Axis, Text] : enumerate(to_vector(split(Flag, ','))))
    if (Axis == Size.size() || !to_integer(Text, Size[Axis], 10) || !Size[Axis])
      return createStringError(
          "--" + Flag.ArgStr + " " + Flag +
          ": give up to three numbers above 0, as in 16,16");
  return Error::success();
}

static Expected<LaunchOptions> readFlags() {
  LaunchOptions Launch;
  Launch.LdsBytes = LdsBytes;
  if (Error Err = joinErrors(parseSize(Groups, Launch.Groups),
                             parseSize(GroupSize, Launch.GroupSize)))
    return Err;
  if (ComputeUnits > MachineOptions::MaxComputeUnits ||
      TracedCu >= ComputeUnits)
    return createStringError(
        "there are 1 to 8 compute units, and --traced-cu must be one of them");
  for (const std::string &Text : Arguments)
    if (Error Err =
            Argument::parse(Text).moveInto(Launch.Arguments.emplace_back()))
      return Err;
  return Launch;
}

/// Writes \p Text with its lines and tabs, and nothing else that a terminal
/// would obey.
static void printSafely(raw_ostream &OS, StringRef Text) {
  while (!Text.empty()) {
    size_t End = std::min(Text.find_first_of("\n\t"), Text.size());
    OS << sqtt::printable(Text.take_front(End)) << Text.substr(End, 1);
    Text = Text.substr(End + 1);
  }
}

static void printForKernel(StringRef Text, bool IsError) {
  printSafely(IsError ? errs() : outs(), Text);
  outs().flush();
}

static sqtt::OverwriteGuard guardInputs() {
  sqtt::OverwriteGuard Guard;
  Guard.addInput(InputPath);
  for (StringRef Text : Arguments)
    if (Text.consume_front_insensitive("buffer="))
      Guard.addInput(Text);
  return Guard;
}

static Error runKernel() {
  if (OutputPath.empty())
    return createStringError("name the capture's folder with -o");
  Expected<LaunchOptions> Flags = readFlags();
  if (!Flags)
    return Flags.takeError();
  auto File = MemoryBuffer::getFileOrSTDIN(InputPath);
  if (!File)
    return createFileError(InputPath, File.getError());
  sqtt::ProgressLine Progress("sqtt-run");
  Progress.beginStage("running the kernel");
  Expected<KernelChoice> Choice =
      chooseKernel((*File)->getBuffer(), {Processor, Unit}, KernelName);
  if (!Choice)
    return createFileError(InputPath, Choice.takeError());
  if (!Choice->Note.empty())
    printSafely(WithColor::note(errs(), "sqtt-run"), Choice->Note + '\n');
  Expected<Executable> Kernel =
      Executable::read(Choice->Object, Choice->Symbol);
  if (!Kernel)
    return createFileError(InputPath, Kernel.takeError());
  Expected<KernelLaunch> Launch =
      KernelLaunch::create(std::move(*Kernel), std::move(*Flags));
  if (!Launch)
    return createFileError(InputPath, Launch.takeError());

  std::string WaveLog;
  raw_string_ostream OS(WaveLog);
  uint64_t Waves = 0, Instructions = 0, Words = 0;
  double AllWaves =
      double(Launch->groupCount()) *
      double(divideCeil(Launch->groupSize(), Launch->Kernel.waveSize()));
  auto Trace = run(*Launch,
                   {ComputeUnits, TracedCu, MaxInstructions, LogsAccesses,
                    IgnoresWaitStates, printForKernel},
                   [&](const Wave &W) {
                     printWave(OS, W);
                     Progress.advance(double(++Waves) / AllWaves);
                     Instructions += W.Instructions;
                     Words += W.TraceWords;
                   });
  if (!Trace)
    return createFileError(InputPath, Trace.takeError());
  Progress.beginStage("writing the results");
  if (Error Err = writeResults(OutputPath, *Launch, Choice->Object, *Trace,
                               WaveLog, guardInputs()))
    return Err;
  outs() << formatv("Waves: {0:N}. Instructions: {1:N}. Trace words: {2:N}. "
                    "The trace's times are made up.\n",
                    Waves, Instructions, Words);
  return Error::success();
}

int main(int Argc, char **Argv) {
  sqtt::InitProgram Process(Argc, Argv);
  install_bad_alloc_error_handler([](void *, const char *, bool) {
    errs() << "sqtt-run: error: out of memory; make the buffers or the run "
              "smaller\n";
    std::_Exit(1);
  });
  cl::HideUnrelatedOptions(Options);
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << "sqtt-run " SQTT_VERSION "\n"; });
  cl::ParseCommandLineOptions(
      Argc, Argv,
      "Runs a kernel for an AMD GPU on the CPU, and writes a capture of it.\n"
      "It tests what code computes and sends; it knows nothing of its "
      "speed.\n\n"
      "EXAMPLE: run scale(float *, float) on 256 floats, and read its markers\n"
      "  sqtt-run scale.out --kernel scale --groups 4 --group-size 64 \\\n"
      "    --arg buffer=input.bin --arg f32=2.5 -o capture\n"
      "  sqtt markers capture\n"
      "The buffer's final content is in capture/arg0.bin.\n");
  if (Error Err = runKernel()) {
    printSafely(WithColor::error(errs(), "sqtt-run"),
                toString(std::move(Err)) + '\n');
    return 1;
  }
  return 0;
}

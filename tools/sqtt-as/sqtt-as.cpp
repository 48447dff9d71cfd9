//===- sqtt-as.cpp - Turn a trace written as text into bytes --------------===//

#include "Support/Files/OutputFile.h"
#include "Support/Files/OverwriteGuard.h"
#include "Support/InitProgram.h"
#include "Support/ProgressLine.h"
#include "sqtt/Encoder/TraceText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace sqtt;

static cl::OptionCategory Options("Options");
static cl::opt<std::string> InputPath(cl::Positional, cl::desc("<text>"),
                                      cl::init("-"), cl::cat(Options));
static cl::opt<std::string> OutputPath("o",
                                       cl::desc("Where to write the trace"),
                                       cl::value_desc("file"), cl::init("-"),
                                       cl::cat(Options));

static Error assemble() {
  StringRef Name =
      InputPath == "-" ? StringRef("<stdin>") : StringRef(InputPath);
  if (OutputPath == "-" && outs().is_displayed())
    return createStringError("a trace is not text; name a file with -o");
  OverwriteGuard Guard;
  Guard.addInput(InputPath, "the input");
  if (Error Err = Guard.checkOutput(OutputPath, FileKind::Trace))
    return Err;
  auto Text = MemoryBuffer::getFileOrSTDIN(InputPath);
  if (!Text)
    return createFileError(Name, Text.getError());
  ProgressLine Progress("sqtt-as");
  Progress.beginStage("assembling");
  AssembledTrace Trace = assembleTrace((*Text)->getBuffer());
  if (!Trace.Error.empty())
    return createFileError(Name, Trace.Line,
                           createStringError(Twine(Trace.Error)));
  return writeOutput(OutputPath, toStringRef(Trace.Bytes));
}

int main(int Argc, char **Argv) {
  InitProgram Process(Argc, Argv);
  cl::HideUnrelatedOptions(Options);
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << "sqtt-as " SQTT_VERSION "\n"; });
  cl::ParseCommandLineOptions(
      Argc, Argv,
      "Turns a thread trace written as text into bytes.\n"
      "`sqtt dump --tokens` turns it back.\n\n"
      "EXAMPLE: write a trace of one wave that runs two instructions.\n\n"
      "  cat > wave.txt <<END\n"
      "  .format gfx942\n"
      "  header cu=1\n"
      "  wave_start cu=1 count=64\n"
      "  .run salu_32 message\n"
      "  wave_end cu=1\n"
      "  END\n"
      "  sqtt-as wave.txt -o wave.att\n"
      "  sqtt dump --tokens wave.att\n");
  if (Error Err = assemble()) {
    WithColor::error(errs(), "sqtt-as") << toString(std::move(Err)) << '\n';
    return 1;
  }
  return 0;
}

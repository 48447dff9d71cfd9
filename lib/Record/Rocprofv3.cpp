//===- Rocprofv3.cpp - AMD's profiler, and its command line ---------------===//

#include "Record/Rocprofv3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace sqtt;
namespace fs = sys::fs;

std::vector<std::string>
Rocprofv3::command(const TraceSettings &Settings, StringRef Folder,
                   ArrayRef<std::string> Application) const {
  std::vector<std::string> Words = {
      Program, "--att", "--att-library-path", DecoderFolder, "-d", Folder.str(),
      // Without this, rocprofv3 describes the GPUs only in a database.
      "--output-format", "csv"};
  append_range(Words, Settings.flags());
  append_range(Words, ExtraFlags);
  Words.emplace_back("--");
  append_range(Words, Application);
  return Words;
}

Expected<std::string> sqtt::findRocprofv3(StringRef UserChoice) {
  if (!UserChoice.empty()) {
    ErrorOr<std::string> Path = sys::findProgramByName(UserChoice);
    if (Path && fs::can_execute(*Path))
      return *Path;
    return createFileError(UserChoice,
                           createStringError("there is no such program"));
  }
  std::string Rocm =
      sys::Process::GetEnv("ROCM_PATH").value_or("/opt/rocm") + "/bin";
  for (ErrorOr<std::string> Path :
       {sys::findProgramByName("rocprofv3"),
        sys::findProgramByName("rocprofv3", {Rocm})})
    if (Path)
      return *Path;
  return createStringError(
      "rocprofv3 is neither on the PATH nor in " + Rocm +
      ". Install the package rocprofiler-sdk of ROCm 7.0 or later, or name the "
      "program with --rocprofv3. Without a GPU, sqtt-run traces a kernel");
}

Error sqtt::checkRocprofv3(StringRef Program) {
  constexpr unsigned Seconds = 60;
  SmallString<128> Output;
  if (std::error_code Status =
          fs::createTemporaryFile("rocprofv3-help", "txt", Output))
    return createFileError("a temporary file", Status);
  FileRemover Remover(Output);
  std::string Problem;
  int Status = sys::ExecuteAndWait(Program, {Program, "--help"}, std::nullopt,
                                   {"", Output.str(), Output.str()}, Seconds, 0,
                                   &Problem);
  auto File = MemoryBuffer::getFile(Output);
  StringRef Help = File ? (*File)->getBuffer().trim() : "";
  if (Status)
    return createFileError(
        Program, createStringError(
                     "it fails when it is asked for --help: " +
                     (Help.empty() ? Problem : Help.take_back(1000).str())));
  // The early form of --att loads another decoder. It had --att-parse at first,
  // and then counters, but not yet --att-activity.
  bool IsEarly = Help.contains("--att-parse") ||
                 (Help.contains("--att-perfcounter-ctrl") &&
                  !Help.contains("--att-activity"));
  if (!Regex("--att([^-a-z]|$)").match(Help) || IsEarly)
    return createFileError(
        Program, createStringError("this rocprofv3 is too old: the --att that "
                                   "is needed came with ROCm 7.0"));
  return Error::success();
}

Expected<std::string> sqtt::findDecoderFolder(StringRef Executable) {
  constexpr StringLiteral Decoder = "librocprof-trace-decoder.so";
  // The wheel's folder comes last, since an install may have AMD's decoder
  // there.
  for (StringRef Relative :
       {SQTT_LIBRARIES_FROM_PROGRAMS "/rocprof", "../lib/rocprof", "../lib"}) {
    SmallString<256> Folder = sys::path::parent_path(Executable);
    sys::path::append(Folder, Relative);
    sys::path::remove_dots(Folder, /*remove_dot_dot=*/true);
    if (fs::exists(Folder + "/" + Decoder))
      return std::string(Folder);
  }
  return createStringError("the decoder is missing: there is no lib/rocprof/" +
                           Decoder + " beside the folder of '" + Executable +
                           "'. Install sqtt again, whole");
}

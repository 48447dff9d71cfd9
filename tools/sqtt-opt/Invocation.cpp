//===- Invocation.cpp - One run of sqtt-opt, on either language -----------===//

#include "Invocation.h"
#include "Driver/Guard.h"
#include "Messages.h"
#include "Support/OverwriteGuard.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

/// The name of the flag \p Argument; "" if it is none.
static StringRef flagName(StringRef Argument) {
  return Argument.starts_with("-") ? Argument.ltrim('-').split('=').first : "";
}

/// Whether the flag, which may be LLVM's or MLIR's, names a file to write.
static bool namesOutput(StringRef Flag) {
  return is_contained({"o", "pass-remarks-output", "info-output-file",
                       "print-on-crash-path", "remarks-output-file",
                       "mlir-generate-reproducer",
                       "mlir-pass-pipeline-crash-reproducer", "log-actions-to",
                       "profile-actions-to"},
                      Flag);
}

/// Adds the profiles, libraries and plugins that \p Setting names. It has the
/// form `FLAG=VALUE`, and the value may be a pipeline with parameters.
static void addNamedInputs(OverwriteGuard &Guard, StringRef Setting) {
  Regex Key("(^|[-<;{ =])(file|file-name|profile-use|plugin|l|library-paths)=");
  for (SmallVector<StringRef> Found; Key.match(Setting, &Found);) {
    Setting = Setting.drop_front(Found[0].end() - Setting.begin());
    // Any of these may be part of a name, or end it.
    SmallVector<StringRef> Candidates{Setting};
    for (StringRef Ends : {";>}", ";>} "})
      Candidates.push_back(Setting.substr(0, Setting.find_first_of(Ends)));
    Candidates.pop_back_val().split(Candidates, ',');
    for (StringRef Path : Candidates)
      Guard.addInput(Path);
  }
}

/// \p Path in one spelling, though the file need not exist.
static SmallString<256> resolved(StringRef Path) {
  SmallString<256> Real;
  StringRef Folder = sys::path::parent_path(Path);
  if (sys::fs::real_path(Path, Real) &&
      !sys::fs::real_path(Folder.empty() ? "." : Folder, Real))
    sys::path::append(Real, sys::path::filename(Path));
  return Real;
}

/// Whether \p Bytes begin as MLIR's bytecode, or with what only its text has: a
/// comment, an alias, or an operation.
static bool looksLikeMlir(StringRef Bytes) {
  constexpr size_t Enough = 256;
  Bytes.consume_front(ByteOrderMark);
  return Bytes.starts_with("ML\xEFR") ||
         Regex(
             R"(^(//|#|\{-#|![^=]*= *[^ !d]|module *[{@]|module +attr|(%[^=]*= *)?("|[a-z_0-9]+\.[a-z])))")
             .match(Bytes.ltrim().take_front(Enough));
}

StringRef Invocation::findInput() const {
  for (size_t Index = 1; Index < Arguments.size(); ++Index) {
    StringRef Own = Arguments[Index], Before = Arguments[Index - 1];
    bool IsOutput = !Before.contains('=') && namesOutput(flagName(Before));
    if (!Own.starts_with("-") && !IsOutput && !Own.ends_with(".so") &&
        (sys::fs::exists(Own) || Own.contains('/') || Own.ends_with(".mlir") ||
         Own.ends_with(".ll") || Own.ends_with(".bc")))
      return Own;
  }
  return "-";
}

Invocation::Invocation(int Argc, char **Argv) : Arguments(Argv, Argv + Argc) {
  for (StringRef Argument : Arguments)
    if (Argument.consume_front("@"))
      ResponseFiles.push_back(Argument.str());
  // The parser of flags reports a response file that cannot be read.
  consumeError(cl::ExpansionContext(Storage, cl::TokenizeGNUCommandLine)
                   .expandResponseFiles(Arguments));
  bool NeedsInput = true;
  erase_if(Arguments, [&](StringRef Argument) {
    StringRef Name = flagName(Argument);
    IsMlir |= is_contained({"mlir", "show-dialects", "list-passes"}, Name);
    NeedsInput &= Name != "h" && Name != "version" && !Name.starts_with("help");
    return Name == "mlir";
  });
  StringRef Path = findInput();
  std::string Extension = sys::path::extension(Path).lower();
  IsMlir |= StringRef(Extension).starts_with(".mlir");
  // A mistake in the flags must not wait for someone to type a module.
  NeedsInput &= Path != "-" || !sys::Process::StandardInIsUserInput();
  if (!IsMlir && NeedsInput && Extension != ".ll" && Extension != ".bc" &&
      !read(Path))
    IsMlir = looksLikeMlir(Content->getBuffer());
}

// A pipe can be read only once.
std::error_code Invocation::read(StringRef Path) {
  if (Content && Path == PathRead)
    return {};
  auto File = MemoryBuffer::getFileOrSTDIN(Path);
  if (File)
    std::tie(PathRead, Content) = std::pair(Path, std::move(*File));
  return File.getError();
}

Error Invocation::checkOutputs(ArrayRef<FileKind> Replaceable) const {
  OverwriteGuard Guard;
  Guard.addInput(PathRead, "the input");
  for (const std::string &Path : ResponseFiles)
    Guard.addInput(Path);
  Guard.addInput(sys::Process::GetEnv("SQTT_PROFILE_USE").value_or(""));
  std::vector<std::pair<StringRef, StringRef>> Outputs;
  for (size_t Index = 1; Index < Arguments.size(); ++Index) {
    StringRef Argument = Arguments[Index], Flag = flagName(Argument);
    StringRef Value = Argument.split('=').second;
    if (!Argument.contains('=') && Index + 1 < Arguments.size())
      Value = Arguments[Index + 1];
    if (!namesOutput(Flag))
      addNamedInputs(Guard, (Flag + "=" + Value).str());
    else if (Value != "-" && !Value.empty() &&
             (!sys::fs::exists(Value) || sys::fs::is_regular_file(Value)))
      Outputs.emplace_back(Flag, Value);
  }
  // With `-o *.ll`, the only file becomes the output, and there is no input.
  if (PathRead == "-" && Content->getBuffer().empty())
    Replaceable = {};
  StringMap<StringRef> FlagsByPath;
  for (auto [Flag, Path] : Outputs) {
    // A reproducer is in the same form as the output.
    bool HoldsCode = Flag == "o" || Flag.ends_with("reproducer");
    if (Error Why = Guard.checkOutput(Path, HoldsCode ? Replaceable
                                                      : ArrayRef<FileKind>()))
      return Why;
    StringRef First =
        FlagsByPath.try_emplace(resolved(Path), Flag).first->second;
    if (First != Flag)
      return createFileError(Path,
                             createStringError("both -" + First + " and -" +
                                               Flag + " would write it"));
  }
  return Error::success();
}

static void printFailure(Error Why) {
  handleAllErrors(
      std::move(Why),
      [](const FileError &In) {
        printError(In.getFileName(), In.messageWithoutFileInfo());
      },
      [](const ErrorInfoBase &Other) { printError("", Other.message()); });
}

[[noreturn]] static void exitWithError(StringRef Name, const Twine &Message) {
  printError(Name, Message);
  sys::RunInterruptHandlers();
  std::_Exit(1);
}

int Invocation::process(StringRef Path,
                        function_ref<Expected<bool>(MemoryBufferRef)> Work) {
  StringRef Name = Path == "-" ? "<stdin>" : Path;
  if (std::error_code Status = read(Path))
    exitWithError(Name, "cannot read: " + Status.message());
  StringRef Bytes = Content->getBuffer();
  Bytes.consume_front(ByteOrderMark);

  bool Succeeded = false;
  auto Run = [&] {
    if (Error Why = Work({Bytes, Name}).moveInto(Succeeded))
      printFailure(std::move(Why));
  };
  if (Error Why = runGuarded(Bytes.size(), Run))
    exitWithError(Name, toString(std::move(Why)));
  return Succeeded ? 0 : 1;
}

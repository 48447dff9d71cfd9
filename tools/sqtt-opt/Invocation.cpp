//===- Invocation.cpp - One run of sqtt-opt, on either language -----------===//

#include "Invocation.h"
#include "Support/Files/OverwriteGuard.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

/// The name of the flag \p Argument, or an empty string if it is no flag.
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
  Regex InputKey(
      "(^|[-<;{ =])(file|file-name|profile-use|plugin|l|library-paths)=");
  for (SmallVector<StringRef> Matches; InputKey.match(Setting, &Matches);) {
    Setting = Setting.drop_front(Matches[0].end() - Setting.begin());
    // Each of these characters may end the path or be part of it, so all the
    // paths that could be meant are protected.
    SmallVector<StringRef> Candidates{Setting};
    for (StringRef Terminators : {";>}", ";>} "})
      Candidates.push_back(
          Setting.substr(0, Setting.find_first_of(Terminators)));
    Candidates.pop_back_val().split(Candidates, ',');
    for (StringRef Path : Candidates)
      Guard.addInput(Path);
  }
}

/// \p Path without links and dots. The file itself need not exist.
static SmallString<256> canonicalPath(StringRef Path) {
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
  constexpr size_t PrefixSize = 256;
  Bytes.consume_front(ByteOrderMark);
  return Bytes.starts_with("ML\xEFR") ||
         Regex(
             R"(^(//|#|\{-#|![^=]*= *[^ !d]|module *[{@]|module +attr|(%[^=]*= *)?("|[a-z_0-9]+\.[a-z])))")
             .match(Bytes.ltrim().take_front(PrefixSize));
}

/// The flags are not parsed yet, so this is the first argument that looks like
/// a file to read.
StringRef Invocation::guessInputPath() const {
  for (size_t Index = 1; Index < Arguments.size(); ++Index) {
    StringRef Argument = Arguments[Index], Previous = Arguments[Index - 1];
    bool IsOutput = !Previous.contains('=') && namesOutput(flagName(Previous));
    if (!Argument.starts_with("-") && !IsOutput && !Argument.ends_with(".so") &&
        (sys::fs::exists(Argument) || Argument.contains('/') ||
         Argument.ends_with(".mlir") || Argument.ends_with(".ll") ||
         Argument.ends_with(".bc")))
      return Argument;
  }
  return "-";
}

Invocation::Invocation(int Argc, char **Argv) : Arguments(Argv, Argv + Argc) {
  for (StringRef Argument : Arguments)
    if (Argument.consume_front("@"))
      ResponseFiles.push_back(Argument.str());
  // The parser of flags reports a response file that cannot be read.
  consumeError(cl::ExpansionContext(Allocator, cl::TokenizeGNUCommandLine)
                   .expandResponseFiles(Arguments));
  bool NeedsInput = true;
  erase_if(Arguments, [&](StringRef Argument) {
    StringRef Name = flagName(Argument);
    IsMlir |= is_contained({"mlir", "show-dialects", "list-passes"}, Name);
    NeedsInput &= Name != "h" && Name != "version" && !Name.starts_with("help");
    return Name == "mlir";
  });
  StringRef Path = guessInputPath();
  std::string Extension = sys::path::extension(Path).lower();
  IsMlir |= StringRef(Extension).starts_with(".mlir");
  // A mistake in the flags must not wait for someone to type a module.
  NeedsInput &= Path != "-" || !sys::Process::StandardInIsUserInput();
  if (!IsMlir && NeedsInput && Extension != ".ll" && Extension != ".bc" &&
      !readOnce(Path))
    IsMlir = looksLikeMlir(Input->getBuffer());
}

/// Keeps what it has read, because a pipe cannot be read twice.
std::error_code Invocation::readOnce(StringRef Path) {
  if (Input && Path == InputPath)
    return {};
  auto File = MemoryBuffer::getFileOrSTDIN(Path);
  if (File)
    std::tie(InputPath, Input) = std::pair(Path, std::move(*File));
  return File.getError();
}

Error Invocation::checkOutputs(ArrayRef<FileKind> Replaceable) const {
  OverwriteGuard Guard;
  Guard.addInput(InputPath, "the input");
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
  if (InputPath == "-" && Input->getBuffer().empty())
    Replaceable = {};
  StringMap<StringRef> FlagsByPath;
  for (auto [Flag, Path] : Outputs) {
    // A reproducer is in the same form as the output.
    bool HoldsCode = Flag == "o" || Flag.ends_with("reproducer");
    if (Error Err = Guard.checkOutput(Path, HoldsCode ? Replaceable
                                                      : ArrayRef<FileKind>()))
      return Err;
    StringRef FirstFlag =
        FlagsByPath.try_emplace(canonicalPath(Path), Flag).first->second;
    if (FirstFlag != Flag)
      return createFileError(Path,
                             createStringError("both -" + FirstFlag + " and -" +
                                               Flag + " would write it"));
  }
  return Error::success();
}

MemoryBufferRef Invocation::readInput(StringRef Path) {
  StringRef Name = Path == "-" ? "<stdin>" : Path;
  if (std::error_code EC = readOnce(Path))
    exitOnError(createFileError(
        Name, createStringError("cannot read: " + EC.message())));
  StringRef Bytes = Input->getBuffer();
  Bytes.consume_front(ByteOrderMark);
  return {Bytes, Name};
}

void sqtt::printMessage(const DriverMessage &Message) {
  std::string Prefix = "sqtt-opt";
  if (!Message.Location.empty())
    Prefix += ": " + Message.Location;
  if (Message.Severity == DS_Error)
    WithColor::error(errs(), Prefix);
  else if (Message.Severity == DS_Warning)
    WithColor::warning(errs(), Prefix);
  else if (Message.Severity == DS_Remark)
    WithColor::remark(errs(), Prefix);
  else
    WithColor::note(errs(), Prefix);
  errs() << Message.Text << '\n';
}

void sqtt::exitWithFailure() {
  outs().flush();
  sys::RunInterruptHandlers();
  std::_Exit(1);
}

void sqtt::exitOnError(Error Err) {
  if (!Err)
    return;
  printMessage(toMessage(std::move(Err)));
  exitWithFailure();
}

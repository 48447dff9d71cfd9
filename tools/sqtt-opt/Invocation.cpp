//===- Invocation.cpp - One run of sqtt-opt, on either language -----------===//

#include "Invocation.h"
#include "Driver/Guard.h"
#include "Messages.h"
#include "llvm/ADT/StringExtras.h"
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
    bool IsOutput =
        !Before.contains('=') &&
        is_contained({"o", "pass-remarks-output"}, flagName(Before));
    if (!Own.starts_with("-") && !IsOutput && !Own.ends_with(".so") &&
        (sys::fs::exists(Own) || Own.contains('/') || Own.ends_with(".mlir") ||
         Own.ends_with(".ll") || Own.ends_with(".bc")))
      return Own;
  }
  return "-";
}

Invocation::Invocation(int Argc, char **Argv) : Arguments(Argv, Argv + Argc) {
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
  StringRef Path = findInput(), Extension = sys::path::extension(Path);
  IsMlir |= Extension.starts_with(".mlir");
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

//===- GuardedJobs.cpp - Avoid LLVM's faults without the plugin -----------===//

#include "Driver/Launcher/GuardedJobs.h"
#include "Driver/Launcher/Files.h"
#include "Support/Files/TemporaryFolder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace sqtt;

/// The launcher tells the linker's stand-in about the compiler in these.
constexpr const char *ClangVariable = "SQTT_CC_CLANG";
constexpr const char *ReasonVariable = "SQTT_CC_NO_PLUGIN";

constexpr StringLiteral LinkerNames[] = {"lld", "ld.lld"};

static std::string readVariable(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

bool sqtt::needsGuardedJobs(const Clang &Compiler) {
  return Compiler.version().getMajor() == 22;
}

Expected<std::string> sqtt::prepareGuardedJobs(const Installation &Installed,
                                               const Clang &Compiler,
                                               ArrayRef<std::string> Arguments,
                                               StringRef NoPluginReason) {
  Expected<std::string> Cache = cacheFolder();
  if (!Cache)
    return Cache.takeError();
  std::string Folder = *Cache + "/linkers/" + digestOf(Installed.Launcher);
  if (StringRef(Folder).contains(':'))
    return createStringError("clang cannot search " + Folder +
                             " for programs, because of the colon; set "
                             "SQTT_CACHE_DIR to another folder");
  for (StringRef Name : LinkerNames) {
    std::error_code EC = sys::fs::create_directories(Folder);
    if (!EC)
      EC = sys::fs::create_link(Installed.Launcher, Folder + "/" + Name);
    if (EC && EC != std::errc::file_exists)
      return createFileError(Folder, EC);
  }
  // Unlike -B, this also reaches the clang that clang-linker-wrapper starts.
  // The stand-in finds the real linker in the folders after its own.
  std::string SearchPath = Folder;
  for (auto [Index, Argument] : enumerate(Arguments))
    if (StringRef Prefix = Argument;
        Prefix.consume_front("-B") || Prefix.consume_front("--prefix="))
      SearchPath += ":" + (Prefix.empty() && Index + 1 < Arguments.size()
                               ? Arguments[Index + 1]
                               : Prefix.str());
  if (std::string UserPath = readVariable("COMPILER_PATH"); !UserPath.empty())
    SearchPath += ":" + UserPath;
  setenv("COMPILER_PATH", SearchPath.c_str(), /*overwrite=*/true);
  setenv(ClangVariable, Compiler.Path.c_str(), /*overwrite=*/true);
  setenv(ReasonVariable, NoPluginReason.str().c_str(), /*overwrite=*/true);
  return "-B" + Folder;
}

/// Runs a step that the user's command does not have. If it fails, we refuse
/// to compile.
static Error runGuardStep(const CommandLine &Step) {
  Expected<ProgramResult> Result = runProgram(Step);
  if (!Result || Result->HasSucceeded)
    return Result.takeError();
  return createStringError(
      "under clang 22, markers can change what a kernel computes unless the "
      "passes run, and they could not run here. There is no plugin because " +
      readVariable(ReasonVariable) + ". In its place, " + Step.front() +
      " failed:\n" + StringRef(Result->Output).trim());
}

/// Rewrites \p Bitcode with the guard, if it has markers. The IR travels as
/// text, which other builds of LLVM read best.
static Error guardBitcode(const Installation &Installed,
                          const std::string &Bitcode,
                          const std::string &Triple) {
  auto Convert = [&](const char *Action, const std::string &Input,
                     const std::string &Output) {
    return runGuardStep({readVariable(ClangVariable), "-cc1", "-triple", Triple,
                         "-Werror=override-module", "-disable-llvm-passes",
                         Action, "-x", "ir", Input, "-o", Output});
  };
  std::string Unguarded = Bitcode + ".ll", Guarded = Bitcode + ".guarded.ll";
  if (Error Err = Convert("-emit-llvm", Bitcode, Unguarded))
    return Err;
  Expected<std::string> Text = readFile(Unguarded);
  if (!Text)
    return Text.takeError();
  if (!StringRef(*Text).contains("; sqtt-header "))
    return Error::success();
  // The header's demand for a link by sqtt-cc is met, and becomes a comment.
  constexpr StringLiteral LinkCheck = R"(.error \22sqtt-cc )";
  for (size_t Offset = 0;
       (Offset = Text->find(LinkCheck, Offset)) != std::string::npos;)
    (*Text)[Offset] = ';';
  if (Error Err = writeFile(Unguarded, *Text))
    return Err;
  if (Error Err = runGuardStep({Installed.Optimizer, "-sqtt-guard-back-end",
                                "-portable-text", Unguarded, "-o", Guarded}))
    return Err;
  return Convert("-emit-llvm-bc", Guarded, Bitcode);
}

/// The argument of \p Job that follows \p Flag, or null.
static std::string *findValue(CommandLine &Job, StringRef Flag) {
  auto Position = find(drop_end(Job), Flag);
  return Position == Job.end() - 1 ? nullptr : &Position[1];
}

static bool isOutputAction(StringRef Argument) {
  return is_contained({"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"},
                      Argument);
}

static bool needsGuard(CommandLine &Job, bool GuardsIR) {
  std::string *Triple = findValue(Job, "-triple");
  bool WritesIR =
      is_contained(Job, "-emit-llvm") || is_contained(Job, "-emit-llvm-bc");
  return Triple && StringRef(*Triple).starts_with("amdgcn") &&
         Job[1] == "-cc1" && findValue(Job, "-o") &&
         any_of(Job, isOutputAction) && (GuardsIR || !WritesIR);
}

/// Runs \p Job in two halves, as clang does for `-save-temps`.
static Expected<int> runGuardedCodeGen(const Installation &Installed,
                                       const CommandLine &Job,
                                       const std::string &Bitcode) {
  CommandLine Optimize = Job;
  *find_if(Optimize, isOutputAction) = "-emit-llvm-bc";
  *findValue(Optimize, "-o") = Bitcode;
  Expected<int> Status = runInForeground(Optimize);
  if (!Status || *Status)
    return Status;
  if (Error Err =
          guardBitcode(Installed, Bitcode, *findValue(Optimize, "-triple")))
    return Err;

  // The job ends with `-x LANGUAGE SOURCE`. The libraries are linked already.
  CommandLine Generate;
  for (size_t Index = 0; Index + 3 < Job.size(); ++Index)
    if (Job[Index] == "-mlink-builtin-bitcode" ||
        Job[Index] == "-mlink-bitcode-file")
      ++Index;
    else
      Generate.push_back(Job[Index]);
  return runInForeground(
      concatenate(Generate, {"-disable-llvm-passes", "-x", "ir", Bitcode}));
}

Expected<std::optional<int>>
sqtt::runGuardedCompile(const Installation &Installed,
                        CommandLine CompileCommand, bool GuardsIR) {
  TemporaryFolder Scratch;
  if (Error Err = Scratch.create())
    return Err;
  // Clang then names the files between its jobs in our folder.
  CompileCommand.insert(CompileCommand.begin() + 1, "-###");
  Expected<ProgramResult> Listing =
      runProgram(CompileCommand, "TMPDIR=" + Scratch.path());
  if (!Listing)
    return Listing.takeError();
  std::vector<CommandLine> Jobs = parseJobs(Listing->Output);
  if (none_of(Jobs,
              [&](CommandLine &Job) { return needsGuard(Job, GuardsIR); }) &&
      Listing->HasSucceeded)
    return std::nullopt;

  if (!Listing->HasSucceeded && !StringRef(Listing->Output).contains("error: "))
    errs() << Listing->Output;
  for (StringRef Line : split(Listing->Output, '\n'))
    if (Line.contains("warning: ") || Line.contains("error: "))
      errs() << Line << '\n';
  if (!Listing->HasSucceeded)
    return 1;
  for (CommandLine &Job : Jobs) {
    Expected<int> Status =
        needsGuard(Job, GuardsIR)
            ? runGuardedCodeGen(Installed, Job, Scratch.path() + "/device.bc")
            : runInForeground(Job);
    if (!Status || *Status)
      return Status;
  }
  return 0;
}

bool sqtt::isLinkerStandIn(StringRef Argv0) {
  return is_contained(LinkerNames, sys::path::filename(Argv0));
}

/// The lld called \p Name that clang would have run.
static std::string findRealLinker(const Installation &Installed,
                                  StringRef Name) {
  std::string Folders =
      readVariable("COMPILER_PATH") + ":" +
      sys::path::parent_path(readVariable(ClangVariable)).str() + ":" +
      readVariable("PATH");
  for (StringRef Folder : split(Folders, ':'))
    if (std::string Path = (Folder + "/" + Name).str();
        sys::fs::can_execute(Path) &&
        !sys::fs::equivalent(Path, Installed.Launcher))
      return Path;
  return Name.str();
}

/// Whether \p Path is bitcode, or an archive that may hold some.
static bool mayHoldBitcode(const std::string &Path) {
  std::string Bytes = sys::fs::is_regular_file(Path)
                          ? expectedToOptional(readFile(Path)).value_or("")
                          : "";
  return StringRef(Bytes).starts_with("BC\xC0\xDE") ||
         StringRef(Bytes).starts_with("!<arch>") ||
         StringRef(Bytes).starts_with("!<thin>");
}

Expected<int> sqtt::runGuardedLink(const Installation &Installed,
                                   CommandLine LinkCommand) {
  LinkCommand.front() =
      findRealLinker(Installed, sys::path::filename(LinkCommand.front()));
  Expected<CommandLine> Job = expandResponseFiles(LinkCommand);
  if (!Job)
    return Job.takeError();
  bool IsForGpu = any_of(*Job, [](StringRef Argument) {
    return Argument.starts_with("-plugin-opt=mcpu=gfx");
  });
  if (!IsForGpu || none_of(*Job, mayHoldBitcode))
    return replaceProcess(LinkCommand);

  TemporaryFolder Scratch;
  if (Error Err = Scratch.create())
    return Err;
  // ThinLTO would write many modules. On standard output they follow each
  // other, which clang then rejects; in a file, all but one would be lost.
  std::string Bitcode = Scratch.path() + "/linked.bc";
  // With that name for the output, lld's temporary files would be `-.*`.
  CommandLine Optimize = LinkCommand;
  erase_if(Optimize, [](StringRef Argument) {
    return Argument.ltrim('-') == "save-temps";
  });
  Expected<int> Status =
      runInForeground(concatenate(Optimize, {"--lto-emit-llvm",
                                             "--lto-partitions=1", "-o", "-"}),
                      /*OutputPath=*/Bitcode);
  if (!Status || *Status)
    return Status;
  // Archives of machine code give lld nothing to optimise.
  if (!mayHoldBitcode(Bitcode))
    return runInForeground(LinkCommand);
  if (Error Err = guardBitcode(Installed, Bitcode, "amdgcn-amd-amdhsa"))
    return Err;
  erase_if(*Job, mayHoldBitcode);
  return runInForeground(
      concatenate(*Job, {"--lto-newpm-passes=verify", Bitcode}));
}

//===- Launcher.cpp - Run a compiler so that code gets markers ------------===//

#include "Driver/Launcher/Launcher.h"
#include "Driver/Launcher/Command.h"
#include "Driver/Launcher/Files.h"
#include "Driver/Launcher/GuardedJobs.h"
#include "Driver/Launcher/PluginBuild.h"
#include "Driver/Launcher/Settings.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include <unistd.h>

using namespace llvm;
using namespace sqtt;

static bool isCompilerCache(StringRef Program) {
  return is_contained({"ccache", "sccache", "buildcache"},
                      sys::path::filename(Program));
}

/// The index of the compiler in \p Argv, after any other launchers.
static size_t findCompiler(ArrayRef<std::string> Argv) {
  size_t Index = 0;
  while (Index + 1 < Argv.size() &&
         (isCompilerCache(Argv[Index]) ||
          is_contained({"distcc", "icecc"}, sys::path::filename(Argv[Index]))))
    ++Index;
  return Index;
}

/// Reads \p Argv, which begin with the compiler, and the flags that hipcc adds
/// from the environment.
static Expected<Command> readWithHipccFlags(ArrayRef<std::string> Argv) {
  CommandLine Arguments = Argv.drop_front();
  if (sys::path::filename(Argv.front()).starts_with("hipcc"))
    for (StringRef Variable :
         {"HIPCC_COMPILE_FLAGS_APPEND", "HIPCC_LINK_FLAGS_APPEND"}) {
      std::string Flags = sys::Process::GetEnv(Variable).value_or("");
      SmallVector<StringRef> SplitFlags;
      SplitString(Flags, SplitFlags);
      Arguments.insert(Arguments.end(), SplitFlags.begin(), SplitFlags.end());
    }
  return readCommand(Arguments);
}

/// The clang that the program \p Compiler runs. If there is none, that is an
/// error if \p IsNeeded, and otherwise the result is empty.
static Expected<std::optional<Clang>>
clangBehind(StringRef Compiler, const Command &Request, bool IsNeeded) {
  ErrorOr<std::string> Path = sys::findProgramByName(Compiler);
  if (!Path || !sys::fs::can_execute(*Path)) {
    if (!IsNeeded)
      return std::nullopt;
    return createStringError("cannot run " + Compiler + ": no such program");
  }
  std::string Output;
  Expected<std::optional<Clang>> Result =
      findClang(*Path, Request.RocmFlags, Output);
  if (!Result || *Result || !IsNeeded)
    return Result;
  return createStringError(
      *Path + " does not run clang, which markers need" +
      (Output.empty() ? "" : ". Asked with -###, it said:\n") +
      StringRef(Output).trim());
}

static bool linksDeviceCode(const Command &Request, const Clang &Compiler) {
  // The new driver, the default from LLVM 23 on, links what the objects hold.
  bool IsNewDriver = Request.UsesNewOffloadDriver.value_or(
      Compiler.version().getMajor() >= 23);
  return !Request.StopsBeforeLink &&
         (Request.joinsUnitsInLink() ||
          (Request.LinksOffloadCode && IsNewDriver &&
           !Request.HasDeviceSource));
}

static Expected<CommandLine> compileArguments(const Installation &Installed,
                                              const Command &Request,
                                              const PluginOrReason &Plugin) {
  // With -isystem, hipcc's own folders would come first, and ROCm may have
  // headers under the names of ours.
  CommandLine Flags = {"-I" + Installed.Sources + "/include",
                       "--system-header-prefix=sqtt/", "-gline-tables-only"};
  if (!Request.DefinesEnabledMacro)
    Flags.emplace_back("-DSQTT_ENABLED=1");
  if (Plugin.Path.empty()) {
    CommandLine UnmetSettings = settingsThatNeedPasses();
    if (!UnmetSettings.empty())
      return createStringError("the plugin is needed for " +
                               join(UnmetSettings, ", ") + ", but " +
                               Plugin.Reason);
    errs() << "sqtt-cc: note: only the markers that the source names are "
              "compiled, without the plugin, because "
           << Plugin.Reason << '\n';
    return Flags;
  }

  for (const std::string &Flag : loadingArguments(Plugin.Path))
    if (Request.Plugin.empty() || !StringRef(Flag).starts_with("-fpass-plugin"))
      Flags.push_back(Flag);
  Expected<CommandLine> Settings = settingsAsArguments();
  if (!Settings)
    return Settings.takeError();
  append_range(Flags, *Settings);
  if (Request.joinsUnitsInLink())
    append_range(Flags, pluginArguments("-sqtt-marker-defer=1"));
  return Flags;
}

static CommandLine linkArguments(const Command &Request, const Clang &Compiler,
                                 const std::string &Plugin) {
  // In LLVM 19 the new driver optimises by itself, before lld runs.
  if (Compiler.version().getMajor() == 19 && !Request.TargetsGpu &&
      Request.UsesNewOffloadDriver.value_or(Request.OffloadsOpenMP))
    return {"-Xlinker", "--offload-opt=-load-pass-plugin=" + Plugin};
  return {Request.TargetsGpu ? "-Xlinker" : "-Xoffload-linker",
          "--load-pass-plugin=" + Plugin};
}

/// A cache that runs the launcher has hashed neither the settings nor the
/// plugin. ccache answers this error by running the launcher without caching.
static Error refuseCacheAsParent() {
  std::string Parent = realPath("/proc/" + Twine(getppid()) + "/exe");
  if (!isCompilerCache(Parent))
    return Error::success();
  StringRef Name = sys::path::filename(Parent);
  return createStringError(Name +
                           " cannot see what sqtt-cc adds to a command, so it "
                           "must come second: sqtt-cc " +
                           Name + " COMPILER ARGUMENTS");
}

/// Runs \p Argv, which compiles or links device code, with our flags added.
static Expected<int> runWithMarkers(const Installation &Installed,
                                    ArrayRef<std::string> Argv,
                                    const Command &Request,
                                    const Clang &Compiler,
                                    const PluginOrReason &Plugin) {
  size_t CompilerIndex = findCompiler(Argv);
  // Our flags come first, so that the user's win. A command that runs only some
  // stages leaves some of ours unused, which must not fail under -Werror.
  CommandLine Result = Argv.take_front(CompilerIndex + 1);
  Result.emplace_back("--start-no-unused-arguments");
  if (Request.HasDeviceSource) {
    Expected<CommandLine> Flags = compileArguments(Installed, Request, Plugin);
    if (!Flags)
      return Flags.takeError();
    append_range(Result, *Flags);
  }
  bool GuardsJobs = Plugin.Path.empty() && needsGuardedJobs(Compiler);
  if (GuardsJobs) {
    // Code that escapes the guard by some route then fails to assemble.
    Result.emplace_back("-DSQTT_DETAIL_NEEDS_GUARDED_LINK");
    if (Error Err = prepareGuardedJobs(Installed, Compiler, Argv, Plugin.Reason)
                        .moveInto(Result.emplace_back()))
      return Err;
  }
  if (linksDeviceCode(Request, Compiler) && !Plugin.Path.empty())
    append_range(Result, linkArguments(Request, Compiler, Plugin.Path));
  Result.emplace_back("--end-no-unused-arguments");
  append_range(Result, Argv.drop_front(CompilerIndex + 1));

  if (Request.DeviceLto == Command::Lto::Thin &&
      (!Plugin.Path.empty() || GuardsJobs)) {
    errs() << "sqtt-cc: note: device code gets full LTO, because ThinLTO "
              "never sees the markers of all units together\n";
    Result.insert(find(Result, "--"),
                  Request.TargetsGpu ? "-flto=full" : "-foffload-lto=full");
  }

  if (GuardsJobs && Request.HasDeviceSource && !Request.OnlyPrintsJobs) {
    // A cache before the compiler would keep unguarded code, so it is left out.
    Expected<std::optional<int>> Status = runGuardedCompile(
        Installed, {Result.begin() + CompilerIndex, Result.end()},
        /*GuardsIR=*/is_contained(Argv, "-emit-llvm") &&
            !Request.joinsUnitsInLink());
    if (!Status)
      return Status.takeError();
    if (std::optional<int> ExitStatus = *Status)
      return *ExitStatus;
  }
  return replaceProcess(Result);
}

Expected<int> sqtt::runCompiler(const Installation &Installed,
                                ArrayRef<std::string> Argv) {
  size_t CompilerIndex = findCompiler(Argv);
  StringRef CompilerName = Argv[CompilerIndex];
  if (sys::path::filename(CompilerName) == "sqtt-cc")
    return replaceProcess(Argv);
  Expected<Command> Parsed = readWithHipccFlags(Argv.drop_front(CompilerIndex));
  if (!Parsed)
    return Parsed.takeError();
  Command &Request = *Parsed;
  bool MayLink = Request.HasInput && !Request.StopsBeforeLink &&
                 (Request.joinsUnitsInLink() || Request.LinksOffloadCode);
  if (!Request.HasDeviceSource && !Request.HasCxxSource && !MayLink)
    return replaceProcess(Argv);

  std::optional<Clang> Compiler;
  if (Error Err = clangBehind(CompilerName, Request, Request.HasDeviceSource)
                      .moveInto(Compiler))
    return Err;
  if (!Compiler)
    return replaceProcess(Argv);
  if (Request.HasCxxSource && Compiler->CompilesCxxAsHip &&
      !Request.NamesOpenMPTargets) {
    Request.HasDeviceSource = true;
    Request.OffloadsOpenMP = false;
  }
  if (!Request.HasDeviceSource && !linksDeviceCode(Request, *Compiler))
    return replaceProcess(Argv);
  if (Error Err = refuseCacheAsParent())
    return Err;
  warnOfMisspeltSettings();

  // Two copies of the plugin would register the same flags, and end clang.
  PluginOrReason Plugin{Request.Plugin, ""};
  if (Plugin.Path.empty())
    if (Error Err = getPlugin(Installed, *Compiler, Request.ToolchainFlags,
                              /*RetryFailure=*/false)
                        .moveInto(Plugin))
      return Err;
  return runWithMarkers(Installed, Argv, Request, *Compiler, Plugin);
}

Expected<std::string> sqtt::pluginFor(const Installation &Installed,
                                      ArrayRef<std::string> Argv) {
  Argv = Argv.drop_front(findCompiler(Argv));
  Expected<Command> Request = readWithHipccFlags(Argv);
  if (!Request)
    return Request.takeError();
  std::optional<Clang> Compiler;
  if (Error Err = clangBehind(Argv.front(), *Request, /*IsNeeded=*/true)
                      .moveInto(Compiler))
    return Err;
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a clang is needed.
  const Clang &NeededCompiler = *Compiler;
  Expected<PluginOrReason> Plugin =
      getPlugin(Installed, NeededCompiler, Request->ToolchainFlags,
                /*RetryFailure=*/true);
  if (!Plugin)
    return Plugin.takeError();
  if (Plugin->Path.empty())
    return createStringError(Plugin->Reason);
  return Plugin->Path;
}

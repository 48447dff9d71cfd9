//===- Launcher.cpp - Turn a compiler command into one with markers -------===//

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

/// The index of the compiler in \p Words, after any other launchers.
static size_t findCompiler(ArrayRef<std::string> Words) {
  size_t Index = 0;
  while (Index + 1 < Words.size() &&
         (isCompilerCache(Words[Index]) ||
          is_contained({"distcc", "icecc"}, sys::path::filename(Words[Index]))))
    ++Index;
  return Index;
}

/// Reads \p Words, which begin with the compiler.
static Expected<Command> readWithHipccFlags(ArrayRef<std::string> Words) {
  CommandLine All = Words.drop_front();
  if (sys::path::filename(Words.front()).starts_with("hipcc"))
    for (StringRef Variable :
         {"HIPCC_COMPILE_FLAGS_APPEND", "HIPCC_LINK_FLAGS_APPEND"}) {
      std::string Flags = sys::Process::GetEnv(Variable).value_or("");
      SmallVector<StringRef> Split;
      SplitString(Flags, Split);
      All.insert(All.end(), Split.begin(), Split.end());
    }
  return readCommand(All);
}

/// Returns nothing if \p Compiler runs no clang, unless one \p IsNeeded.
static Expected<std::optional<Clang>>
clangBehind(StringRef Compiler, const Command &Asked, bool IsNeeded) {
  ErrorOr<std::string> Path = sys::findProgramByName(Compiler);
  if (!Path || !sys::fs::can_execute(*Path)) {
    if (!IsNeeded)
      return std::nullopt;
    return createStringError("cannot run " + Compiler + ": no such program");
  }
  std::string Answer;
  Expected<std::optional<Clang>> Found =
      findClang(*Path, Asked.RocmFlags, Answer);
  if (!Found || *Found || !IsNeeded)
    return Found;
  return createStringError(
      *Path + " does not run clang, which markers need" +
      (Answer.empty() ? "" : ". Asked with -###, it said:\n") +
      StringRef(Answer).trim());
}

static bool linksDeviceCode(const Command &Asked, const Clang &Compiler) {
  // The new driver, the default from LLVM 23 on, links what the objects hold.
  bool IsNewDriver =
      Asked.UsesNewOffloadDriver.value_or(Compiler.version().getMajor() >= 23);
  return !Asked.StopsBeforeLink &&
         (Asked.joinsUnitsInLink() ||
          (Asked.LinksOffloadCode && IsNewDriver && !Asked.HasDeviceSource));
}

static Expected<CommandLine> compileArguments(const Installation &Installed,
                                              const Command &Asked,
                                              const PluginOrReason &Plugin) {
  // With -isystem, hipcc's own folders would come first, and ROCm may have
  // headers under the names of ours.
  CommandLine Added = {"-I" + Installed.Sources + "/include",
                       "--system-header-prefix=sqtt/", "-gline-tables-only"};
  if (!Asked.DefinesEnabledMacro)
    Added.emplace_back("-DSQTT_ENABLED=1");
  if (Plugin.Path.empty()) {
    CommandLine Unmet = settingsThatNeedPasses();
    if (!Unmet.empty())
      return createStringError("the plugin is needed for " + join(Unmet, ", ") +
                               ", but " + Plugin.Reason);
    errs() << "sqtt-cc: note: only the markers that the source names are "
              "compiled, without the plugin, because "
           << Plugin.Reason << '\n';
    return Added;
  }

  for (const std::string &Flag : loadingArguments(Plugin.Path))
    if (Asked.Plugin.empty() || !StringRef(Flag).starts_with("-fpass-plugin"))
      Added.push_back(Flag);
  Expected<CommandLine> Settings = settingsAsArguments();
  if (!Settings)
    return Settings.takeError();
  append_range(Added, *Settings);
  if (Asked.joinsUnitsInLink())
    append_range(Added, pluginArguments("-sqtt-marker-defer=1"));
  return Added;
}

static CommandLine linkArguments(const Command &Asked, const Clang &Compiler,
                                 const std::string &Plugin) {
  // In LLVM 19 the new driver optimises by itself, before lld runs.
  if (Compiler.version().getMajor() == 19 && !Asked.TargetsGpu &&
      Asked.UsesNewOffloadDriver.value_or(Asked.OffloadsOpenMP))
    return {"-Xlinker", "--offload-opt=-load-pass-plugin=" + Plugin};
  return {Asked.TargetsGpu ? "-Xlinker" : "-Xoffload-linker",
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

Expected<int> sqtt::runCompiler(const Installation &Installed,
                                ArrayRef<std::string> Words) {
  size_t CompilerIndex = findCompiler(Words);
  StringRef CompilerName = Words[CompilerIndex];
  if (sys::path::filename(CompilerName) == "sqtt-cc")
    return replaceProcess(Words);
  Expected<Command> Read = readWithHipccFlags(Words.drop_front(CompilerIndex));
  if (!Read)
    return Read.takeError();
  Command &Asked = *Read;
  bool MayLink = Asked.HasInput && !Asked.StopsBeforeLink &&
                 (Asked.joinsUnitsInLink() || Asked.LinksOffloadCode);
  if (!Asked.HasDeviceSource && !Asked.HasCxxSource && !MayLink)
    return replaceProcess(Words);

  std::optional<Clang> Compiler;
  if (Error Why = clangBehind(CompilerName, Asked, Asked.HasDeviceSource)
                      .moveInto(Compiler))
    return Why;
  if (!Compiler)
    return replaceProcess(Words);
  if (Asked.HasCxxSource && Compiler->CompilesCxxAsHip &&
      !Asked.NamesOpenMPTargets) {
    Asked.HasDeviceSource = true;
    Asked.OffloadsOpenMP = false;
  }
  bool Links = linksDeviceCode(Asked, *Compiler);
  if (!Asked.HasDeviceSource && !Links)
    return replaceProcess(Words);
  if (Error Why = refuseCacheAsParent())
    return Why;

  // Two copies of the plugin would register the same flags, and end clang.
  PluginOrReason Plugin{Asked.Plugin, ""};
  if (Plugin.Path.empty())
    if (Error Why = getPlugin(Installed, *Compiler, {Asked.ToolchainFlags})
                        .moveInto(Plugin))
      return Why;

  // Ours come first, so that the user's flags win. Which of them a command uses
  // depends on its stages, and -Werror must not trip over the others.
  CommandLine Result = Words.take_front(CompilerIndex + 1);
  Result.emplace_back("--start-no-unused-arguments");
  if (Asked.HasDeviceSource) {
    Expected<CommandLine> Added = compileArguments(Installed, Asked, Plugin);
    if (!Added)
      return Added.takeError();
    append_range(Result, *Added);
  }
  bool GuardsJobs = Plugin.Path.empty() && needsGuardedJobs(*Compiler);
  if (GuardsJobs && Asked.joinsUnitsInLink())
    Result.emplace_back("-DSQTT_DETAIL_NEEDS_GUARDED_LINK");
  if (Links && !Plugin.Path.empty())
    append_range(Result, linkArguments(Asked, *Compiler, Plugin.Path));
  Result.emplace_back("--end-no-unused-arguments");
  append_range(Result, Words.drop_front(CompilerIndex + 1));

  if (Asked.DeviceLto == Command::Lto::Thin &&
      (!Plugin.Path.empty() || GuardsJobs)) {
    errs() << "sqtt-cc: note: device code gets full LTO, because ThinLTO "
              "cannot number the markers of all units together\n";
    Result.insert(find(Result, "--"),
                  Asked.TargetsGpu ? "-flto=full" : "-foffload-lto=full");
  }

  if (GuardsJobs)
    if (Error Err = prepareGuardedJobs(Installed, *Compiler, Plugin.Reason))
      return Err;
  if (GuardsJobs && Asked.HasDeviceSource && !Asked.OnlyPrintsJobs) {
    // A cache before the compiler would keep unguarded code, so it is left out.
    Expected<std::optional<int>> Status = runGuardedCompile(
        Installed, {Result.begin() + CompilerIndex, Result.end()});
    if (!Status)
      return Status.takeError();
    if (std::optional<int> ExitStatus = *Status)
      return *ExitStatus;
  }
  return replaceProcess(Result);
}

Expected<std::string> sqtt::pluginFor(const Installation &Installed,
                                      ArrayRef<std::string> Words) {
  Words = Words.drop_front(findCompiler(Words));
  Expected<Command> Asked = readWithHipccFlags(Words);
  if (!Asked)
    return Asked.takeError();
  std::optional<Clang> Compiler;
  if (Error Why = clangBehind(Words.front(), *Asked, /*IsNeeded=*/true)
                      .moveInto(Compiler))
    return Why;
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a clang is needed.
  const Clang &Found = *Compiler;
  Expected<PluginOrReason> Plugin =
      getPlugin(Installed, Found, {Asked->ToolchainFlags, /*Retries=*/true});
  if (!Plugin)
    return Plugin.takeError();
  if (Plugin->Path.empty())
    return createStringError(Plugin->Reason);
  return Plugin->Path;
}

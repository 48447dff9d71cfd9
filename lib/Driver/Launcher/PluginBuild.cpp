//===- PluginBuild.cpp - Compile the passes for one clang -----------------===//

#include "Driver/Launcher/PluginBuild.h"
#include "Driver/Launcher/Files.h"
#include "Driver/Launcher/Settings.h"
#include "Support/ProgressLine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"
#include <mutex>

using namespace llvm;
using namespace sqtt;

Expected<PassSources> sqtt::readPassSources(StringRef Folder) {
  std::vector<std::string> Files;
  std::error_code EC;
  for (sys::fs::recursive_directory_iterator Entry(Folder, EC), End;
       !EC && Entry != End; Entry.increment(EC))
    if (is_contained({".cpp", ".h", ".def"},
                     sys::path::extension(Entry->path())))
      Files.push_back(Entry->path());
  if (EC)
    return createFileError(Folder, EC);
  sort(Files);

  PassSources Sources{Folder.str(), {}, ""};
  std::string Digests = SQTT_VERSION;
  for (const std::string &File : Files) {
    Expected<std::string> Bytes = readFile(File);
    if (!Bytes)
      return Bytes.takeError();
    Digests += File.substr(Folder.size()) + digestOf(*Bytes);
    if (StringRef(File).ends_with(".cpp"))
      Sources.Units.push_back(File);
  }
  Sources.Digest = digestOf(Digests);
  return Sources;
}

/// AMD's Python packages keep the compiler and its headers in two folders.
constexpr StringLiteral RocmCoreWheel = "/_rocm_sdk_core/";
constexpr StringLiteral RocmDevelopmentWheel = "/_rocm_sdk_devel/";

static std::string packageOfHeaders(const Clang &Compiler) {
  StringRef Banner = Compiler.Banner, Path = Compiler.Path;
  std::string Major = utostr(Compiler.version().getMajor());
  if (Path.contains(RocmCoreWheel))
    return "the Python package rocm[devel], and run `rocm-sdk init`";
  if (Banner.starts_with("AMD"))
    return "the package rocm-llvm-dev (rocm-llvm-devel on RHEL and SLES)";
  if (Banner.contains("conda-forge") ||
      sys::fs::exists(Compiler.prefix() + "/conda-meta"))
    return "the conda package llvmdev=" + Compiler.version().getAsString();
  if (Banner.starts_with("Debian") || Banner.starts_with("Ubuntu"))
    return "the package llvm-" + Major + "-dev";
  return "the package llvm-devel or llvm-" + Major + "-dev";
}

Expected<std::string> sqtt::findLLVMHeaders(const Clang &Compiler) {
  std::string Folder = Compiler.prefix() + "/include";
  if (size_t Offset = Folder.find(RocmCoreWheel); Offset != std::string::npos)
    Folder.replace(Offset, RocmCoreWheel.size(), RocmDevelopmentWheel);
  std::optional<std::string> Config =
      expectedToOptional(readFile(Folder + "/llvm/Config/llvm-config.h"));
  if (!Config)
    return createStringError(Compiler.Path + " has no LLVM headers in " +
                             Folder + "; install " +
                             packageOfHeaders(Compiler));
  StringRef Version =
      StringRef(*Config)
          .split("LLVM_VERSION_STRING \"")
          .second.take_while([](char C) { return isDigit(C) || C == '.'; });
  if (Version != Compiler.version().getAsString())
    return createStringError(
        Compiler.Path + " is version " + Compiler.version().getAsString() +
        ", but the LLVM headers in " + Folder + " are of version " + Version +
        "; install " + packageOfHeaders(Compiler));
  return Folder;
}

/// The flags of the compiler's own build that decide the layout of LLVM's
/// types.
static Expected<std::vector<std::string>> abiFlags(const Clang &Compiler) {
  std::vector<std::string> Flags;
  std::string Config = Compiler.prefix() + "/bin/llvm-config";
  if (!sys::fs::can_execute(Config))
    return Flags;
  Expected<ProgramResult> Result = runProgram({Config, "--cxxflags"});
  if (!Result)
    return Result.takeError();
  for (StringRef Flag : split(StringRef(Result->Output).trim(), ' '))
    if (Flag.starts_with("-D") || Flag.starts_with("-stdlib=") ||
        (Flag.starts_with("-I") && sys::fs::is_directory(Flag.drop_front(2))))
      Flags.push_back(Flag.str());
  return Flags;
}

static bool hasSucceeded(Expected<ProgramResult> &Result) {
  return Result && Result->HasSucceeded;
}

/// Runs \p Commands side by side, until one fails.
static Expected<ProgramResult> runAll(ArrayRef<CommandLine> Commands,
                                      ProgressLine &Progress) {
  // Each compiler needs some 300 MB, and the user's build is running too.
  constexpr unsigned MaxJobs = 16;
  DefaultThreadPool Pool(hardware_concurrency(
      std::min(MaxJobs, hardware_concurrency().compute_thread_count())));
  std::mutex Mutex;
  Expected<ProgramResult> Outcome = ProgramResult{true, ""};
  size_t NumCompiled = 0;
  for (const CommandLine &Command : Commands)
    Pool.async([&] {
      std::unique_lock Lock(Mutex);
      if (!hasSucceeded(Outcome))
        return;
      Lock.unlock();
      Expected<ProgramResult> Result = runProgram(Command);
      Lock.lock();
      if (!hasSucceeded(Outcome))
        return consumeError(Result.takeError());
      Outcome = std::move(Result);
      if (hasSucceeded(Outcome))
        Progress.advance(double(++NumCompiled) / double(Commands.size()));
    });
  Pool.wait();
  return Outcome;
}

Expected<ProgramResult> sqtt::buildPlugin(const PluginBuild &Build,
                                          StringRef Plugin) {
  ProgressLine Progress("sqtt-cc");
  Progress.beginStage("building the plugin");
  Expected<std::vector<std::string>> AbiFlags = abiFlags(Build.Compiler);
  if (!AbiFlags)
    return AbiFlags.takeError();
  const std::string &Root = Build.Sources.Folder;
  CommandLine Driver =
      concatenate(concatenate({Build.Compiler.Path, "--driver-mode=g++", "-w"},
                              Build.ToolchainFlags),
                  *AbiFlags);
  std::string VersionFlag = "-DSQTT_VERSION=\"" SQTT_VERSION "\"";
  // Code without RTTI suits an LLVM with it or without it.
  CommandLine Compile =
      concatenate(Driver, {"-std=c++17", "-O0", "-fPIC", "-fno-rtti",
                           "-fno-exceptions", "-fvisibility-inlines-hidden",
                           VersionFlag, "-I" + Root + "/include",
                           "-I" + Root + "/lib", "-I" + Build.LLVMHeaders});

  std::string Precompiled = Build.Scratch + "/Prelude.pch";
  Expected<ProgramResult> Result = runProgram(concatenate(
      Compile, {"-fpch-instantiate-templates", "-c", "-x", "c++-header",
                Root + "/tools/sqtt-plugin/Prelude.h", "-o", Precompiled}));
  if (!hasSucceeded(Result))
    return Result;

  std::vector<CommandLine> Commands;
  // A clang that links LLVM statically has only the parts that it uses itself.
  // With lazy binding, a missing function stops only the option that calls it.
  CommandLine Link =
      concatenate(Driver, {"-shared", "-Wl,-z,lazy", "-o", Plugin.str()});
  for (auto [Index, Unit] : enumerate(Build.Sources.Units)) {
    Link.push_back(Build.Scratch + "/" + utostr(Index) + ".o");
    Commands.push_back(concatenate(
        Compile, {"-include-pch", Precompiled, "-c", Unit, "-o", Link.back()}));
  }
  Result = runAll(Commands, Progress);
  if (!hasSucceeded(Result))
    return Result;
  return runProgram(Link);
}

std::vector<std::string> sqtt::loadingArguments(StringRef Plugin) {
  // Before LLVM 21, -fpass-plugin loads it too late for its flags to be known.
  return {("-fplugin=" + Plugin).str(), ("-fpass-plugin=" + Plugin).str()};
}

Expected<ProgramResult> sqtt::tryPlugin(const Clang &Compiler, StringRef Plugin,
                                        StringRef Scratch) {
  std::string Source = (Scratch + "/barrier.hip").str();
  if (Error Err = writeFile(Source, "__attribute__((global)) void wait() { "
                                    "__builtin_amdgcn_s_barrier(); }\n"))
    return Err;
  Expected<ProgramResult> Result = runProgram(concatenate(
      concatenate({Compiler.Path, "-x", "hip", "--offload-arch=gfx942",
                   "--offload-device-only", "--no-gpu-bundle-output",
                   "-nogpuinc", "-nogpulib", "-fno-crash-diagnostics", "-O2",
                   "-S", "-emit-llvm", Source, "-o", "-"},
                  loadingArguments(Plugin)),
      pluginArguments("-sqtt-marker-instrument-barriers")));
  if (hasSucceeded(Result) &&
      !StringRef(Result->Output).contains("s_ttracedata"))
    return ProgramResult{false, "error: the plugin planted no marker\n" +
                                    Result->Output};
  return Result;
}

//===- PluginCache.cpp - One plugin for each build of clang ---------------===//
//
// An entry of the cache is a folder that is named for the compiler's build and
// the passes' sources. The plugin is built in a scratch folder inside it,
// tried, and only then renamed into place, so whatever has its name can be
// trusted.
//
//===----------------------------------------------------------------------===//

#include "Driver/Launcher/PluginCache.h"
#include "Driver/Launcher/Files.h"
#include "Driver/Launcher/PluginBuild.h"
#include "Support/Files/TemporaryFolder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

using namespace llvm;
using namespace sqtt;

constexpr unsigned OldestLLVM = 19;

namespace {
struct CacheEntry {
  std::string Folder;
  /// A build that fails with these flags may succeed with others.
  std::string ToolchainFlags;
  std::string Plugin = Folder + "/SQTTPlugin.so";
  /// This file has the reason on one line, and then the output of the step that
  /// failed.
  std::string Failure =
      Folder + "/failure-" + digestOf(ToolchainFlags).substr(0, 8) + ".log";
  std::string Scratch = Folder + "/scratch";
};
} // namespace

/// Whether \p Compiler is the very clang that our plugin was built against.
static bool suitsInstalledPlugin(const Installation &Installed,
                                 const Clang &Compiler) {
  return Compiler.version() == VersionTuple(LLVM_VERSION_MAJOR,
                                            LLVM_VERSION_MINOR,
                                            LLVM_VERSION_PATCH) &&
         sys::fs::exists(Installed.Plugin) &&
         sys::fs::equivalent(Installed.LLVMPrograms,
                             sys::path::parent_path(Compiler.Path));
}

/// The plugin or the failure that an earlier build left in \p Entry, if any.
static std::optional<PluginOrReason>
readEntry(const CacheEntry &Entry, const Clang &Compiler, bool IgnoresFailure) {
  if (sys::fs::exists(Entry.Plugin))
    return PluginOrReason{Entry.Plugin, ""};
  std::optional<std::string> Log = expectedToOptional(readFile(Entry.Failure));
  if (!Log || IgnoresFailure)
    return std::nullopt;
  return PluginOrReason{
      "",
      StringRef(*Log).split('\n').first.str() + "; see " + Entry.Failure +
          ", and try again with `sqtt-cc --print-plugin " +
          StringRef(Compiler.Path + " " + Entry.ToolchainFlags).rtrim().str() +
          "`"};
}

/// Waits for the lock of \p Entry, and returns the file that holds it. The
/// system frees it when this process ends, however it does.
static Expected<int> lockEntry(const CacheEntry &Entry) {
  int File = -1;
  std::error_code EC = sys::fs::create_directories(Entry.Folder);
  if (!EC)
    EC = sys::fs::openFileForWrite(Entry.Folder + "/lock", File,
                                   sys::fs::CD_OpenAlways);
  if (!EC && sys::fs::tryLockFile(File)) {
    errs() << "sqtt-cc: waiting for another sqtt-cc to build the plugin\n";
    EC = sys::fs::lockFile(File);
  }
  if (EC)
    return createStringError("cannot use the cache in " + Entry.Folder + ": " +
                             EC.message() +
                             "; set SQTT_CACHE_DIR to another folder");
  return File;
}

static Error recordFailure(const CacheEntry &Entry, const Twine &Reason,
                           StringRef Output) {
  StringRef FirstError = Output.trim().split('\n').first;
  for (StringRef Line : split(Output, '\n'))
    if (size_t Offset = Line.find("error: "); Offset != StringRef::npos) {
      FirstError = Line.drop_front(Offset + strlen("error: "));
      break;
    }
  return writeFile(Entry.Failure,
                   (Reason + " (" + FirstError + ")\n\n" + Output).str());
}

/// Moves \p Plugin to its name in \p Entry, where other processes trust it.
static Error publish(const std::string &Plugin, const CacheEntry &Entry) {
  int File = -1;
  std::error_code EC = sys::fs::openFileForRead(Plugin, File);
  if (EC)
    return createFileError(Plugin, EC);
  // Otherwise a loss of power could keep the name without the bytes.
  if (fsync(File))
    EC = errnoAsErrorCode();
  close(File);
  if (!EC)
    EC = sys::fs::rename(Plugin, Entry.Plugin);
  return EC ? createFileError(Entry.Plugin, EC) : Error::success();
}

/// Leaves the plugin or a failure in \p Entry. With \p Prebuilt, that plugin is
/// copied and nothing is compiled.
static Error buildEntry(const CacheEntry &Entry, PluginBuild Build,
                        StringRef Prebuilt) {
  SignalCleanup Cleanup([&](int) { removeTree(Entry.Scratch.c_str()); });
  // The compilers of a killed build may still be writing to its folder.
  TemporaryFolder Scratch;
  std::error_code EC = sys::fs::create_directories(Entry.Scratch);
  if (!EC)
    EC = Scratch.createAt(Entry.Scratch + "/build-");
  if (EC)
    return createFileError(Entry.Scratch, EC);
  Build.Scratch = Scratch.path();
  std::string Plugin = Build.Scratch + "/SQTTPlugin.so";
  const Clang &Compiler = Build.Compiler;

  if (Prebuilt.empty()) {
    errs() << "sqtt-cc: building the plugin for " << Compiler.Path << " (LLVM "
           << Compiler.version() << "), once, in " << Entry.Folder << '\n';
    Expected<ProgramResult> BuildResult = buildPlugin(Build, Plugin);
    if (!BuildResult)
      return BuildResult.takeError();
    if (!BuildResult->HasSucceeded)
      return recordFailure(Entry,
                           "the passes do not build with " + Compiler.Path,
                           BuildResult->Output);
  } else if (std::error_code EC = sys::fs::copy_file(Prebuilt, Plugin)) {
    return createFileError(Plugin, EC);
  }

  Expected<ProgramResult> TrialResult =
      tryPlugin(Compiler, Plugin, Build.Scratch);
  if (!TrialResult)
    return TrialResult.takeError();
  if (!TrialResult->HasSucceeded)
    return recordFailure(Entry,
                         Compiler.Path + " cannot run the plugin, for which it "
                                         "must export LLVM's symbols",
                         TrialResult->Output);
  return publish(Plugin, Entry);
}

Expected<PluginOrReason> sqtt::getPlugin(const Installation &Installed,
                                         const Clang &Compiler,
                                         ArrayRef<std::string> ToolchainFlags,
                                         bool RetryFailure) {
  if (Compiler.version().getMajor() < OldestLLVM)
    return PluginOrReason{"", "the passes need LLVM " + utostr(OldestLLVM) +
                                  " or later, and " + Compiler.Path + " is " +
                                  Compiler.version().getAsString()};
  Expected<std::string> Cache = cacheFolder();
  if (!Cache)
    return Cache.takeError();
  Expected<PassSources> Sources = readPassSources(Installed.Sources);
  if (!Sources)
    return Sources.takeError();
  std::string Prebuilt =
      suitsInstalledPlugin(Installed, Compiler) ? Installed.Plugin : "";
  CacheEntry Entry{
      *Cache + "/plugins/llvm-" + Compiler.version().getAsString() + "-" +
          digestOf(Compiler.identity() + Sources->Digest + stampOf(Prebuilt)),
      join(ToolchainFlags, " ")};
  if (auto Cached = readEntry(Entry, Compiler, RetryFailure))
    return *Cached;

  PluginBuild Build{Compiler, *Sources, "", ToolchainFlags, ""};
  if (Prebuilt.empty())
    if (Error Err = findLLVMHeaders(Compiler).moveInto(Build.LLVMHeaders))
      return PluginOrReason{"", toString(std::move(Err))};

  Expected<int> Lock = lockEntry(Entry);
  if (!Lock)
    return Lock.takeError();
  Error Err = readEntry(Entry, Compiler, RetryFailure)
                  ? Error::success()
                  : buildEntry(Entry, Build, Prebuilt);
  consumeError(errorCodeToError(sys::fs::remove_directories(Entry.Scratch)));
  close(*Lock);
  if (Err)
    return Err;
  if (auto Outcome = readEntry(Entry, Compiler, /*IgnoresFailure=*/false))
    return *Outcome;
  return createStringError(Entry.Folder + " was removed during the build");
}

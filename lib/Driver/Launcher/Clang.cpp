//===- Clang.cpp - The clang behind a compiler command --------------------===//
//
// hipcc, amdclang++, MPI's wrappers and a site's scripts each choose a clang in
// a way of their own, but all of them pass `-###` on, and clang then prints its
// path. Asking takes longer than a cached call may, so the answer is kept.
//
//===----------------------------------------------------------------------===//

#include "Driver/Launcher/Clang.h"
#include "Driver/Launcher/Files.h"
#include "Driver/Launcher/Program.h"
#include "Support/Files/TemporaryFolder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral BeforeVersion = "clang version ";
constexpr StringLiteral NoClang = "no clang";

VersionTuple Clang::version() const {
  StringRef Digits =
      StringRef(Banner).split(BeforeVersion).second.take_while([](char C) {
        return isDigit(C) || C == '.';
      });
  VersionTuple Version;
  return Version.tryParse(Digits) ? VersionTuple() : Version;
}

std::string Clang::identity() const {
  std::string Text = Banner + "\n" + stampOf(Path);
  for (const std::string &Library : Libraries)
    Text += "\n" + stampOf(Library);
  return Text;
}

std::string Clang::prefix() const {
  return sys::path::parent_path(sys::path::parent_path(Path)).str();
}

/// The cache key of a wrapper's answer. It holds everything that a wrapper is
/// known to choose its clang by.
static std::string cacheKeyOfWrapper(StringRef Wrapper,
                                     ArrayRef<std::string> RocmFlags) {
  std::vector<std::string> KeyLines;
  auto AddWithTarget = [&](StringRef Entry) {
    // A link such as /opt/rocm may come to name another release.
    StringRef Value = Entry.split('=').second;
    KeyLines.push_back(Entry.str() + " " +
                       (Value.empty() ? "" : realPath(Value)));
  };
  for (StringRef Entry : environment()) {
    StringRef Name = Entry.split('=').first;
    if (Name == "PATH" || Name == "LD_LIBRARY_PATH" ||
        Name.starts_with("HIP") || Name.starts_with("ROCM") ||
        Name.contains("CLANG") || Name.contains("LLVM") ||
        Name.ends_with("CC") || Name.ends_with("CXX"))
      AddWithTarget(Entry);
  }
  sort(KeyLines);
  for_each(RocmFlags, AddWithTarget);
  return (Wrapper + "\n" + stampOf(Wrapper) + "\n" + join(KeyLines, "\n"))
      .str();
}

static std::string toRecord(const Clang &Compiler) {
  std::vector<std::string> Lines = {digestOf(Compiler.identity()),
                                    Compiler.Path, Compiler.Banner,
                                    Compiler.CompilesCxxAsHip ? "hip" : "c++"};
  append_range(Lines, Compiler.Libraries);
  return join(Lines, "\n");
}

/// Returns nothing if \p Record is damaged, or its clang has changed since.
static std::optional<Clang> fromRecord(StringRef Record) {
  SmallVector<StringRef> Lines(split(Record, '\n'));
  if (Lines.size() < 4)
    return std::nullopt;
  Clang Compiler{Lines[1].str(),
                 Lines[2].str(),
                 Lines[3] == "hip",
                 {Lines.begin() + 4, Lines.end()}};
  if (Lines[0] != digestOf(Compiler.identity()))
    return std::nullopt;
  return Compiler;
}

/// Reads what `clang -###` prints: its version, and then its jobs.
static Clang parseClang(StringRef Listing) {
  Clang Compiler;
  for (StringRef Line : split(Listing, '\n'))
    if (Compiler.Banner.empty() && Line.contains(BeforeVersion))
      Compiler.Banner = Line.trim().str();
  for (const CommandLine &Job : parseJobs(Listing))
    if (Job[1] == "-cc1")
      Compiler.Path = realPath(Job.front());
  Compiler.CompilesCxxAsHip = Listing.contains("\"-x\" \"hip\"");
  return Compiler;
}

/// Fills in the shared libraries of LLVM that \p Compiler loads.
static Error addLibraries(Clang &Compiler) {
  // With this variable, the loader prints `NAME => PATH (ADDRESS)` for each.
  Expected<ProgramResult> Listing =
      runProgram({Compiler.Path, "--version"}, "LD_TRACE_LOADED_OBJECTS=1");
  if (!Listing)
    return Listing.takeError();
  for (StringRef Line : split(Listing->Output, '\n')) {
    auto [Name, PathAndAddress] = Line.split(" => ");
    if (Name.contains("libLLVM") || Name.contains("libclang"))
      Compiler.Libraries.push_back(PathAndAddress.rsplit(" (").first.str());
  }
  return Error::success();
}

static Expected<ProgramResult> askForJobs(StringRef Wrapper,
                                          ArrayRef<std::string> RocmFlags) {
  TemporaryFolder Scratch;
  if (Error Err = Scratch.create())
    return Err;
  std::string Source = Scratch.path() + "/empty.cpp";
  if (Error Err = writeFile(Source, ""))
    return Err;
  // Without a processor, hipcc would look for the machine's GPUs.
  return runProgram(
      concatenate({Wrapper.str(), "-###", "-c", Source, "-nogpuinc",
                   "-nogpulib", "--offload-arch=gfx900"},
                  RocmFlags));
}

Expected<std::optional<Clang>> sqtt::findClang(StringRef Wrapper,
                                               ArrayRef<std::string> RocmFlags,
                                               std::string &Output) {
  Expected<std::string> Cache = cacheFolder();
  if (!Cache)
    return Cache.takeError();
  std::string RecordPath =
      *Cache + "/compilers/" + digestOf(cacheKeyOfWrapper(Wrapper, RocmFlags));
  std::string Record = expectedToOptional(readFile(RecordPath)).value_or("");
  if (Record == NoClang)
    return std::nullopt;
  if (std::optional<Clang> Cached = fromRecord(Record))
    return Cached;

  Expected<ProgramResult> Jobs = askForJobs(Wrapper, RocmFlags);
  if (!Jobs)
    return Jobs.takeError();
  Clang Compiler = parseClang(Jobs->Output);
  if (Compiler.Path.empty() || Compiler.version().empty()) {
    Output = Jobs->Output;
    // A wrapper that merely fails may work once its clang is installed.
    if (StringRef(Output).contains("gcc version"))
      consumeError(writeFile(RecordPath, NoClang));
    return std::nullopt;
  }
  if (Error Err = addLibraries(Compiler))
    return Err;
  // A cache that cannot be written costs only time here.
  consumeError(writeFile(RecordPath, toRecord(Compiler)));
  return Compiler;
}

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

/// All that a wrapper is known to choose its clang by.
static std::string describeQuestion(StringRef Compiler,
                                    ArrayRef<std::string> RocmFlags) {
  std::vector<std::string> Facts;
  auto AddWithTarget = [&](StringRef Entry) {
    // A link such as /opt/rocm may come to name another release.
    StringRef Value = Entry.split('=').second;
    Facts.push_back(Entry.str() + " " + (Value.empty() ? "" : realPath(Value)));
  };
  for (StringRef Entry : environment()) {
    StringRef Name = Entry.split('=').first;
    if (Name == "PATH" || Name == "LD_LIBRARY_PATH" ||
        Name.starts_with("HIP") || Name.starts_with("ROCM") ||
        Name.contains("CLANG") || Name.contains("LLVM") ||
        Name.ends_with("CC") || Name.ends_with("CXX"))
      AddWithTarget(Entry);
  }
  sort(Facts);
  for_each(RocmFlags, AddWithTarget);
  return (Compiler + "\n" + stampOf(Compiler) + "\n" + join(Facts, "\n")).str();
}

static std::string toRecord(const Clang &Found) {
  std::vector<std::string> Lines = {digestOf(Found.identity()), Found.Path,
                                    Found.Banner,
                                    Found.CompilesCxxAsHip ? "hip" : "c++"};
  append_range(Lines, Found.Libraries);
  return join(Lines, "\n");
}

/// Returns nothing if \p Record is damaged, or its clang has changed since.
static std::optional<Clang> fromRecord(StringRef Record) {
  SmallVector<StringRef> Lines(split(Record, '\n'));
  if (Lines.size() < 4)
    return std::nullopt;
  Clang Found{Lines[1].str(),
              Lines[2].str(),
              Lines[3] == "hip",
              {Lines.begin() + 4, Lines.end()}};
  if (Lines[0] != digestOf(Found.identity()))
    return std::nullopt;
  return Found;
}

/// Reads what `clang -###` prints: its version, and then its jobs.
static Clang readJobs(StringRef Listing) {
  Clang Found;
  for (StringRef Line : split(Listing, '\n'))
    if (Found.Banner.empty() && Line.contains(BeforeVersion))
      Found.Banner = Line.trim().str();
  for (const CommandLine &Job : parseJobs(Listing))
    if (Job[1] == "-cc1")
      Found.Path = realPath(Job.front());
  Found.CompilesCxxAsHip = Listing.contains("\"-x\" \"hip\"");
  return Found;
}

static Error addLibraries(Clang &Found) {
  // The loader then lists them as `NAME => PATH (ADDRESS)`, as for ldd.
  Expected<ProgramResult> Listing =
      runProgram({Found.Path, "--version"}, "LD_TRACE_LOADED_OBJECTS=1");
  if (!Listing)
    return Listing.takeError();
  for (StringRef Line : split(Listing->Output, '\n')) {
    auto [Name, Place] = Line.split(" => ");
    if (Name.contains("libLLVM") || Name.contains("libclang"))
      Found.Libraries.push_back(Place.rsplit(" (").first.str());
  }
  return Error::success();
}

static Expected<ProgramResult> askForJobs(StringRef Compiler,
                                          ArrayRef<std::string> RocmFlags) {
  TemporaryFolder Scratch;
  if (Error Err = Scratch.create())
    return Err;
  std::string Source = Scratch.path() + "/empty.cpp";
  if (Error Err = writeFile(Source, ""))
    return Err;
  // Without a processor, hipcc would look for the machine's GPUs.
  return runProgram(
      concatenate({Compiler.str(), "-###", "-c", Source, "-nogpuinc",
                   "-nogpulib", "--offload-arch=gfx900"},
                  RocmFlags));
}

Expected<std::optional<Clang>> sqtt::findClang(StringRef Compiler,
                                               ArrayRef<std::string> RocmFlags,
                                               std::string &Answer) {
  Expected<std::string> Cache = cacheFolder();
  if (!Cache)
    return Cache.takeError();
  std::string RecordPath =
      *Cache + "/compilers/" + digestOf(describeQuestion(Compiler, RocmFlags));
  std::string Record = expectedToOptional(readFile(RecordPath)).value_or("");
  if (Record == NoClang)
    return std::nullopt;
  if (std::optional<Clang> Known = fromRecord(Record))
    return Known;

  Expected<ProgramResult> Jobs = askForJobs(Compiler, RocmFlags);
  if (!Jobs)
    return Jobs.takeError();
  Clang Found = readJobs(Jobs->Output);
  if (Found.Path.empty() || Found.version().empty()) {
    Answer = Jobs->Output;
    // A wrapper that merely fails may work once its clang is installed.
    if (StringRef(Answer).contains("gcc version"))
      consumeError(writeFile(RecordPath, NoClang));
    return std::nullopt;
  }
  if (Error Why = addLibraries(Found))
    return Why;
  // A cache that cannot be written costs only time here.
  consumeError(writeFile(RecordPath, toRecord(Found)));
  return Found;
}

//===- sqtt-bench.cpp - Time the decoder beside another library -----------===//
//
// Both libraries decode the same traces in turn, so that the machine's load
// cancels in the ratio. The traces are in memory, every instruction's text is
// ready, and the consumer only counts.
//
//===----------------------------------------------------------------------===//

#include "Rocprof/Abi.h"
#include "sqtt/Capture/Capture.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Program.h"
#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace sqtt;

static cl::OptionCategory Options("Options");
static cl::list<std::string> Paths(cl::Positional, cl::OneOrMore,
                                   cl::desc("<capture>..."), cl::cat(Options));
static cl::opt<std::string>
    PeerPath("peer", cl::Required, cl::value_desc("library"),
             cl::desc("Another library with AMD's interface"),
             cl::cat(Options));
static cl::opt<unsigned> Repeat("repeat", cl::init(11),
                                cl::desc("Timed runs of each"),
                                cl::cat(Options));
static cl::opt<bool> Commands(
    "commands",
    cl::desc("Also time the summary, hotspots and info, start to finish"),
    cl::cat(Options));
static cl::opt<std::string> Only(
    "only", cl::value_desc("name"),
    cl::desc(
        "Time only `drop-in` or this command, and print only its speed-up"),
    cl::cat(Options));
static ExitOnError ExitOnErr("sqtt-bench: error: ");

using ParseData = decltype(&amd::rocprof_trace_decoder_parse_data);

static ParseData load(const std::string &Path) {
  SmallString<256> Absolute(Path);
  ExitOnErr(errorCodeToError(sys::fs::make_absolute(Absolute)));
  void *Library = dlopen(Absolute.c_str(), RTLD_NOW | RTLD_LOCAL);
  void *Function =
      Library ? dlsym(Library, "rocprof_trace_decoder_parse_data") : nullptr;
  if (!Function)
    ExitOnErr(createStringError(Twine(dlerror())));
  return reinterpret_cast<ParseData>(Function);
}

static rusage usage() {
  rusage Used{};
  getrusage(RUSAGE_SELF, &Used);
  return Used;
}

static double seconds(timeval Time) {
  return double(Time.tv_sec) + 1e-6 * double(Time.tv_usec);
}

static double median(std::vector<double> Values) {
  sort(Values);
  return Values[Values.size() / 2];
}

namespace {

/// A caller of the C interface, as rocprofv3 is one.
class Caller {
public:
  explicit Caller(Capture &TheCapture) : TheCapture(TheCapture) {}

  /// Decodes every engine, one after another, and returns the processor time.
  double run(ParseData Parse);
  /// Returns what one run adds to the peak memory of a process, in MB.
  double growth(ParseData Parse);

  uint64_t Records = 0;

private:
  static amd::Status onIsa(char *Text, uint64_t *Size, uint64_t *Length,
                           amd::Pc AmdPc, void *User);

  Capture &TheCapture;
  Bytes NextTrace;
  DenseMap<std::pair<uint64_t, uint64_t>, std::pair<std::string, unsigned>>
      Lines;
};

} // namespace

amd::Status Caller::onIsa(char *Text, uint64_t *Size, uint64_t *Length,
                          amd::Pc AmdPc, void *User) {
  Caller &Self = *static_cast<Caller *>(User);
  auto [It, IsNew] = Self.Lines.try_emplace({AmdPc.Address, AmdPc.Object});
  auto &[Line, Bytes] = It->second;
  if (Pc Inst{AmdPc.Address, AmdPc.Object}; IsNew)
    if (auto Info = Self.TheCapture.code().describe(
            Self.TheCapture.format().value_or(TraceFormat::Gfx9), Inst))
      It->second = {Self.TheCapture.code().text(Inst), Info->Size};
  if (Line.empty())
    return amd::InvalidArgument;
  if (std::exchange(*Length, Line.size()) < Line.size())
    return amd::OutOfResources;
  copy(Line, Text);
  *Size = Bytes;
  return amd::Success;
}

double Caller::run(ParseData Parse) {
  auto OnData = [](uint8_t **Data, uint64_t *Size, void *User) {
    Bytes Trace = std::exchange(static_cast<Caller *>(User)->NextTrace, {});
    *Data = const_cast<uint8_t *>(Trace.Data);
    return *Size = Trace.Size;
  };
  auto OnRecords = [](amd::RecordType Type, void *Records, uint64_t,
                      void *User) {
    if (Type == amd::WaveRecord)
      static_cast<Caller *>(User)->Records +=
          static_cast<amd::Wave *>(Records)->InstructionsSize;
    return amd::Success;
  };
  Records = 0;
  rusage Before = usage();
  for (auto [Index, Engine] : enumerate(TheCapture.files().Engines)) {
    NextTrace = TheCapture.bytes(Index);
    if (Parse(OnData, OnRecords, onIsa, this) != amd::Success)
      ExitOnErr(createFileError(Engine.File.name(),
                                createStringError("a library refused it")));
  }
  rusage After = usage();
  return seconds(After.ru_utime) + seconds(After.ru_stime) -
         seconds(Before.ru_utime) - seconds(Before.ru_stime);
}

// This is measured in a child, whose peak no earlier run has raised. The
// trace's own pages are not counted.
double Caller::growth(ParseData Parse) {
  auto PeakOf = [&](bool Decodes) {
    pid_t Child = fork();
    if (Child == 0) {
      volatile uint8_t Sum = 0;
      for (size_t Engine = 0; Engine < TheCapture.files().Engines.size();
           ++Engine)
        for (size_t Offset = 0; Offset < TheCapture.bytes(Engine).Size;
             Offset += 4096)
          Sum = Sum + TheCapture.bytes(Engine).Data[Offset];
      _exit(Decodes && run(Parse) < 0);
    }
    rusage Used{};
    wait4(Child, nullptr, 0, &Used);
    return double(Used.ru_maxrss) * 1024e-6;
  };
  return std::max(PeakOf(true) - PeakOf(false), 0.0);
}

namespace {
struct CommandTime {
  double Seconds, SpeedUp;
};
} // namespace

/// Times a command of `sqtt`. Its wall time and the peer's processor time are
/// measured in turn too.
static CommandTime timeCommand(StringRef Command, StringRef Path, Caller &User,
                               ParseData Peer) {
  std::vector<double> Times, Ratios;

  for (unsigned I = 0; I < Repeat; ++I) {
    double PeerSeconds = User.run(Peer);
    auto Start = std::chrono::steady_clock::now();
    if (sys::ExecuteAndWait(SQTT_TOOL, {SQTT_TOOL, Command, Path}, std::nullopt,
                            {"", "", std::nullopt}))
      ExitOnErr(createFileError(
          Path, createStringError("sqtt " + Command + " failed")));
    Times.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - Start)
            .count());
    Ratios.push_back(PeerSeconds / Times.back());
  }
  return {median(Times), median(Ratios)};
}

static void measure(const std::string &Path, ParseData Peer, ParseData DropIn) {
  std::vector<DispatchFiles> Dispatches = ExitOnErr(findDispatches(Path, {}));
  if (Dispatches.size() != 1)
    ExitOnErr(
        createFileError(Path, createStringError("it must hold one dispatch")));
  Capture TheCapture(Dispatches[0], {});
  Caller User(TheCapture);
  if (!Only.empty() && Only != "drop-in") {
    // This fills the cache of text.
    User.run(Peer);
    outs() << formatv("{0:f2}\n", timeCommand(Only, Path, User, Peer).SpeedUp);
    return;
  }
  struct {
    StringRef Name;
    ParseData Parse;
    double Growth = 0;
    uint64_t Records = 0;
    std::vector<double> Times;
  } Libraries[] = {{"peer", Peer, 0, 0, {}}, {"drop-in", DropIn, 0, 0, {}}};
  for (auto &Library : Libraries)
    Library.Growth = Only.empty() ? User.growth(Library.Parse) : 0;
  std::vector<double> Ratios;
  // The first round fills the cache of text, and is not counted.
  for (unsigned I = 0; I <= Repeat; ++I) {
    for (auto &Library : Libraries) {
      Library.Times.resize(std::max(I, 1U));
      Library.Times.back() = std::max(User.run(Library.Parse), 1e-6);
      Library.Records = User.Records;
    }
    if (I)
      Ratios.push_back(Libraries[0].Times.back() / Libraries[1].Times.back());
  }
  if (!Only.empty()) {
    outs() << formatv("{0:f2}\n", median(Ratios));
    return;
  }
  outs() << formatv("{0}: {1:N} bytes\n", Path, TheCapture.traceBytes());
  for (auto &Library : Libraries)
    outs() << formatv("  {0,-9} {1,10:f2} ms  {2,7:f1} MB/s  {3,12:N} records  "
                      "{4,7:f1} MB more memory\n",
                      Library.Name, 1e3 * median(Library.Times),
                      1e-6 * double(TheCapture.traceBytes()) /
                          median(Library.Times),
                      Library.Records, Library.Growth);
  outs() << formatv("  speed-up {0:f2}, from {1:f2} to {2:f2}\n",
                    median(Ratios), *min_element(Ratios), *max_element(Ratios));
  if (Commands)
    for (StringRef Command : {"summary", "hotspots", "info"}) {
      CommandTime Time = timeCommand(Command, Path, User, Peer);
      outs() << formatv("  {0,-9} {1,10:f2} ms  speed-up {2:f2}\n", Command,
                        1e3 * Time.Seconds, Time.SpeedUp);
    }
  outs().flush();
}

int main(int Argc, char **Argv) {
  InitLLVM Process(Argc, Argv);
  cl::HideUnrelatedOptions(Options);
  cl::ParseCommandLineOptions(Argc, Argv,
                              "Times the decoder beside another library.\n");
  if (Repeat == 0)
    ExitOnErr(createStringError("--repeat must be at least 1"));
  ParseData Peer = load(PeerPath), DropIn = load(SQTT_DROP_IN);
  for (const std::string &Path : Paths)
    measure(Path, Peer, DropIn);
}

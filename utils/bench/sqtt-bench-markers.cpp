//===- sqtt-bench-markers.cpp - Time the marker layer ---------------------===//
//
// Writes a trace in which the waves of two units send markers in random order,
// and decodes it from memory on one core. The consumer only counts.
//
//===----------------------------------------------------------------------===//

#include "Decoder/Tokens/Opcodes.h"
#include "Support/OutputFile.h"
#include "sqtt/Decoder/Markers.h"
#include "sqtt/Encoder/TraceWriter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include <ctime>
#include <random>

using namespace llvm;
using namespace sqtt;

static cl::OptionCategory Flags("Options");
static cl::opt<std::string> Processor("processor", cl::init("gfx942"),
                                      cl::desc("Whose tokens to write"),
                                      cl::cat(Flags));
static cl::opt<uint64_t> WordCount("words", cl::init(35'000'000),
                                   cl::desc("Shader-data records, at least"),
                                   cl::cat(Flags));
static cl::opt<unsigned> Between(
    "instructions", cl::init(0),
    cl::desc("Instructions that a wave traced in detail runs for each word"),
    cl::cat(Flags));
static cl::opt<bool> Packed("packed", cl::desc("Put a clock in the headers"),
                            cl::cat(Flags));
static cl::opt<unsigned> Repeat("repeat", cl::init(5),
                                cl::desc("Timed runs of each"), cl::cat(Flags));
static cl::opt<std::string> OutputPath("o", cl::value_desc("file"),
                                       cl::desc("Also write the trace here"),
                                       cl::cat(Flags));
static ExitOnError Check("sqtt-bench-markers: error: ");

constexpr uint32_t Scopes = 6, PointId = Scopes + 1, DataId = Scopes + 2;

namespace {

/// Writes waves that start, wander among scopes, points and data, and end.
class Workload {
public:
  Workload(TraceFormat Format, ClockLayout Clock);
  /// Runs every wave once.
  void round();

  TraceWriter Out;
  uint64_t Words = 0, Markers = 0;

private:
  struct Runner {
    Place Where;
    unsigned Left = 0, Depth = 0;
    bool OwesValue = false;
  };
  void write(std::string_view Name, Place Where, uint32_t Data = 0);
  uint32_t nextWord(Runner &Own);

  const ClockLayout Clock;
  uint8_t Scalar = 0;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a run must repeat.
  std::mt19937 Dice{1};
};

struct OneFuncmap final : FuncmapSource {
  const Funcmap *funcmapAt(Pc) override { return &Map; }
  Funcmap Map;
};

struct Counter final : MarkerConsumer {
  void onMarkers(Batch<DecodedMarker> Markers) override {
    for (const DecodedMarker &Marker : Markers)
      Count += Marker.Row != nullptr;
  }
  uint64_t Count = 0;
};

} // namespace

Workload::Workload(TraceFormat Format, ClockLayout Clock)
    : Out(Format), Clock(Clock) {
  while (opcodesOf(Format)[Scalar].Kind != Category::Salu)
    ++Scalar;
  Out.write("header");
  Out.load({1, 0x10000, 0x4000}, /*BeforeTrace=*/true);
  Out.setKernel(0x11000);
}

void Workload::write(std::string_view Name, Place Where, uint32_t Data) {
  Out.write(Name, {{Field::Delta, 1},
                   {Field::Cu, Where.Cu},
                   {Field::Wgp, Where.Cu},
                   {Field::Simd, Where.Simd},
                   {Field::Slot, Where.Slot},
                   {Field::Count, 64},
                   {Field::Data, Data}});
}

uint32_t Workload::nextWord(Runner &Own) {
  constexpr unsigned Deepest = 4;
  ++Words;
  if (std::exchange(Own.OwesValue, false))
    return Dice() % 100;
  ++Markers;
  Own.Left -= Own.Left != 0;
  unsigned Choice = Dice() % 10, Id = 1 + Dice() % Scopes;
  uint32_t Word = markerWord(Id, MarkerAction::Enter);
  if (Choice < 2) {
    Own.OwesValue = Choice;
    Word = markerWord(Choice ? DataId : PointId, MarkerAction::Point);
  } else if (Own.Depth && (Choice < 6 || Own.Depth == Deepest || !Own.Left)) {
    --Own.Depth;
    Word = BareExitWord;
  } else {
    ++Own.Depth;
  }
  return Clock.pack(Word, Words - Dice() % 64);
}

void Workload::round() {
  constexpr unsigned Waves = 64, MarkersInWave = 1000;
  std::vector<Runner> Running;
  for (uint8_t Index = 0; Index < Waves; ++Index) {
    Place Where{uint8_t(Index / 32), uint8_t(Index % 4),
                uint8_t(Index / 4 % 8)};
    Running.push_back({Where, MarkersInWave});
    write("wave_start", Where);
  }
  bool IsGfx9 = Out.format() == TraceFormat::Gfx9;
  while (!Running.empty()) {
    Runner &Own = Running[Dice() % Running.size()];
    if (Own.Where.Cu == 0 && (IsGfx9 || Own.Where.Simd == 0))
      for (unsigned Count = 0; Count < Between; ++Count)
        Out.instruction(Own.Where, Scalar);
    write("shader_data", Own.Where, nextWord(Own));
    if (!Own.Left && !Own.Depth && !Own.OwesValue) {
      write("wave_end", Own.Where);
      Own = Running.back();
      Running.pop_back();
    }
  }
}

/// The process's memory now, in MB.
static double residentMegabytes() {
  auto File = Check(
      errorOrToExpected(MemoryBuffer::getFileAsStream("/proc/self/statm")));
  uint64_t Pages = 0;
  to_integer(File->getBuffer().split(' ').second.split(' ').first, Pages);
  return 1e-6 * double(Pages * sys::Process::getPageSizeEstimate());
}

/// Prints the median of the seconds that \p Run returns.
static void report(StringRef What, uint64_t Words, function_ref<double()> Run) {
  std::vector<double> Times(Repeat);
  for (double &Time : Times)
    Time = std::max(Run(), 1e-6);
  sort(Times);
  double Median = Times[Times.size() / 2];
  outs() << formatv("  {0,-19} {1,8:f1} ms  {2,6:f1} million records a "
                    "second\n",
                    What, 1e3 * Median, 1e-6 * double(Words) / Median);
}

static void measure(const Workload &Made, OneFuncmap &Source) {
  Bytes Trace(Made.Out.bytes().data(), Made.Out.bytes().size());
  outs() << formatv("{0}: {1:N} records, {2:N} markers, {3:N} bytes\n",
                    Processor.getValue(), Made.Words, Made.Markers, Trace.Size);
  struct Gauge final : MarkerConsumer {
    void onWaveEnd(const MarkerWave &W) override {
      if (W.Number % 64 == 0)
        Peak = std::max(Peak, residentMegabytes());
    }
    double Peak = residentMegabytes(), Before = Peak;
  } Memory;
  decodeMarkers(Trace, Source, Memory);

  report("tokens and markers", Made.Words, [&] {
    Counter Seen;
    std::clock_t Start = std::clock();
    MarkerSummary Summary = decodeMarkers(Trace, Source, Seen).second;
    if (Seen.Count != Made.Markers || !Summary.Faults.empty())
      Check(createStringError("the markers were not decoded as written"));
    return double(std::clock() - Start) / CLOCKS_PER_SEC;
  });
  outs() << formatv("  {0:f1} MB of memory besides the trace\n",
                    Memory.Peak - Memory.Before);
}

int main(int Argc, char **Argv) {
  InitLLVM Process(Argc, Argv);
  cl::HideUnrelatedOptions(Flags);
  cl::ParseCommandLineOptions(Argc, Argv, "Times the marker layer.\n");
  std::optional<TraceFormat> Format = traceFormatOf(Processor);
  if (!Format || Repeat == 0)
    Check(createStringError(Format ? "--repeat must be at least 1"
                                   : "--processor names no known GPU"));
  OneFuncmap Source;
  for (uint32_t Id = 1; Id <= Scopes; ++Id)
    Source.Map.Markers[Id] = {MarkerKind::Scope, "scope", "", 0};
  Source.Map.Markers[PointId] = {MarkerKind::Point, "point", "", 0};
  Source.Map.Markers[DataId] = {MarkerKind::Point, "data", "", 1};
  if (Packed)
    Source.Map.Clock = {12, 4};

  Workload Made(Format.value_or(TraceFormat::Gfx9), Source.Map.Clock);
  do
    Made.round();
  while (Made.Words < WordCount);
  Made.Out.pad();
  if (!OutputPath.empty())
    Check(writeOutput(OutputPath, toStringRef(Made.Out.bytes())));
  measure(Made, Source);
}

//===- sqtt-bench-markers.cpp - Time the marker layer ---------------------===//
//
// Writes a trace in which the waves of two units send markers in random order,
// and decodes it from memory on one core. The consumer only counts.
//
//===----------------------------------------------------------------------===//

#include "Decoder/Tokens/Opcodes.h"
#include "Support/Files/OutputFile.h"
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
static cl::opt<unsigned> InstructionsPerWord(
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
static ExitOnError ExitOnErr("sqtt-bench-markers: error: ");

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
  struct WaveProgress {
    Place Slot;
    unsigned MarkersLeft = 0, Depth = 0;
    bool OwesValue = false;
  };
  void write(std::string_view Name, Place Position, uint32_t Data = 0);
  uint32_t nextWord(WaveProgress &W);

  const ClockLayout Clock;
  uint8_t Scalar = 0;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a run must repeat.
  std::mt19937 Random{1};
};

struct SingleFuncmap final : FuncmapSource {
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

void Workload::write(std::string_view Name, Place Position, uint32_t Data) {
  Out.write(Name, {{Field::Delta, 1},
                   {Field::Cu, Position.Cu},
                   {Field::Wgp, Position.Cu},
                   {Field::Simd, Position.Simd},
                   {Field::Slot, Position.Slot},
                   {Field::Count, 64},
                   {Field::Data, Data}});
}

uint32_t Workload::nextWord(WaveProgress &W) {
  constexpr unsigned MaxDepth = 4;
  ++Words;
  if (std::exchange(W.OwesValue, false))
    return Random() % 100;
  ++Markers;
  W.MarkersLeft -= W.MarkersLeft != 0;
  unsigned Choice = Random() % 10, Id = 1 + Random() % Scopes;
  uint32_t Word = markerWord(Id, MarkerAction::Enter);
  if (Choice < 2) {
    W.OwesValue = Choice;
    Word = markerWord(Choice ? DataId : PointId, MarkerAction::Point);
  } else if (W.Depth && (Choice < 6 || W.Depth == MaxDepth || !W.MarkersLeft)) {
    --W.Depth;
    Word = BareExitWord;
  } else {
    ++W.Depth;
  }
  return Clock.pack(Word, Words - Random() % 64);
}

void Workload::round() {
  constexpr unsigned Waves = 64, MarkersInWave = 1000;
  std::vector<WaveProgress> Running;
  for (uint8_t Index = 0; Index < Waves; ++Index) {
    Place Position{uint8_t(Index / 32), uint8_t(Index % 4),
                   uint8_t(Index / 4 % 8)};
    Running.push_back({Position, MarkersInWave});
    write("wave_start", Position);
  }
  bool IsGfx9 = Out.format() == TraceFormat::Gfx9;
  while (!Running.empty()) {
    WaveProgress &W = Running[Random() % Running.size()];
    if (W.Slot.Cu == 0 && (IsGfx9 || W.Slot.Simd == 0))
      for (unsigned Count = 0; Count < InstructionsPerWord; ++Count)
        Out.instruction(W.Slot, Scalar);
    write("shader_data", W.Slot, nextWord(W));
    if (!W.MarkersLeft && !W.Depth && !W.OwesValue) {
      write("wave_end", W.Slot);
      W = Running.back();
      Running.pop_back();
    }
  }
}

/// Returns the process's resident memory, in MB.
static double residentMegabytes() {
  auto File = ExitOnErr(
      errorOrToExpected(MemoryBuffer::getFileAsStream("/proc/self/statm")));
  uint64_t Pages = 0;
  to_integer(File->getBuffer().split(' ').second.split(' ').first, Pages);
  return 1e-6 * double(Pages * sys::Process::getPageSizeEstimate());
}

/// Prints the median of the seconds that \p Run returns.
static void report(StringRef Label, uint64_t Words,
                   function_ref<double()> Run) {
  std::vector<double> Times(Repeat);
  for (double &Time : Times)
    Time = std::max(Run(), 1e-6);
  sort(Times);
  double Median = Times[Times.size() / 2];
  outs() << formatv("  {0,-19} {1,8:f1} ms  {2,6:f1} million records a "
                    "second\n",
                    Label, 1e3 * Median, 1e-6 * double(Words) / Median);
}

static void measure(const Workload &Written, SingleFuncmap &Source) {
  Bytes Trace(Written.Out.bytes().data(), Written.Out.bytes().size());
  outs() << formatv("{0}: {1:N} records, {2:N} markers, {3:N} bytes\n",
                    Processor.getValue(), Written.Words, Written.Markers,
                    Trace.Size);
  struct Gauge final : MarkerConsumer {
    void onWaveEnd(const MarkerWave &W) override {
      if (W.Number % 64 == 0)
        Peak = std::max(Peak, residentMegabytes());
    }
    double Peak = residentMegabytes(), Before = Peak;
  } Memory;
  decodeMarkers(Trace, Source, Memory);

  report("tokens and markers", Written.Words, [&] {
    Counter Seen;
    std::clock_t Start = std::clock();
    MarkerSummary Summary = decodeMarkers(Trace, Source, Seen).second;
    if (Seen.Count != Written.Markers || !Summary.Faults.empty())
      ExitOnErr(createStringError("the markers were not decoded as written"));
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
    ExitOnErr(createStringError(Format ? "--repeat must be at least 1"
                                       : "--processor names no known GPU"));
  SingleFuncmap Source;
  for (uint32_t Id = 1; Id <= Scopes; ++Id)
    Source.Map.Markers[Id] = {MarkerKind::Scope, "scope", "", 0};
  Source.Map.Markers[PointId] = {MarkerKind::Point, "point", "", 0};
  Source.Map.Markers[DataId] = {MarkerKind::Point, "data", "", 1};
  if (Packed)
    Source.Map.Clock = {12, 4};

  Workload Written(Format.value_or(TraceFormat::Gfx9), Source.Map.Clock);
  do
    Written.round();
  while (Written.Words < WordCount);
  Written.Out.pad();
  if (!OutputPath.empty())
    ExitOnErr(writeOutput(OutputPath, toStringRef(Written.Out.bytes())));
  measure(Written, Source);
}

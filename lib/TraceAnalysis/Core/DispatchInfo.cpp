//===- DispatchInfo.cpp - One pass over a dispatch, and what it covers ----===//

#include "sqtt/TraceAnalysis/DispatchInfo.h"
#include "Capture/Code/CodeObject.h"
#include "Support/ShortNames.h"
#include "TraceAnalysis/Core/Diagnostics.h"
#include "sqtt/Support/ForkGate.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;
using namespace sqtt;

std::string sqtt::toString(Pc PC) {
  if (!PC.isKnown())
    return "?";
  return (PC.Object ? std::to_string(PC.Object) + ":" : "") +
         formatv("{0:x}", PC.originalAddress()).str();
}

StitchCounts &StitchCounts::operator+=(const StitchCounts &Other) {
  Exact += Other.Exact;
  Recovered += Other.Recovered;
  Unknown += Other.Unknown;
  return *this;
}

WaveCounts &WaveCounts::operator+=(const WaveCounts &Other) {
  Seen += Other.Seen;
  Traced += Other.Traced;
  Finished += Other.Finished;
  Silent += Other.Silent;
  Instructions += Other.Instructions;
  Cycles += Other.Cycles;
  Pcs += Other.Pcs;
  return *this;
}

void KernelTally::merge(const KernelTally &Other) {
  Waves += Other.Waves;
  StitchedWaves += Other.StitchedWaves;
  MismatchedWaves += Other.MismatchedWaves;
  LatestMismatchIndex =
      std::max(LatestMismatchIndex, Other.LatestMismatchIndex);
  if (!FirstMismatch)
    FirstMismatch = Other.FirstMismatch;
  if (!FirstMissingPc)
    FirstMissingPc = Other.FirstMissingPc;
  if (!Launch)
    Launch = Other.Launch;
}

bool EngineInfo::isIncomplete() const {
  return (!Trace.Header && !IsBlank) || Trace.Found.has(Harm::DataLost) ||
         Trace.Found.has(Harm::WaveIncomplete);
}

std::string KernelInfo::name() const {
  if (!Symbol.empty())
    return demangled(Symbol);
  return Entry.isKnown() ? "kernel at " + toString(Entry) : "unknown kernel";
}

bool KernelInfo::matches(StringRef Text, bool IgnoreCase) const {
  auto Contains = [&](StringRef Name) {
    return IgnoreCase ? Name.contains_insensitive(Text) : Name.contains(Text);
  };
  return Contains(Symbol) || Contains(demangled(Symbol));
}

bool DispatchInfo::hasTrace() const {
  return any_of(
      Engines, [](const EngineInfo &E) { return E.Trace.Header || E.IsBlank; });
}

bool DispatchInfo::hasWarnings() const {
  return any_of(Diagnostics, [](const Diagnostic &Diag) {
    return Diag.Severity == Diagnostic::Warning;
  });
}

std::optional<double> DispatchInfo::meanWavesPerSimd() const {
  double WaveCycles = 0, SimdCycles = 0;
  for (const EngineInfo &Engine : Engines) {
    WaveCycles += Engine.Occupancy.WaveCycles;
    SimdCycles += double(Engine.Occupancy.Span) * Engine.Occupancy.SimdsUsed;
  }
  return SimdCycles > 0 ? std::optional(WaveCycles / SimdCycles) : std::nullopt;
}

unsigned DispatchInfo::peakWavesPerSimd() const {
  unsigned Peak = 0;
  for (const EngineInfo &Engine : Engines)
    Peak = std::max(Peak, Engine.Occupancy.PeakPerSimd);
  return Peak;
}

static std::string symbolAt(Capture &TheCapture, Pc Entry) {
  if (std::optional<FunctionRange> Function =
          TheCapture.code().functionAt(Entry))
    return Function->Name;
  return Entry.isKnown() ? TheCapture.files().Kernel : "";
}

std::string sqtt::kernelName(Capture &TheCapture, Pc Entry) {
  return KernelInfo{Entry, symbolAt(TheCapture, Entry), {}}.name();
}

bool DecodeOptions::includesKernel(Capture &TheCapture, Pc Entry) const {
  return KernelFilter.empty() ||
         KernelInfo{Entry, symbolAt(TheCapture, Entry), {}}.matches(
             KernelFilter, IgnoreKernelCase);
}

namespace {

/// Counts what an engine holds, and hands all on to an analysis.
class EngineTally final : public TraceConsumer, private WaveConsumer {
public:
  EngineTally(Capture &TheCapture, const DecodeOptions &Options,
              EngineConsumer &Consumer, EngineInfo &Result)
      : TheCapture(TheCapture), Options(Options), Consumer(Consumer),
        Result(Result) {}

  void run(size_t Engine);

private:
  void onHeader(const TraceHeader &Header) override {
    Format = Header.Format;
    Consumer.onHeader(Header);
  }
  bool wantsPcs(const WaveInfo &W) override {
    return tallyOf(W.Entry) && Consumer.detailOf(W) == WaveDetail::Pcs;
  }
  void onChunk(WaveChunk &Chunk) override;
  void onWatermark(int64_t Time) override { Consumer.onWatermark(Time); }
  void onOccupancy(Batch<Occupancy> Records) override;
  void onShaderData(Batch<ShaderData> Records) override {
    Result.ShaderWords += Records.Size;
    for (const ShaderData &Word : Records)
      Result.SendingSimds[Word.Where.Cu * 4 + Word.Where.Simd] = true;
    Consumer.onShaderData(Records);
  }
  void onCounters(Batch<CounterSample> Records) override {
    Result.CounterSamples += Records.Size;
    Consumer.onCounters(Records);
  }
  void onClockPairs(Batch<ClockPair> Records) override {
    Result.ClockPairs += Records.Size;
    Consumer.onClockPairs(Records);
  }
  void onOtherSimd(Batch<OtherSimdInstruction> Records) override {
    Consumer.onOtherSimd(Records);
  }
  void onDispatch(const Dispatch &Record) override {
    Launches.try_emplace(Record.Entry, Record);
    Consumer.onDispatch(Record);
  }
  void onEvent(const Event &Record) override {
    if (Record.Kind == EventKind::CodeObjectLoad)
      Result.LoadSizes[Record.Object.Id] = Record.Object.Size;
    Result.TraceStalls += Record.Kind == EventKind::TraceStallBegin;
    Consumer.onEvent(Record);
  }

  /// Null for a kernel that was not asked for.
  KernelTally *tallyOf(Pc Entry);

  struct RunningWave : TracedWave {
    KernelTally *Kernel = nullptr;
    bool IsWanted = false;
    /// The record at which stitching failed, if there is one.
    std::optional<Instruction> Misfit;
  };
  void countWave(const RunningWave &W);
  void countFailure(const RunningWave &W, const StitchFailure &Failure);

  Capture &TheCapture;
  const DecodeOptions &Options;
  EngineConsumer &Consumer;
  EngineInfo &Result;
  TraceFormat Format = TraceFormat::Gfx9;
  std::vector<RunningWave> Waves{WaveChunk::MaxInFlight};
  uint64_t NextWave = 0;
  std::map<Pc, KernelTally *> Tallies;
  std::map<Pc, Dispatch> Launches;

  /// By unit and SIMD: a bit for each slot that has a wave, and one for any
  /// use.
  std::array<uint64_t, 1024> Slots = {};
  unsigned Running = 0;
  std::optional<int64_t> LatestChange;
};

} // namespace

KernelTally *EngineTally::tallyOf(Pc Entry) {
  auto [It, IsNew] = Tallies.try_emplace(Entry, nullptr);
  if (!IsNew)
    return It->second;
  if (Options.includesKernel(TheCapture, Entry))
    It->second = &Result.Kernels[Entry];
  return It->second;
}

void EngineTally::countFailure(const RunningWave &W,
                               const StitchFailure &Failure) {
  KernelTally &Kernel = *W.Kernel;
  if (Failure.Cause == Anomaly::NoCode && !Kernel.FirstMissingPc)
    Kernel.FirstMissingPc = Failure.Where;
  if (!is_contained(
          {Anomaly::Mismatch, Anomaly::WrongEnd, Anomaly::UnknownInstruction},
          Failure.Cause))
    return;
  ++Kernel.MismatchedWaves;
  Kernel.LatestMismatchIndex =
      std::max(Kernel.LatestMismatchIndex, Failure.Index);
  if (!Kernel.FirstMismatch)
    Kernel.FirstMismatch = {Failure, Result.Number, W.Number,
                            W.Misfit && Failure.Cause != Anomaly::WrongEnd
                                ? std::string(opcodeName(Format, *W.Misfit))
                                : "the wave's end"};
}

void EngineTally::countWave(const RunningWave &W) {
  WaveCounts &Counts = W.Kernel->Waves;
  if (!W.Instructions) {
    ++Counts.Silent;
    return;
  }
  ++Counts.Traced;
  Counts.Finished += W.HasEnd;
  Counts.Instructions += W.Instructions;
  Counts.Cycles += std::max<int64_t>(W.End - W.Begin, 0);
  Counts.Pcs += W.Pcs;
  W.Kernel->StitchedWaves += W.Code != nullptr;
  if (W.Failure)
    countFailure(W, *W.Failure);
}

void EngineTally::onChunk(WaveChunk &Chunk) {
  RunningWave &W = Waves[Chunk.Index];
  if (Chunk.isFirst()) {
    W = {};
    W.Index = Chunk.Index;
    W.Kernel = tallyOf(Chunk.Entry);
    W.IsWanted = W.Kernel && Consumer.detailOf(Chunk) != WaveDetail::Totals;
  }
  W.Number = Chunk.IsLast ? NextWave++ : 0;
  if (!W.Kernel)
    return;
  W.Instructions += Chunk.Instructions.size();
  W.Gaps += Chunk.Gaps.size();
  W.Pcs += {Chunk.Stitch.Exact, Chunk.Stitch.Recovered, Chunk.Stitch.Unknown};
  if (std::optional<StitchFailure> Failure = Chunk.Stitch.Failure) {
    if (Failure->Index < Chunk.Instructions.size())
      W.Misfit = Chunk.Instructions[Failure->Index];
    Failure->Index += Chunk.First;
    W.Failure = Failure;
  }
  if (Chunk.NextStart >= Instruction::MaxDuration)
    Result.SaturatedRecords +=
        count_if(Chunk.Instructions, [](const Instruction &Record) {
          return Record.duration() == Instruction::MaxDuration;
        });
  if (W.IsWanted)
    Consumer.onChunk(Chunk);
  if (!Chunk.IsLast)
    return;
  static_cast<WaveInfo &>(W) = Chunk;
  W.Code = Chunk.Code;
  countWave(W);
  Consumer.onTracedWave(W);
}

// Ends need not be paired, so this follows each slot instead of counting.
void EngineTally::onOccupancy(Batch<Occupancy> Records) {
  constexpr uint64_t IsUsed = uint64_t(1) << 32;
  OccupancyTally &Tally = Result.Occupancy;
  for (const Occupancy &Record : Records) {
    int64_t Elapsed =
        std::max<int64_t>(Record.Time - LatestChange.value_or(Record.Time), 0);
    LatestChange = LatestChange.value_or(Record.Time) + Elapsed;
    Tally.Span += Elapsed;
    Tally.WaveCycles += double(Elapsed) * Running;

    uint64_t &Simd = Slots[Record.Where.Cu * 4 + Record.Where.Simd];
    uint64_t Slot = uint64_t(1) << Record.Where.Slot;
    Running -= (Simd & Slot) != 0;
    Simd &= ~Slot;
    KernelTally *Kernel = Record.IsStart ? tallyOf(Record.Entry) : nullptr;
    if (!Kernel)
      continue;
    ++Kernel->Waves.Seen;
    ++Tally.StartsByCu[Record.Where.Cu];
    ++Tally.StartsBySimd[Record.Where.Cu * 4 + Record.Where.Simd];
    ++Running;
    Tally.SimdsUsed += !(Simd & IsUsed);
    Simd |= Slot | IsUsed;
    Tally.PeakPerSimd =
        std::max<unsigned>(Tally.PeakPerSimd, popcount(Simd) - 1);
  }
  Consumer.onOccupancy(Records);
}

void EngineTally::run(size_t Engine) {
  const EngineFile &Source = TheCapture.files().Engines[Engine];
  Result.Number = Source.Number;
  Result.File = Source.File.name();
  Result.IsBlank = TheCapture.isBlank(Engine);
  Result.Trace = TheCapture.decode(
      Engine, *this,
      {Options.KeepTimelines, /*MaxBytes=*/std::nullopt,
       Consumer.wordConsumer(), /*Waves=*/this, /*Stitches=*/true});
  for (auto &[Entry, Kernel] : Result.Kernels) {
    if (auto It = Launches.find(Entry); It != Launches.end())
      Kernel.Launch = It->second;
    Result.Waves += Kernel.Waves;
  }
  Consumer.finish(Result, std::exchange(Result.Trace.Code, nullptr).get());
}

/// For each place at which another function's symbol parts from the kernel's,
/// one such symbol. Instances of a template part late, so the latest are kept.
static std::vector<std::string> lookalikesOf(Capture &TheCapture,
                                             const KernelInfo &Kernel) {
  constexpr size_t MaxSymbols = 8;
  const CodeObject *Object = TheCapture.code().objectOf(Kernel.Entry);
  if (!Object)
    return {};
  std::map<size_t, std::string_view, std::greater<>> ByCommonLength;
  const std::string &Symbol = Kernel.Symbol;
  for (const CodeImage::Function &Other : Object->image().functions())
    if (Other.Name != Symbol)
      ByCommonLength.emplace(commonLength(Symbol, Other.Name), Other.Name);
  std::vector<std::string> Symbols;
  for (std::string_view Other : make_second_range(ByCommonLength))
    if (Symbols.size() < MaxSymbols)
      Symbols.emplace_back(Other);
  return Symbols;
}

static void mergeEngines(Capture &TheCapture, DispatchInfo &Result) {
  std::map<Pc, KernelTally> Kernels;
  for (const EngineInfo &Engine : Result.Engines) {
    Result.Waves += Engine.Waves;
    Result.IsIncomplete |= Engine.isIncomplete();
    for (const auto &[Entry, Tally] : Engine.Kernels)
      Kernels[Entry].merge(Tally);
  }
  for (const auto &[Entry, Tally] : Kernels)
    Result.Kernels.push_back({Entry, symbolAt(TheCapture, Entry), Tally});
  sort(Result.Kernels, [](const KernelInfo &A, const KernelInfo &B) {
    return std::tie(B.Tally.Waves.Instructions, B.Tally.Waves.Seen, A.Entry) <
           std::tie(A.Tally.Waves.Instructions, A.Tally.Waves.Seen, B.Entry);
  });
  if (!Result.Kernels.empty())
    Result.SimilarSymbols = lookalikesOf(TheCapture, Result.Kernels.front());
}

DispatchInfo
sqtt::decodeDispatch(Capture &TheCapture, const DecodeOptions &Options,
                     function_ref<EngineConsumer &(size_t)> ConsumerOf) {
  const DispatchFiles &Files = TheCapture.files();
  DispatchInfo Result;
  Result.CaptureTool = Files.Tool;
  Result.Process = Files.Process;
  Result.Agent = Files.Agent;
  Result.Number = Files.Number;
  Result.ComputeUnits = Files.ComputeUnits;
  Result.Rules = TheCapture.options().Rules;
  Result.Target = TheCapture.processor();
  Result.Format = TheCapture.format().value_or(Result.Format);
  if (TheCapture.format() && Result.Target.empty())
    Result.Target = nameOf(Result.Format);
  Result.IsIncomplete = any_of(Files.Diagnostics, [](const Diagnostic &Diag) {
    return Diag.Severity == Diagnostic::Warning;
  });

  Result.Engines.resize(Files.Engines.size());
  auto Decode = [&](size_t Engine) {
    EngineTally(TheCapture, Options, ConsumerOf(Engine), Result.Engines[Engine])
        .run(Engine);
  };
  if (Options.IsSequential || Options.Threads == 1 ||
      Files.Engines.size() == 1) {
    for_each(seq(Files.Engines.size()), Decode);
  } else {
    // LLVM's shared pool would not survive a fork, so each decode has its own.
    ThreadPoolStrategy Strategy = hardware_concurrency(Options.Threads);
    Strategy.Limit = true;
    DefaultThreadPool Pool(Strategy);
    for (size_t Engine : seq(Files.Engines.size()))
      Pool.async([&Decode, Engine] {
        ForksWait Working;
        Decode(Engine);
      });
    ForksAllowed Waiting;
    Pool.wait();
  }
  mergeEngines(TheCapture, Result);
  diagnoseDispatch(TheCapture, Result);
  for (EngineInfo &Engine : Result.Engines)
    Engine.LoadSizes.clear();
  return Result;
}

DispatchInfo sqtt::decodeWithoutStitching(Capture &TheCapture) {
  struct NoWaves final : EngineConsumer {
    WaveDetail detailOf(const WaveInfo &) override {
      return WaveDetail::Totals;
    }
  } Consumer;
  return decodeDispatch(TheCapture, {},
                        [&](size_t) -> EngineConsumer & { return Consumer; });
}

//===- DispatchInfo.h - Decodes a dispatch for the analyses -----*- C++ -*-===//
//
// Every analysis reads a capture through decodeDispatch(), so every report can
// say which waves it covers and what was lost.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_TRACEANALYSIS_DISPATCHINFO_H
#define SQTT_TRACEANALYSIS_DISPATCHINFO_H

#include "sqtt/Capture/Capture.h"
#include "sqtt/TraceAnalysis/Slice.h"
#include <bitset>
#include <set>

namespace sqtt {

/// Counts instruction records by how certain their pcs are.
struct StitchCounts {
  uint64_t Exact = 0, Recovered = 0, Unknown = 0;

  uint64_t total() const { return Exact + Recovered + Unknown; }
  StitchCounts &operator+=(const StitchCounts &Other);
};

struct WaveCounts {
  /// The waves that started anywhere in the engine, those that were traced in
  /// detail, and the traced waves whose end is in the trace.
  uint64_t Seen = 0, Traced = 0, Finished = 0;
  /// Waves on the traced SIMDs that have no instruction token. They do not
  /// count as traced.
  uint64_t Silent = 0;
  uint64_t Instructions = 0;
  /// The sum of the lifetimes of the traced waves.
  uint64_t Cycles = 0;
  /// Only waves that were stitched count here.
  StitchCounts Pcs;

  WaveCounts &operator+=(const WaveCounts &Other);
};

/// The first record at which a wave's trace did not match its code.
struct CodeMismatch {
  StitchFailure Failure;
  unsigned Engine = 0;
  /// The wave's number in its engine.
  uint64_t WaveNumber = 0;
  /// The opcode that the trace has there.
  std::string TracedOpcode;
};

/// Totals for the waves that began at one entry pc.
struct KernelTally {
  WaveCounts Waves;
  /// The waves that were stitched, and those of them that did not match the
  /// code.
  uint64_t StitchedWaves = 0, MismatchedWaves = 0;
  /// The highest index of a record at which a wave first failed to match.
  size_t LatestMismatchIndex = 0;
  std::optional<CodeMismatch> FirstMismatch;
  /// The first pc for which there was no code.
  std::optional<Pc> FirstMissingPc;
  std::optional<Dispatch> Launch;

  void merge(const KernelTally &Other);
};

/// A summary of where and when an engine ran waves.
struct OccupancyTally {
  /// The number of waves that began on each compute unit.
  std::map<uint8_t, uint64_t> StartsByCu;
  /// The same for each SIMD. The key is four times the unit plus the SIMD.
  std::map<unsigned, uint64_t> StartsBySimd;
  unsigned SimdsUsed = 0, PeakPerSimd = 0;
  /// The cycles from the first start of a wave to the last end.
  uint64_t Span = 0;
  /// The number of running waves, summed over those cycles.
  double WaveCycles = 0;
};

/// What the trace of one shader engine holds.
struct EngineInfo {
  unsigned Number = 0;
  std::string File;
  bool IsBlank = false;
  TraceSummary Trace;
  WaveCounts Waves;
  OccupancyTally Occupancy;
  std::map<Pc, KernelTally> Kernels;
  /// The size of each loaded code object, by its id. This is cleared once the
  /// diagnostics are made, because a trace may list thousands, and a caller may
  /// keep the results of thousands of dispatches.
  std::map<uint64_t, uint64_t> LoadSizes;
  uint64_t ShaderWords = 0, CounterSamples = 0, ClockPairs = 0, TraceStalls = 0;
  /// The SIMDs that sent shader data, indexed as StartsBySimd is.
  std::bitset<1024> SendingSimds;
  /// The number of instructions that lasted longer than a record can hold.
  uint64_t SaturatedRecords = 0;

  /// Whether data was lost, so that the engine's totals may be too low.
  bool isIncomplete() const;
};

struct KernelInfo {
  Pc Entry;
  /// The mangled name, which is empty if the code has no symbol at the entry.
  std::string Symbol;
  KernelTally Tally;

  /// Returns the demangled symbol, or else a name made from the entry pc.
  std::string name() const;
  /// Whether the symbol, mangled or demangled, contains \p Text.
  bool matches(llvm::StringRef Text, bool IgnoreCase) const;
};

/// What the traces of one dispatch hold, and what is wrong with them.
struct DispatchInfo {
  Producer CaptureTool = Producer::Unknown;
  std::string Process;
  std::optional<uint64_t> Agent;
  uint64_t Number = 0;
  /// The processor, or the trace's format if the processor is unknown. It is
  /// empty if there is no trace.
  std::string Target;
  /// It means nothing if there is no trace.
  TraceFormat Format = TraceFormat::Gfx9;
  unsigned ComputeUnits = 0;
  TimingRules Rules = TimingRules::Default;
  /// The part that the analyses cover. The counts here are of the whole.
  Slice Part;

  std::vector<EngineInfo> Engines;
  /// Sorted by instructions and then by waves, the most first.
  std::vector<KernelInfo> Kernels;
  /// Other symbols in the first kernel's code object. A shortened name of the
  /// kernel must stay distinct from them.
  std::vector<std::string> SimilarSymbols;
  WaveCounts Waves;
  /// Whether data was lost, so that totals are lower bounds.
  bool IsIncomplete = false;
  /// Whether the trace is from sqtt-run, so that its times are made up.
  bool IsEmulated = false;
  std::vector<Diagnostic> Diagnostics;

  std::string_view unitName() const { return infoOf(Format).UnitName; }
  bool hasTrace() const;
  bool hasWarnings() const;
  /// Returns the mean over the SIMDs that ran any wave, or nothing if none did.
  std::optional<double> meanWavesPerSimd() const;
  unsigned peakWavesPerSimd() const;
};

/// The totals of a wave on a traced SIMD, once its last chunk has come.
struct TracedWave : WaveInfo {
  /// Its number in its engine. Waves are numbered as they end.
  uint64_t Number = 0;
  /// Its WaveChunk::Index.
  uint8_t Index = 0;
  uint64_t Instructions = 0, Gaps = 0;
  /// These are set only if it was stitched.
  const CodeTable *Code = nullptr;
  StitchCounts Pcs;
  std::optional<StitchFailure> Failure;

  Pc pcOf(const Instruction &I) const {
    return Code ? Code->pc(I.code()) : Pc();
  }
};

/// How much a consumer needs of a wave. Each level includes those before it.
enum class WaveDetail : uint8_t { Totals, Records, Pcs };

/// Receives the records of one engine for an analysis.
class EngineConsumer : public TraceConsumer {
public:
  /// This may be asked several times before the wave's first chunk.
  virtual WaveDetail detailOf(const WaveInfo &) { return WaveDetail::Pcs; }
  /// These two are as in WaveConsumer, except that others may read the chunk
  /// after this consumer.
  virtual void onChunk(const WaveChunk &) {}
  virtual void onWatermark(int64_t /*Time*/) {}
  /// Follows the last chunk of each wave, whatever its detail.
  virtual void onTracedWave(const TracedWave &) {}
  /// An analysis is never given a whole wave.
  void onWave(Wave &) final {}
  /// Returns the receiver of the engine's shader data words, or null. It is
  /// called once, before decoding begins.
  virtual WordConsumer *wordConsumer() { return nullptr; }
  /// Called after the last record. \p Code is null if there was no trace.
  virtual void finish(const EngineInfo &, const CodeTable * /*Code*/) {}
};

struct DecodeOptions {
  /// Only waves of kernels whose names contain this are delivered and counted.
  std::string KernelFilter;
  bool KeepTimelines = false;
  /// Whether the engines must be decoded one after another, in order.
  bool IsSequential = false;
  bool IgnoreKernelCase = false;
  /// The number of cores to keep busy, or 0 for all.
  unsigned Threads = 0;

  /// Whether the kernel that begins at \p Entry passes the filter.
  bool includesKernel(Capture &TheCapture, Pc Entry) const;
};

/// Decodes all engines of a dispatch. \p ConsumerOf returns the consumer for an
/// engine's index, and is called on the thread that decodes that engine. The
/// result does not depend on the number of threads.
DispatchInfo
decodeDispatch(Capture &TheCapture, const DecodeOptions &Options,
               llvm::function_ref<EngineConsumer &(size_t)> ConsumerOf);

/// Decodes just enough to tell which kernels ran, and what is wrong with the
/// files.
DispatchInfo decodeWithoutStitching(Capture &TheCapture);

/// Returns what KernelInfo::name() would for the kernel at \p Entry.
std::string kernelName(Capture &TheCapture, Pc Entry);

/// Returns text such as "2:0x1a00" for an address in code object 2.
std::string toString(Pc PC);

/// Whether the instructions of a wave at \p Placement are traced.
inline bool isTraced(const TraceHeader &Header, Place Placement) {
  return Header.TracedCu == Placement.Cu &&
         Header.TracedSimds >> Placement.Simd & 1;
}

} // namespace sqtt

#endif // SQTT_TRACEANALYSIS_DISPATCHINFO_H

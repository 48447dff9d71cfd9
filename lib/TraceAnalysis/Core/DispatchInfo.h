//===- DispatchInfo.h - One pass over a dispatch, and what it covers -*- C++
//-*-===//
//
// Every view reads a capture through here, so every report can say which waves
// it covers and what was lost.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_DISPATCHINFO_H
#define SQTT_LIB_TRACEANALYSIS_CORE_DISPATCHINFO_H

#include "sqtt/Capture/Capture.h"
#include <bitset>
#include <set>

namespace sqtt {

/// Instruction records, by the confidence of their pcs.
struct StitchCounts {
  uint64_t Exact = 0, Recovered = 0, Unknown = 0;

  uint64_t total() const { return Exact + Recovered + Unknown; }
  StitchCounts &operator+=(const StitchCounts &More);
};

struct WaveCounts {
  /// Anywhere in the engine; in detail; and of those, to their end.
  uint64_t Seen = 0, Traced = 0, Finished = 0;
  /// On the traced SIMDs, but with no instruction token, and so not traced.
  uint64_t Silent = 0;
  uint64_t Instructions = 0;
  /// The lives of the traced waves, added up.
  uint64_t Cycles = 0;
  /// Only waves that were stitched count here.
  StitchCounts Pcs;

  WaveCounts &operator+=(const WaveCounts &More);
};

/// The first place at which a wave did not fit its code.
struct FirstFailure {
  StitchFailure What;
  unsigned Engine = 0;
  /// The wave's number in its engine, and the opcode of the record.
  uint64_t Wave = 0;
  std::string Found;
};

/// The waves that began at one pc.
struct KernelTally {
  WaveCounts Waves;
  /// Waves that were stitched, and those of them that did not fit the code.
  uint64_t Stitched = 0, Misfits = 0;
  /// The latest record at which any of those first failed.
  size_t LatestMisfit = 0;
  std::optional<FirstFailure> Misfit;
  /// The first pc for which there was no code.
  std::optional<Pc> Missing;
  std::optional<Dispatch> Launch;

  void merge(const KernelTally &More);
};

struct OccupancyTally {
  /// The waves that began on each unit.
  std::map<uint8_t, uint64_t> StartsByCu;
  /// The same, by four times the unit plus the SIMD.
  std::map<unsigned, uint64_t> StartsBySimd;
  unsigned SimdsUsed = 0, PeakPerSimd = 0;
  /// From the first start to the last end, and the running waves summed over
  /// it.
  uint64_t Span = 0;
  double WaveCycles = 0;
};

struct EngineInfo {
  unsigned Number = 0;
  std::string File;
  bool IsBlank = false;
  TraceSummary Trace;
  WaveCounts Waves;
  OccupancyTally Occupancy;
  std::map<Pc, KernelTally> Kernels;
  /// By object. Only the diagnosis sees them: a trace may list thousands, and
  /// the surveys of thousands of dispatches may be kept.
  std::map<uint64_t, uint64_t> LoadSizes;
  uint64_t ShaderWords = 0, CounterSamples = 0, ClockPairs = 0, TraceStalls = 0;
  /// The SIMDs that sent shader data, by four times the unit plus the SIMD.
  std::bitset<1024> Senders;
  /// Instructions that lasted longer than their records can hold.
  uint64_t SaturatedRecords = 0;

  /// Whether its waves' totals may be too low.
  bool isIncomplete() const;
};

struct KernelInfo {
  Pc Entry;
  /// Empty if the code has no symbol for it.
  std::string Symbol;
  KernelTally Tally;

  /// The demangled symbol, or else the entry pc.
  std::string name() const;
  /// Whether its symbol, mangled or not, contains \p Text.
  bool matches(llvm::StringRef Text, bool InAnyCase) const;
};

struct DispatchInfo {
  Producer Tool = Producer::Unknown;
  std::string Process;
  std::optional<uint64_t> Agent;
  uint64_t Number = 0;
  /// The processor, or else the trace's format; empty if there is no trace.
  std::string Target;
  unsigned ComputeUnits = 0;
  TimingRules Rules = TimingRules::Default;

  std::vector<EngineInfo> Engines;
  /// The one with most instructions, and then with most waves, comes first.
  std::vector<KernelInfo> Kernels;
  /// Symbols in the first kernel's object that its name must be told from.
  std::vector<std::string> Lookalikes;
  WaveCounts Waves;
  /// Whether data was lost, so that totals are lower bounds.
  bool IsIncomplete = false;
  /// Whether the trace is from sqtt-run, so that its times are made up.
  bool IsEmulated = false;
  std::vector<Diagnostic> Diagnostics;

  bool hasTrace() const;
  /// Over the SIMDs that ran any wave; nothing if none did.
  std::optional<double> meanWavesPerSimd() const;
  unsigned peakWavesPerSimd() const;
};

/// A view's share of the pass over one engine.
class EngineConsumer : public TraceConsumer {
public:
  /// Whether the wave with that number in its engine is wanted, and stitched.
  virtual bool wants(uint64_t /*Number*/) { return true; }
  virtual bool wantsPcs() { return true; }
  virtual void onNumberedWave(Wave &W, uint64_t /*Number*/) { onWave(W); }
  /// Who is to get the engine's words in order; asked once, at the start.
  virtual WordConsumer *words() { return nullptr; }
  /// Comes last. \p Code is null if there was no trace.
  virtual void finish(const EngineInfo &, const CodeTable * /*Code*/) {}
};

struct DecodeOptions {
  /// Only waves of kernels whose names contain this are handed on and counted.
  std::string Kernel;
  bool KeepTimelines = false;
  /// Whether the engines must take turns, in order.
  bool InOrder = false;
  bool KernelInAnyCase = false;

  /// Whether the waves that begin at \p Entry are wanted.
  bool includes(Capture &TheCapture, Pc Entry) const;
};

/// \p ViewOf gives the view of an engine, by its index; it is called on the
/// thread that decodes it. The result does not depend on the number of threads.
DispatchInfo
decodeDispatch(Capture &TheCapture, const DecodeOptions &Options,
               llvm::function_ref<EngineConsumer &(size_t)> ViewOf);

/// Enough to tell which kernels ran, and what is wrong with the files.
DispatchInfo decodeWithoutStitching(Capture &TheCapture);

/// As KernelSurvey::name().
std::string kernelName(Capture &TheCapture, Pc Entry);

std::string toString(Pc Where);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_DISPATCHINFO_H

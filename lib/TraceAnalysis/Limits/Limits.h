//===- Limits.h - How near a kernel is to the hardware's peaks --*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_LIMITS_LIMITS_H
#define SQTT_LIB_TRACEANALYSIS_LIMITS_LIMITS_H

#include "TraceAnalysis/Limits/LimitFlags.h"
#include "TraceAnalysis/Limits/Pipes.h"

namespace sqtt {

/// The GPU that ran a dispatch, as far as it is known.
struct Device {
  /// It is null if no row of the table fits.
  const Product *Model = nullptr;
  /// Whether the product is only the most usual one with that processor.
  bool IsAssumed = false;
  /// It is 0 if it is not known.
  unsigned ComputeUnits = 0;
  /// The traced clock, or else the product's peak clock.
  std::optional<double> ClockHz;
  bool IsClockAssumed = false;
  /// The engines that are taken to have had work, for each that was traced.
  double EngineFactor = 1;
};

/// The use of one pipe, or of device memory.
struct Limit {
  /// It is absent for device memory.
  std::optional<Pipe> Used;
  /// The share of its peak. It is absent if it is not known.
  std::optional<double> Share;
  /// Whether it bounds the gain of a change. See Limits::MemoryBinds.
  bool Binds = true;

  llvm::StringRef name() const {
    return Used ? nameOf(*Used) : "device_memory";
  }
  llvm::StringRef description() const {
    return Used ? describe(*Used) : "device memory";
  }
};

/// The limits of a dispatch, a loop or a scope. Rates are those of the whole
/// GPU, in a second.
struct RegionLimits {
  /// The cycles of one traced SIMD, or those of the whole dispatch.
  double Cycles = 0;
  std::optional<double> Seconds, ByteRate, FlopRate, PeakFlopRate;
  /// The FLOPs for each byte of device memory.
  std::optional<double> Intensity;
  /// Whether its FLOPs are those of the matrix pipe, and not the vector unit's.
  bool HasMatrixWork = false;
  /// The bytes that it asks for, over those that device memory can move. Above
  /// 1, caches must serve some of them.
  double MemoryDemand = 0;
  /// There is one for each Pipe, and then that of device memory.
  std::array<Limit, PipeCount + 1> Rows;

  const Limit &operator[](Pipe Used) const {
    return Rows[static_cast<size_t>(Used)];
  }
  const Limit &memory() const { return Rows.back(); }
  /// Returns the binding limit with the largest share, or null.
  const Limit *nearest() const;
  /// Whether that is so near its peak that little is left to gain.
  bool isAtLimit() const;
  /// Returns the largest share of the time that a change can save. The change
  /// may leave only the part \p Kept of the work of the pipe \p Relieved.
  double headroom(std::optional<Pipe> Relieved = {}, double Kept = 1) const;
};

/// Measures a profile, and parts of it, against the peaks of its GPU.
class Limits {
public:
  /// \p Profile must track exposure, loops and waits.
  Limits(const DispatchProfile &Profile, const LimitFlags &Flags);

  /// The limits of \p Done, at whose instructions \p SimdCycles are exposed.
  RegionLimits ofPart(const Work &Done, double SimdCycles) const;
  /// The shares of the pipes, if waves took \p WaveCycles for \p Done, one
  /// after another.
  RegionLimits ofWaves(const Work &Done, double WaveCycles) const;
  Work workOf(llvm::ArrayRef<const InstructionProfile *> Rows) const;

  const DispatchProfile &Profile;
  const LimitFlags Flags;
  const PipeModel Pipes;
  const Device Gpu;
  /// The SIMDs of the whole GPU that run waves.
  double ActiveSimds = 0;
  /// The mean number of SIMDs that use a CU's shared pipes.
  const double SharingSimds;
  RegionLimits Whole;

private:
  /// \p Factor turns the work of the traced waves into that of the whole GPU.
  RegionLimits measure(const Work &Done, double SimdCycles, double Cycles,
                       double Factor) const;

  /// What --bytes and --flops give, for each that the trace counts.
  double ByteFactor = 1, FlopFactor = 1;
  /// A trace does not show cache hits. The bytes that a kernel asks for are
  /// taken to come from device memory, unless it has matrix instructions. Such
  /// a kernel reads each tile many times.
  bool MemoryBinds = false;
};

/// Such as "12.3 us", "5.30 TB/s" and "130 TFLOP/s".
std::string formatSeconds(double Seconds);
std::string formatAmount(double Amount, llvm::StringRef UnitName);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_LIMITS_LIMITS_H

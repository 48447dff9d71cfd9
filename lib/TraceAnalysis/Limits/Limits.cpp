//===- Limits.cpp - How near a kernel is to the hardware's peaks ----------===//

#include "TraceAnalysis/Limits/Limits.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

const Limit *RegionLimits::nearest() const {
  const Limit *Nearest = nullptr;
  for (const Limit &Row : Rows)
    if (Row.Binds && Row.Share > (Nearest ? Nearest->Share : 0.0))
      Nearest = &Row;
  return Nearest;
}

// Device memory never reaches its nominal peak, because it must refresh, and
// turn between reads and writes.
bool RegionLimits::isAtLimit() const {
  constexpr double AtPipeLimit = 0.9, AtMemoryLimit = 0.8;
  const Limit *Nearest = nearest();
  return Nearest &&
         Nearest->Share >= (Nearest->Used ? AtPipeLimit : AtMemoryLimit);
}

double RegionLimits::headroom(std::optional<Pipe> Relieved, double Kept) const {
  double Needed = 0;
  for (const Limit &Row : Rows)
    if (Row.Binds)
      Needed =
          std::max(Needed, Row.Share.value_or(0) *
                               (Row.Used && Row.Used == Relieved ? Kept : 1));
  return 1 - Needed;
}

/// A GPU that is split into partitions, or that the table lacks, has the wrong
/// number of CUs for every row.
static void identifyProduct(const DispatchFiles &Files, StringRef Processor,
                            Device &Result) {
  std::vector<const Product *> Candidates = allProducts();
  erase_if(Candidates, [&](const Product *Row) {
    return StringRef(Row->Processor) != Processor ||
           (Files.ComputeUnits && Row->ComputeUnits != Files.ComputeUnits);
  });
  const Product *Named = findProduct(Files.ProductName);
  for (const Product *Row : Candidates)
    if (Row == Named || (Row->DeviceId && Row->DeviceId == Files.DeviceId))
      Result.Model = Row;
  Result.IsAssumed = !Result.Model && !Candidates.empty();
  if (Result.IsAssumed)
    Result.Model = Candidates.front();
}

static Device identifyDevice(const DispatchProfile &Profile,
                             const LimitFlags &Flags, const Gpu &Chip) {
  const DispatchInfo &Info = Profile.Info;
  Device Result{Flags.Device, false, Info.ComputeUnits, Profile.ClockHz};
  // The times of sqtt-run are those of no product.
  if (!Result.Model && !Info.IsEmulated && Info.hasTrace())
    identifyProduct(Profile.Model->capture().files(), Chip.Name, Result);
  if (!Result.Model)
    return Result;
  Result.ComputeUnits = Result.Model->ComputeUnits;
  Result.IsClockAssumed = !Result.ClockHz;
  Result.ClockHz = Result.ClockHz.value_or(Result.Model->ClockHz);
  // Workgroups are dealt to the engines in turn. So a grid that misses a traced
  // engine is too small to have reached many others.
  if (!Info.IsEmulated && all_of(Info.Engines, [](const EngineInfo &Engine) {
        return Engine.Waves.Seen;
      }))
    Result.EngineFactor = std::max(1.0, double(Result.Model->Engines) /
                                            double(Info.Engines.size()));
  return Result;
}

/// The mean number of SIMDs that ran waves on a traced CU.
static double countSharingSimds(const DispatchInfo &Info,
                                const UnitPeaks &Peaks) {
  double Simds = 0, Units = 0;
  for (const EngineInfo &Engine : Info.Engines) {
    if (!Engine.Trace.Header || !Engine.Waves.Traced)
      continue;
    std::optional<uint8_t> Unit = Engine.Trace.Header->TracedCu;
    unsigned Used = count_if(make_first_range(Engine.Occupancy.StartsBySimd),
                             [&](unsigned Place) { return Place / 4 == Unit; });
    // A WGP has two CUs, and spreads its waves over both.
    Simds += divideCeil(Used * Peaks.Simds, UnitHardware::Simds);
    ++Units;
  }
  return Units > 0 ? std::max(Simds / Units, 1.0) : 1;
}

Work Limits::workOf(ArrayRef<const InstructionProfile *> Rows) const {
  Work Sum;
  for (const InstructionProfile *Row : Rows)
    if (Row->Inst)
      Pipes.add(Sum, *Row->Inst, Row->Executions, Row->WaveCost.Issue);
  return Sum;
}

static double flopsOf(const Work &Done) {
  return Done[Pipe::Matrix] > 0 ? Done.MatrixFlops : Done.VectorFlops;
}

Limits::Limits(const DispatchProfile &Profile, const LimitFlags &Flags)
    : Profile(Profile), Flags(Flags), Pipes(Profile),
      Gpu(identifyDevice(Profile, Flags, Pipes.Chip)),
      SharingSimds(countSharingSimds(Profile.Info, Pipes.Peaks)) {
  const DispatchInfo &Info = Profile.Info;
  Work Done = workOf(to_vector_of<const InstructionProfile *>(
      make_pointer_range(make_second_range(Profile.Instructions))));
  // The categories of the trace tell this much without code.
  if (!Profile.hasCode())
    for (const auto &[Name, Sum] : Profile.Categories)
      if (Name == "valu" || Name == "salu" || Name == "smem")
        Done[Name == "valu" ? Pipe::Vector : Pipe::Scalar] +=
            double(Sum.WaveCost.Issue);
  double Span = 0;
  for (const EngineInfo &Engine : Info.Engines) {
    ActiveSimds += Gpu.EngineFactor * Engine.Occupancy.SimdsUsed;
    Span = std::max(Span, double(Engine.Occupancy.Span));
  }
  auto SimdCycles = double(Profile.simdCycles());
  double Simds = std::max(Profile.Simds.Count, 1U), Cycles = SimdCycles / Simds,
         Factor = ActiveSimds / Simds;
  if (Profile.Options.TheSlice.isWhole() && !Info.IsIncomplete &&
      Info.Kernels.size() == 1 && Profile.Options.Decode.KernelFilter.empty() &&
      Info.Waves.Traced) {
    Cycles = Span;
    Factor =
        Gpu.EngineFactor * double(Info.Waves.Seen) / double(Info.Waves.Traced);
  }
  // What the user gives holds even if the trace counts nothing.
  if (Flags.Bytes && Factor > 0) {
    Done.MemoryBytes = std::max(Done.MemoryBytes, 1.0);
    ByteFactor = *Flags.Bytes / (Done.MemoryBytes * Factor);
  }
  if (Flags.Flops && Factor > 0) {
    Done.VectorFlops = std::max(Done.VectorFlops, 1.0);
    Done.MatrixFlops = std::max(Done.MatrixFlops, 1.0);
    FlopFactor = *Flags.Flops / (flopsOf(Done) * Factor);
  }
  MemoryBinds = Flags.Bytes || Done[Pipe::Matrix] == 0;
  Whole = measure(Done, SimdCycles, Cycles, Factor);
}

RegionLimits Limits::ofPart(const Work &Done, double SimdCycles) const {
  double Simds = std::max(Profile.Simds.Count, 1U);
  return measure(Done, SimdCycles, SimdCycles / Simds, ActiveSimds / Simds);
}

RegionLimits Limits::ofWaves(const Work &Done, double WaveCycles) const {
  RegionLimits Result;
  bool HasCode = Profile.hasCode();
  for (size_t Index : seq(PipeCount)) {
    auto Used = static_cast<Pipe>(Index);
    bool IsKnown =
        Used == Pipe::Vector || Used == Pipe::Scalar ||
        (HasCode && !(Used == Pipe::Matrix && Done.HasUnknownMatrix));
    Result.Rows[Index].Used = Used;
    // A last instruction may outlast its wave, or the slice.
    if (IsKnown && WaveCycles > 0)
      Result.Rows[Index].Share = std::min(
          Done[Used] * (isShared(Used) ? SharingSimds : 1) / WaveCycles, 1.0);
  }
  return Result;
}

RegionLimits Limits::measure(const Work &Done, double SimdCycles, double Cycles,
                             double Factor) const {
  // One wave has only a part of its SIMD's exposed cycles, so its own count.
  bool IsOneWave = Profile.Options.TheSlice.Wave && Profile.simdCycles();
  if (IsOneWave) {
    double Stretch =
        double(Profile.Total.WaveCost.cycles()) / double(Profile.simdCycles());
    SimdCycles *= Stretch;
    Cycles *= Stretch;
  }
  RegionLimits Result = ofWaves(Done, SimdCycles);
  Result.Cycles = Cycles;
  bool HasCode = Profile.hasCode();
  Limit &Memory = Result.Rows.back();
  Memory.Binds = false;
  Result.HasMatrixWork = Done[Pipe::Matrix] > 0;
  bool HasBytes = HasCode || Flags.Bytes,
       HasFlops = (HasCode && !Done.HasUnknownMatrix) || Flags.Flops;
  double Bytes = Done.MemoryBytes * ByteFactor * Factor,
         Flops = flopsOf(Done) * FlopFactor * Factor;
  if (HasBytes && HasFlops && Bytes > 0 && Flops > 0)
    Result.Intensity = Flops / Bytes;
  if (!Gpu.ClockHz || Cycles <= 0)
    return Result;
  double Seconds = Cycles / *Gpu.ClockHz;
  Result.Seconds = Seconds;
  if (!Gpu.Model || IsOneWave)
    return Result;
  Result.ByteRate = valueIf(HasBytes, Bytes / Seconds);
  Result.FlopRate = valueIf(HasFlops, Flops / Seconds);
  // The peak depends on the instructions, so it is that of the region's own.
  if (double Busy = Done[Result.HasMatrixWork ? Pipe::Matrix : Pipe::Vector];
      HasCode && !Done.HasUnknownMatrix && Busy > 0 && flopsOf(Done) > 1)
    Result.PeakFlopRate = flopsOf(Done) / Busy * Pipes.Peaks.Simds *
                          Gpu.ComputeUnits * *Gpu.ClockHz;
  // A kernel that streams at the peak can seem a little above it, through a few
  // cache hits or a wrong clock.
  constexpr double MaxDemandAtPeak = 1.25;
  Result.MemoryDemand = HasBytes ? Bytes / Seconds / Gpu.Model->Bandwidth : 0;
  if (HasBytes && (Flags.Bytes || Result.MemoryDemand <=
                                      (MemoryBinds ? MaxDemandAtPeak : 1))) {
    Memory.Share = std::min(Result.MemoryDemand, 1.0);
    Memory.Binds = MemoryBinds;
  }
  return Result;
}

/// \p Value with three digits, or more if it is above 1,000.
static std::string threeDigits(double Value) {
  return formatv(Value < 9.995   ? "{0:f2}"
                 : Value < 99.95 ? "{0:f1}"
                                 : "{0:f0}",
                 Value);
}

std::string sqtt::formatSeconds(double Seconds) {
  return threeDigits(1e6 * Seconds) + " us";
}

std::string sqtt::formatAmount(double Amount, StringRef UnitName) {
  constexpr StringLiteral Prefixes[] = {"", "k", "M", "G", "T"};
  size_t Power = 0;
  for (; Amount >= 999.5 && Power + 1 < std::size(Prefixes); ++Power)
    Amount /= 1000;
  return (Power ? threeDigits(Amount) : formatv("{0:f0}", Amount).str()) + " " +
         (Prefixes[Power] + UnitName).str();
}

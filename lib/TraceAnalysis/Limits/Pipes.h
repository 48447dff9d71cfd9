//===- Pipes.h - The parts of a CU that instructions hold -------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_LIMITS_PIPES_H
#define SQTT_LIB_TRACEANALYSIS_LIMITS_PIPES_H

#include "TraceAnalysis/Stalls/DispatchProfile.h"
#include "sqtt/Target/Peaks.h"

namespace sqtt {

/// Each SIMD has the first three. The SIMDs of a CU share the other two.
enum class Pipe : uint8_t { Matrix, Vector, Scalar, Lds, LoadStore };
constexpr size_t PipeCount = static_cast<size_t>(Pipe::LoadStore) + 1;

inline bool isShared(Pipe Used) { return Used >= Pipe::Lds; }
/// Such as "load_store", which scripts may rely on.
llvm::StringRef nameOf(Pipe Used);
/// Such as "the load and store path".
llvm::StringRef describe(Pipe Used);

std::optional<Pipe> pipeOf(InstKind Kind);
/// Returns the floating-point additions and multiplications that one lane does
/// in a vector instruction, which may be a dual one.
unsigned flopsOfLane(const ParsedInstruction &Inst);

/// What some executed instructions asked of the hardware. It takes every lane
/// to be active, every access to be coalesced, and no banks to conflict.
struct Work {
  /// The least cycles for which they hold each Pipe.
  std::array<double, PipeCount> Cycles = {};
  double MatrixFlops = 0, VectorFlops = 0, MemoryBytes = 0, LdsBytes = 0;
  /// Whether the cost of a matrix instruction is missing.
  bool HasUnknownMatrix = false;

  double &operator[](Pipe Used) { return Cycles[static_cast<size_t>(Used)]; }
  double operator[](Pipe Used) const {
    return Cycles[static_cast<size_t>(Used)];
  }
};

/// The rates of the CU that ran a profile.
class PipeModel {
public:
  explicit PipeModel(const DispatchProfile &Profile);

  /// The least cycles for which \p Inst holds its pipe. \p IssueCycles is what
  /// the trace shows, and is the only source for vector instructions.
  double cyclesOf(const StaticInstruction &Inst, double IssueCycles) const;
  /// Adds \p Executions of \p Inst, which took \p IssueCycles in all.
  void add(Work &Sum, const StaticInstruction &Inst, uint64_t Executions,
           uint64_t IssueCycles) const;

  const Gpu &Chip;
  const UnitPeaks &Peaks;
  const unsigned Lanes;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_LIMITS_PIPES_H

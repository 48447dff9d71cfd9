//===- ProfileSnapshot.h - What a comparison keeps of a profile -*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_DIFF_PROFILESNAPSHOT_H
#define SQTT_LIB_TRACEANALYSIS_DIFF_PROFILESNAPSHOT_H

#include "TraceAnalysis/Stalls/Loops.h"
#include <cmath>

namespace sqtt {

/// A mean, and its standard error.
struct Estimate {
  double Mean = 0, Error = 0;
};

/// It does not point into its capture.
struct ProfileSnapshot {
  struct Instruction {
    Pc Where;
    std::string Text;
    SourceFrame Line;
    /// The innermost, in Loops.
    std::optional<size_t> Loop;
    /// In a wave.
    Estimate Cycles;

    llvm::StringRef mnemonic() const {
      return llvm::StringRef(Text).split(' ').first;
    }
  };
  struct Loop {
    Pc Where;
    SourceFrame Line;
    unsigned Depth = 0;
    /// The median.
    Estimate Iteration;
    /// Of a wave.
    double Iterations = 0, Cycles = 0;
    std::optional<double> MatrixEfficiency;
    std::map<std::string, unsigned> Mnemonics;
  };

  explicit ProfileSnapshot(const DispatchProfile &Data);

  DispatchInfo Info;
  Slice Part;
  uint64_t Waves = 0;
  Estimate WaveCycles;
  decltype(DispatchProfile::FirstWaves) FirstWaves;
  /// From the first start to the last end in the slowest engine, if that is
  /// this kernel's alone, and whole.
  std::optional<double> Elapsed;
  std::optional<double> ClockHz;
  /// Exposed cycles for each wave.
  std::map<std::string, double> Causes;
  /// In order of address.
  std::vector<Instruction> Instructions;
  std::vector<Loop> Loops;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_DIFF_PROFILESNAPSHOT_H

//===- ProfileSnapshot.h - What a comparison keeps of a profile -*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_DIFF_PROFILESNAPSHOT_H
#define SQTT_LIB_TRACEANALYSIS_DIFF_PROFILESNAPSHOT_H

#include "TraceAnalysis/Diff/Work.h"
#include "TraceAnalysis/Loops/Loops.h"
#include "TraceAnalysis/Markers/Scopes.h"
#include "TraceAnalysis/Memory/MemoryUse.h"
#include <cmath>

namespace sqtt {

/// A mean, and its standard error.
struct Estimate {
  double Mean = 0, StandardError = 0;
};

/// The figures of a profile that a comparison needs. It does not point into the
/// capture, so it may outlive it.
struct ProfileSnapshot {
  struct Instruction {
    Pc PC;
    std::string Text;
    SourceFrame Line;
    /// The index in Lines of the line to which its cycles count.
    std::optional<size_t> LineIndex;
    /// The index in Loops of the innermost loop around it.
    std::optional<size_t> LoopIndex;
    /// Its cycles in one wave.
    Estimate Cycles;

    llvm::StringRef mnemonic() const {
      return llvm::StringRef(Text).split(' ').first;
    }
  };
  struct Loop {
    Pc HeaderPC;
    SourceFrame Line;
    unsigned Depth = 0;
    /// The median cycles of an iteration.
    Estimate IterationCycles;
    /// The iterations and the cycles in one wave, on average.
    double Iterations = 0, Cycles = 0;
    std::optional<double> MatrixEfficiency;
    std::map<std::string, unsigned> Mnemonics;
    /// The work of an iteration, on average.
    WorkAmounts IterationWork;
  };
  struct SourceLine {
    SourceFrame Line;
    /// Its cycles in one wave.
    Estimate Cycles;
  };

  struct Scope {
    /// The names from below the kernel down to its own.
    std::vector<std::string> Path;
    /// Whether it covers the traced waves, and not those that sent markers.
    bool IsFromCode = false;
    /// The median cycles of a visit.
    Estimate VisitCycles;
    /// The visits and the cycles in one of those waves, on average.
    double Visits = 0, Cycles = 0;
  };

  ProfileSnapshot(const DispatchProfile &Profile, const MemoryUse &Memory,
                  const ScopeProfile &Marked);

  /// Whether WaveWork covers nearly all that the waves did.
  bool isWorkKnown() const {
    return !Instructions.empty() && !Info.IsIncomplete &&
           20 * Info.Waves.Pcs.Unknown <= Info.Waves.Pcs.total();
  }
  size_t tracedEngines() const { return Info.Engines.size(); }

  DispatchInfo Info;
  Slice TheSlice;
  uint64_t Waves = 0;
  Estimate WaveCycles;
  decltype(DispatchProfile::FirstWaves) FirstWaves;
  /// The cycles from the first start to the last end in the slowest engine. It
  /// is known only for a complete trace of a single kernel.
  std::optional<double> Elapsed;
  std::optional<double> ClockHz;
  /// Whether that is the product's peak clock, or rests on the usual reference.
  bool IsClockAssumed = false, IsReferenceAssumed = false;
  /// The work of a wave, on average.
  WorkAmounts WaveWork;
  /// The exposed cycles of each cause, divided by the number of waves.
  std::map<std::string, Estimate> Causes;
  /// The instructions are in order of address.
  std::vector<Instruction> Instructions;
  std::vector<Loop> Loops;
  /// The index of the main loop in Loops.
  std::optional<size_t> MainLoop;
  std::vector<SourceLine> Lines;
  std::vector<Scope> Scopes;
  /// The warnings about regions that hold no instruction.
  std::vector<Diagnostic> EmptyRegions;
  /// What the address records show, in all and for each source line.
  AccessDemand CacheLines, BankTurns;
  std::vector<AccessRow> Accesses;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_DIFF_PROFILESNAPSHOT_H

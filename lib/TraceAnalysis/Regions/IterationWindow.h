//===- IterationWindow.h - The instructions beside one visit ----*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_REGIONS_ITERATIONWINDOW_H
#define SQTT_LIB_TRACEANALYSIS_REGIONS_ITERATIONWINDOW_H

#include "TraceAnalysis/Regions/VisitCounter.h"

namespace sqtt {

struct WindowInstruction {
  /// It is null for a record without a pc.
  const StaticInstruction *Inst = nullptr;
  /// When its wave came to it, when it issued, and when it ended. A wait or a
  /// barrier issues as it ends.
  int64_t Start = 0, Issue = 0, End = 0;

  InstKind kind() const { return Inst ? Inst->Kind : InstKind::Other; }
};

struct WindowWave {
  Place Where;
  /// Its number in its engine.
  uint64_t Number = 0;
  /// Whether the window is an iteration of this wave.
  bool IsChosen = false;
  std::vector<WindowInstruction> Instructions;
};

struct IterationWindow {
  static constexpr size_t MaxInstructions = 1 << 20;

  int64_t Begin = 0, End = 0;
  /// They are in order of SIMD and slot.
  std::vector<WindowWave> Waves;
  /// For each SIMD, when its matrix pipe began and ended each instruction.
  std::map<unsigned, std::vector<std::pair<int64_t, int64_t>>> MatrixWork;
  /// The waves that ran then and are not among `Waves`.
  size_t WavesLeftOut = 0;
  /// Whether it ends before the visit does, at MaxInstructions.
  bool IsCut = false;
};

enum class WindowScope : uint8_t { Simd, Unit, UnitIfItFits };

/// Decodes the dispatch again, for the waves that ran during \p Visit.
IterationWindow readWindow(AnalysisSet &Analyses, CodeModel &Model,
                           const VisitExample &Visit, WindowScope Scope);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_REGIONS_ITERATIONWINDOW_H

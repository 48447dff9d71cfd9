//===- Work.cpp - Whether two captures did the same work ------------------===//
//
// An optimisation changes the number of instructions, of iterations and of
// waves, so none of those alone shows the work. What it leaves alone is the
// dispatch's matrix FLOPs, and mostly either its bytes or its other arithmetic.
//
//===----------------------------------------------------------------------===//

#include "TraceAnalysis/Diff/Work.h"
#include "TraceAnalysis/Diff/ProfileSnapshot.h"
#include "TraceAnalysis/Limits/Pipes.h"

using namespace llvm;
using namespace sqtt;

StringRef sqtt::nameOf(WorkUnit Measure) {
  constexpr StringLiteral Names[WorkUnitCount] = {"matrix_flop", "iteration",
                                                  "byte", "flop"};
  return Names[static_cast<size_t>(Measure)];
}

StringRef sqtt::nounOf(WorkUnit Measure) {
  constexpr StringLiteral Nouns[WorkUnitCount] = {"matrix FLOP", "iteration",
                                                  "byte", "FLOP"};
  return Nouns[static_cast<size_t>(Measure)];
}

WorkAmounts WorkAmounts::of(ArrayRef<const InstructionProfile *> Rows,
                            unsigned Lanes, double Divisor) {
  WorkAmounts Sum;
  bool KnowsMatrixCosts = true;
  for (const InstructionProfile &Row : make_pointee_range(Rows)) {
    const StaticInstruction &Inst = *Row.Inst;
    double Runs = double(Row.Executions) / Divisor;
    if (Inst.Matrix)
      Sum[WorkUnit::MatrixFlop] += Runs * Inst.Matrix->Flops;
    else if (Inst.Kind == InstKind::Matrix)
      KnowsMatrixCosts = false;
    else if (Inst.Kind == InstKind::Vector)
      Sum[WorkUnit::Flop] += Runs * Lanes * flopsOfLane(Inst);
    else if (Inst.Kind == InstKind::Load || Inst.Kind == InstKind::Store)
      Sum[WorkUnit::Byte] += Runs * Lanes * Inst.Bytes;
  }
  Sum[WorkUnit::Flop] += Sum[WorkUnit::MatrixFlop];
  if (!KnowsMatrixCosts)
    Sum[WorkUnit::MatrixFlop] = Sum[WorkUnit::Flop] = 0;
  return Sum;
}

bool sqtt::isSameAmount(double Ratio) {
  constexpr double Tolerance = 1.1;
  return Ratio < Tolerance && Ratio > 1 / Tolerance;
}

std::optional<double> WorkComparison::waveRatio() const {
  if (Relation == Unknown || isSameAmount(Measures.front().waveRatio()))
    return std::nullopt;
  return Measures.front().waveRatio();
}

/// Arithmetic says little about a kernel that does less than one operation for
/// each two words that it moves.
static bool hasMuchArithmetic(const ProfileSnapshot &Side) {
  return 8 * Side.WaveWork[WorkUnit::Flop] >= Side.WaveWork[WorkUnit::Byte];
}

/// What is left to say of two captures whose work cannot be counted.
static WorkComparison compareInstructions(const DispatchInfo &Before,
                                          const DispatchInfo &After) {
  constexpr double Tolerance = 1.5;
  auto OfWave = [](const DispatchInfo &Info) {
    return double(Info.Waves.Instructions) / double(Info.Waves.Traced);
  };
  WorkComparison Result;
  if (double Ratio = OfWave(After) / OfWave(Before);
      !Before.IsIncomplete && !After.IsIncomplete &&
      std::max(Ratio, 1 / Ratio) > Tolerance)
    Result.InstructionRatio = Ratio;
  return Result;
}

WorkComparison sqtt::compareWork(const ProfileSnapshot &Before,
                                 const ProfileSnapshot &After,
                                 bool HaveSameMainLoop, bool AreWhole) {
  WorkComparison Result;
  if (!Before.isWorkKnown() || !After.isWorkKnown())
    return compareInstructions(Before.Info, After.Info);
  // The engines run side by side, so tracing more of them is not more work.
  double WavesBefore = AreWhole ? double(Before.Info.Waves.Seen) : 1,
         WavesAfter = AreWhole ? double(After.Info.Waves.Seen) *
                                     double(Before.tracedEngines()) /
                                     double(After.tracedEngines())
                               : 1;
  auto Add = [&](WorkUnit Unit) {
    double Old = Before.WaveWork[Unit], New = After.WaveWork[Unit];
    if (Old > 0 && New > 0)
      Result.Measures.push_back(
          {Unit, Old, New, Old * WavesBefore, New * WavesAfter});
  };
  Add(WorkUnit::MatrixFlop);
  bool HaveMatrixWork = !Result.Measures.empty();
  if (HaveSameMainLoop)
    Add(WorkUnit::Iteration);
  Add(WorkUnit::Byte);
  if (!HaveMatrixWork &&
      (hasMuchArithmetic(Before) || hasMuchArithmetic(After)))
    Add(WorkUnit::Flop);
  if (Result.Measures.empty())
    return compareInstructions(Before.Info, After.Info);

  auto Agrees = [&](const WorkMeasure &Measure) {
    return isSameAmount(Measure.ratio()) ||
           (isSameAmount(Measure.waveRatio()) &&
            isSameShareOfWaves(WavesBefore, WavesAfter));
  };
  // Reuse saves bytes and algebra saves arithmetic, so either one that stays
  // the same shows the same work.
  if (Result.Measures.front().Unit == WorkUnit::Byte &&
      !Agrees(Result.Measures.front()) && Agrees(Result.Measures.back()))
    std::swap(Result.Measures.front(), Result.Measures.back());
  const WorkMeasure &Decisive = Result.Measures.front();
  if (!Agrees(Decisive))
    Result.Relation = WorkComparison::Different;
  else if (isSameAmount(Decisive.waveRatio()))
    Result.Relation = WorkComparison::Same;
  else
    Result.Relation = WorkComparison::Redivided;
  return Result;
}

//===- IterationWindow.cpp - The instructions beside one visit ------------===//

#include "TraceAnalysis/Regions/IterationWindow.h"
#include "TraceAnalysis/Core/Ranking.h"
#include <deque>

using namespace llvm;
using namespace sqtt;

namespace {
class WindowReader final : public EngineConsumer {
public:
  /// It reads nothing unless \p IsActive.
  WindowReader(CodeModel &Model, const VisitExample &Visit, bool IsActive)
      : End(Visit.End), Model(Model), Visit(Visit), IsActive(IsActive) {}

  /// The key is WaveInfo::Offset.
  std::map<uint64_t, WindowWave> Waves;
  int64_t End;

private:
  WaveDetail detailOf(const WaveInfo &W) override {
    return IsActive && W.Begin < Visit.End ? WaveDetail::Pcs
                                           : WaveDetail::Totals;
  }
  void onChunk(const WaveChunk &Chunk) override;
  void onTracedWave(const TracedWave &W) override {
    if (auto It = Waves.find(W.Offset); It != Waves.end())
      It->second.Number = W.Number;
  }
  void halve();

  CodeModel &Model;
  const VisitExample &Visit;
  const bool IsActive;
  std::array<SpanWalker, WaveChunk::MaxInFlight> Spans;
  size_t Count = 0;
};
} // namespace

/// A matrix pipe may still work on an instruction that issued this long before.
constexpr int64_t MatrixLead = 2048;

void WindowReader::halve() {
  End = Visit.Begin + std::max<int64_t>((End - Visit.Begin) / 2, 1);
  Count = 0;
  for (WindowWave &Wave : make_second_range(Waves)) {
    erase_if(Wave.Instructions,
             [&](const WindowInstruction &Step) { return Step.Start >= End; });
    Count += Wave.Instructions.size();
  }
}

void WindowReader::onChunk(const WaveChunk &Chunk) {
  Spans[Chunk.Index].walk(Chunk, [&](Instruction Record, RecordSpan Span) {
    WindowInstruction Step{nullptr, Chunk.Begin + Span.IdleStart,
                           Chunk.Begin + Span.Issued, Chunk.Begin + Span.End};
    if (Step.Start >= End || Step.End <= Visit.Begin - MatrixLead)
      return;
    Step.Inst = Model.at(Chunk.pcOf(Record));
    if (Step.kind() == InstKind::Wait || Step.kind() == InstKind::Barrier)
      Step.Issue = Step.End;
    WindowWave &Wave = Waves[Chunk.Offset];
    Wave.Where = Chunk.Where;
    Wave.IsChosen = Chunk.Offset == Visit.Offset;
    // A barrier of gfx9 has two records.
    if (Step.kind() == InstKind::Barrier && !Wave.Instructions.empty() &&
        Wave.Instructions.back().Inst == Step.Inst)
      Wave.Instructions.back().Issue = Wave.Instructions.back().End = Step.End;
    else
      Wave.Instructions.push_back(Step);
    if (++Count > IterationWindow::MaxInstructions)
      halve();
  });
}

// The pipe takes its instructions in the order of their issue.
static void findMatrixWork(const std::map<uint64_t, WindowWave> &Waves,
                           IterationWindow &Window) {
  for (const WindowWave &Wave : make_second_range(Waves))
    if (auto It = Window.MatrixWork.find(Wave.Where.Simd);
        It != Window.MatrixWork.end())
      for (const WindowInstruction &Step : Wave.Instructions)
        if (Step.kind() == InstKind::Matrix) {
          const std::optional<MatrixCost> &Cost = Step.Inst->Matrix;
          It->second.emplace_back(Step.Issue,
                                  Cost ? Step.Issue + Cost->Cycles : Step.End);
        }
  for (auto &Spans : make_second_range(Window.MatrixWork)) {
    sort(Spans);
    int64_t FreeAt = INT64_MIN;
    for (auto &[Begin, End] : Spans) {
      int64_t Queued = std::max(Begin, FreeAt) - Begin;
      Begin += Queued;
      FreeAt = End += Queued;
    }
  }
}

IterationWindow sqtt::readWindow(AnalysisSet &Analyses, CodeModel &Model,
                                 const VisitExample &Visit, WindowScope Scope) {
  constexpr size_t WavesThatFit = 8, MaxWaves = 64;
  std::deque<WindowReader> Readers;
  for (size_t Engine : seq(Analyses.TheCapture.files().Engines.size()))
    Readers.emplace_back(Model, Visit, Engine == Visit.Engine);
  decodeDispatch(
      Analyses.TheCapture, Analyses.Decode,
      [&](size_t Engine) -> EngineConsumer & { return Readers[Engine]; });
  WindowReader &Found = Readers[Visit.Engine];

  IterationWindow Window;
  Window.Begin = Visit.Begin;
  Window.End = Found.End;
  Window.IsCut = Found.End < Visit.End;
  for (const WindowWave &Wave : make_second_range(Found.Waves)) {
    WindowWave Shown = Wave;
    erase_if(Shown.Instructions, [&](const WindowInstruction &Step) {
      return Step.End <= Window.Begin;
    });
    if (!Shown.Instructions.empty())
      Window.Waves.push_back(std::move(Shown));
  }
  size_t Running = Window.Waves.size();
  if (Scope == WindowScope::Simd ||
      (Scope == WindowScope::UnitIfItFits && Running > WavesThatFit))
    erase_if(Window.Waves, [&](const WindowWave &Wave) {
      return Wave.Where.Simd != Visit.Where.Simd;
    });
  rankBy(Window.Waves, &WindowWave::IsChosen,
         Scope == WindowScope::UnitIfItFits ? WavesThatFit : MaxWaves);
  sort(Window.Waves, [](const WindowWave &A, const WindowWave &B) {
    return std::tie(A.Where.Simd, A.Where.Slot, A.Number) <
           std::tie(B.Where.Simd, B.Where.Slot, B.Number);
  });
  Window.WavesLeftOut = Running - Window.Waves.size();
  for (const WindowWave &Wave : Window.Waves)
    Window.MatrixWork[Wave.Where.Simd];
  findMatrixWork(Found.Waves, Window);
  return Window;
}

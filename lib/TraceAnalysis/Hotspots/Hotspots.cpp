//===- Hotspots.cpp - Where does the time go? -----------------------------===//

#include "TraceAnalysis/Hotspots/Hotspots.h"
#include "Capture/UserFrames.h"
#include "TraceAnalysis/Core/CaptureHealth.h"
#include "TraceAnalysis/Hotspots/CallPaths.h"
#include "TraceAnalysis/Stalls/Loops.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

/// Rows that tie keep their order.
template <typename T>
static void keepHeaviest(std::vector<T> &Rows, size_t Top, bool ByExposed) {
  auto Weight = [&](size_t At) {
    return ByExposed ? Rows[At].Exposed : Rows[At].Spent.cycles();
  };
  auto Order = to_vector(seq(Rows.size()));
  sort(Order, [&](size_t A, size_t B) {
    return std::pair(Weight(B), A) < std::pair(Weight(A), B);
  });
  std::vector<T> Ranked;
  for (size_t Index : ArrayRef(Order).take_front(Top))
    Ranked.push_back(std::move(Rows[Index]));
  Rows = std::move(Ranked);
}

static void addLines(Hotspots &Result) {
  std::map<std::pair<std::string, unsigned>, LineCost> ByLine;
  for (const InstructionCost &Row : Result.Instructions) {
    SourceFrame Line =
        Row.Frames.empty() ? SourceFrame() : userFrames(Row.Frames).front();
    LineCost &Sum =
        ByLine.try_emplace({Line.File, Line.Line}, LineCost{Line, {}})
            .first->second;
    Sum.Spent += Row.Spent;
    Sum.Exposed += Row.Exposed;
    Result.WithSource += Row.Frames.empty() ? 0 : Row.Spent.Hits;
  }
  for (auto &Entry : ByLine)
    Result.Lines.push_back(std::move(Entry.second));
}

static void noteDominantLine(Hotspots &Result) {
  if (Result.Lines.empty())
    return;
  const LineCost &First =
      *max_element(Result.Lines, [](const LineCost &A, const LineCost &B) {
        return A.Spent.cycles() < B.Spent.cycles();
      });
  Result.HasDominantLine = !First.Line.File.empty() &&
                           First.Spent.cycles() > Result.Total.cycles() / 2;
  if (Result.HasDominantLine)
    Result.Info.Diagnostics.push_back(
        {Diagnostic::Note, "dominant_line",
         formatv("one line, {0}, has {1:P0} of the cycles",
                 sys::path::filename(First.Line.location()).str(),
                 double(First.Spent.cycles()) / double(Result.Total.cycles())),
         "The rankings by instruction, category and loop look inside it."});
}

static void addLoops(const DispatchProfile &Data, Hotspots &Result) {
  std::map<Pc, LoopCost> ByHeader;
  for (const InstructionProfile &Row : make_second_range(Data.Instructions)) {
    const Loop *In = Row.Code ? Row.Code->loop() : nullptr;
    LoopCost &Sum = ByHeader[In ? In->Where : Pc()];
    if (In && !Sum.Spent.Hits)
      Sum = {In->Where, lineOf(*Data.Model, *In), {}};
    Sum.Spent += Row.Spent;
    Sum.Exposed += Row.Exposed.cycles();
  }
  append_range(Result.Loops, make_second_range(ByHeader));
}

Hotspots sqtt::findHotspots(Capture &TheCapture,
                            const HotspotOptions &Options) {
  return rankHotspots(profileDispatch(TheCapture, Options.Pass), Options);
}

Hotspots sqtt::rankHotspots(const DispatchProfile &Data,
                            const HotspotOptions &Options) {
  Hotspots Result;
  Result.Info = Data.Info;
  Result.Part = Options.Pass.Part;
  Result.Total = Data.Total.Spent;
  Result.SimdCycles = Data.simdCycles();
  Result.ExposedAsAmd = Options.Pass.ExposedAsAmd;
  if (Options.Pass.Exposed)
    Result.Simds = Data.Simds;
  for (const auto &[Name, Own] : Data.Categories)
    Result.Categories.push_back(
        {std::string(Name), Own.Spent, Own.Exposed.cycles()});

  Program &Code = Data.Model->capture().code();
  CallPaths Paths;
  for (const auto &[Where, Own] : Data.Instructions) {
    FunctionRange Function = Code.functionAt(Where).value_or(FunctionRange());
    Pc Begin{Function.Address, Where.Object};
    std::string Name =
        Function.Name.empty() ? toString(Begin) : demangled(Function.Name);
    Result.Instructions.push_back({Where, Own.Code ? Own.Code->Text : "", Name,
                                   Code.frames(Where), Own.Spent,
                                   Own.Exposed.cycles()});
    Paths.add(Begin, Result.Instructions.back());
  }
  Result.Paths = Paths.tree(Options.Top);
  addLines(Result);
  addLoops(Data, Result);
  noteMissingLines(Data.Model->capture(), Result.Info, Result.WithSource);
  noteDominantLine(Result);
  keepHeaviest(Result.Categories, SIZE_MAX, Options.RanksByExposed);
  keepHeaviest(Result.Lines, Options.Top, Options.RanksByExposed);
  keepHeaviest(Result.Loops, Options.Top, Options.RanksByExposed);
  keepHeaviest(Result.Instructions, Options.Top, Options.RanksByExposed);
  return Result;
}

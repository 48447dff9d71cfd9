//===- Hotspots.cpp - Where does the time go? -----------------------------===//

#include "Views/Hotspots.h"
#include "Views/CallPaths.h"
#include "Views/CostCounter.h"
#include "Views/Trust.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

/// Rows that tie keep their order.
template <typename T>
static void keepHeaviest(std::vector<T> &Rows, size_t Top) {
  auto Order = to_vector(seq(Rows.size()));
  sort(Order, [&](size_t A, size_t B) {
    return std::pair(Rows[B].Spent.cycles(), A) <
           std::pair(Rows[A].Spent.cycles(), B);
  });
  std::vector<T> Ranked;
  for (size_t Index : ArrayRef(Order).take_front(Top))
    Ranked.push_back(std::move(Rows[Index]));
  Rows = std::move(Ranked);
}

static void addLines(Hotspots &Result) {
  std::map<std::pair<std::string, unsigned>, LineCost> ByLine;
  for (const InstructionCost &Row : Result.Instructions) {
    SourceFrame Line = Row.Frames.empty() ? SourceFrame() : Row.Frames.front();
    ByLine.try_emplace({Line.File, Line.Line}, LineCost{Line, {}})
        .first->second.Spent += Row.Spent;
    Result.WithSource += Row.Frames.empty() ? 0 : Row.Spent.Hits;
  }
  for (auto &Entry : ByLine)
    Result.Lines.push_back(std::move(Entry.second));
}

static void noteDominantLine(Hotspots &Result) {
  if (Result.Lines.empty())
    return;
  const LineCost &First = Result.Lines.front();
  if (!First.Line.File.empty() &&
      First.Spent.cycles() > Result.Total.cycles() / 2)
    Result.Covered.Findings.push_back(
        {Finding::Note, "dominant_line",
         formatv("one line, {0}, has {1:P0} of the cycles",
                 sys::path::filename(First.Line.location()).str(),
                 double(First.Spent.cycles()) / double(Result.Total.cycles())),
         "The rankings by instruction and by category look inside it."});
}

Hotspots sqtt::findHotspots(Capture &Open, const HotspotOptions &Options) {
  std::vector<CostCounter> Counters(Open.files().Engines.size());
  Hotspots Result;
  Result.Covered =
      survey(Open, Options.Waves,
             [&](size_t Engine) -> EngineView & { return Counters[Engine]; });
  std::map<Pc, Cost> ByPc;
  std::map<std::string_view, Cost> ByCategory;
  for (const CostCounter &Counter : Counters) {
    for (const auto &[Where, Spent] : Counter.ByPc)
      ByPc[Where] += Spent;
    for (const auto &[Name, Spent] : Counter.ByCategory)
      ByCategory[Name] += Spent;
  }
  for (const auto &[Name, Spent] : ByCategory) {
    Result.Categories.push_back({std::string(Name), Spent});
    Result.Total += Spent;
  }

  Program &Code = Open.code();
  CallPaths Paths;
  for (const auto &[Where, Spent] : ByPc) {
    FunctionRange Function = Code.functionAt(Where).value_or(FunctionRange());
    Pc Begin{Function.Address, Where.Object};
    std::string Name =
        Function.Name.empty() ? toString(Begin) : demangled(Function.Name);
    Result.Instructions.push_back({Where, "", Name, Code.frames(Where), Spent});
    Paths.add(Begin, Result.Instructions.back());
  }
  Result.Paths = Paths.tree(Options.Top);
  addLines(Result);
  keepHeaviest(Result.Categories, SIZE_MAX);
  keepHeaviest(Result.Lines, Options.Top);
  keepHeaviest(Result.Instructions, Options.Top);
  for (InstructionCost &Row : Result.Instructions)
    Row.Text = Code.text(Row.Where);
  noteMissingLines(Result.Covered, Result.WithSource);
  noteDominantLine(Result);
  return Result;
}

//===- Hotspots.cpp - Where does the time go? -----------------------------===//

#include "Views/Hotspots.h"
#include "Views/CallPaths.h"
#include "Views/Trust.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

static std::string_view categoryName(Category Kind, InstClass Class) {
  switch (Class) {
  case InstClass::Matrix:
  case InstClass::ScaledMatrix:
    return Kind == Category::Valu ? "matrix" : nameOf(Kind);
  case InstClass::Wait:
    return "wait";
  case InstClass::Barrier:
  case InstClass::BarrierSignal:
  case InstClass::BarrierWait:
    return "barrier";
  default:
    return nameOf(Kind);
  }
}

namespace {

class CostCounter final : public EngineView {
public:
  std::map<Pc, Cost> ByPc;
  std::map<std::string_view, Cost> ByCategory;

private:
  /// An instruction gives at most two categories, of which one is Next or
  /// Immed. So it has two rows, and records without a pc have one for each
  /// category.
  struct Row {
    Cost Spent;
    Category Kind = Category::None;
  };
  static size_t rowOf(const Instruction &Record) {
    auto Kind = static_cast<size_t>(Record.category());
    return Record.code()
               ? CategoryCount + size_t(2) * Record.code() + (Kind / 2 == 4)
               : Kind;
  }
  static_assert(int(Category::Next) == 8 && int(Category::Immed) == 9);

  void onWave(Wave &W) override;
  void finish(const EngineSurvey &, const CodeTable *Code) override;

  std::vector<Row> Rows;
};

} // namespace

// From gfx10 on, records overlap: a long instruction need not hold up the next.
// Such cycles go to the later one, so that a wave's records add up to its life.
void CostCounter::onWave(Wave &W) {
  if (W.Instructions.empty())
    return;
  Rows.resize(CategoryCount + 2 * W.Code->size());
  Row *All = Rows.data();
  int64_t Done = 0;
  auto Charge = [&](const Instruction &Record, int64_t End) {
    int64_t Start = std::max(Record.start(), Done);
    int64_t Issued = std::max(Record.start() + Record.stall(), Start);
    End = std::max(End, Issued);
    Row &Own = All[rowOf(Record)];
    Own.Kind = Record.category();
    Own.Spent += {1, uint64_t(End - Issued), uint64_t(Issued - Start),
                  uint64_t(Start - Done)};
    Done = End;
  };
  const Instruction *Last = &W.Instructions.back();
  for (const Instruction *Record = W.Instructions.data(); Record != Last;
       ++Record)
    Charge(*Record, std::min(Record->end(), Record[1].start()));
  Charge(*Last, W.End - W.Begin);
}

void CostCounter::finish(const EngineSurvey &, const CodeTable *Code) {
  for (auto [Index, Own] : enumerate(Rows)) {
    if (!Own.Spent.Hits)
      continue;
    uint32_t Node = Index < CategoryCount ? 0 : (Index - CategoryCount) / 2;
    ByPc[Code->pc(Node)] += Own.Spent;
    ByCategory[categoryName(Own.Kind, Code->info(Node).Class)] += Own.Spent;
  }
  Rows = {};
}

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

//===- CostCounter.cpp - Add up the cycles of one engine's waves ----------===//

#include "Views/CostCounter.h"

using namespace llvm;
using namespace sqtt;

std::string_view sqtt::categoryName(Category Kind, InstClass Class) {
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

/// An instruction has two rows, so that those which are a branch taken or not,
/// or a skipped instruction, keep their categories apart. Records without a pc
/// have a row for each category.
template <bool MayLackPc> static size_t rowOf(Instruction Record) {
  auto Kind = static_cast<size_t>(Record.category());
  if (MayLackPc && !Record.code())
    return Kind;
  static_assert(int(Category::Next) == 8 && int(Category::Immed) == 9);
  return CategoryCount + size_t(2) * Record.code() + (Kind / 2 == 4);
}

template <bool MayLackPc>
static void charge(const Wave &W, Cost *Rows, uint16_t *Kinds) {
  chargeRecords(W, [=](Instruction Record) -> Cost & {
    size_t Row = rowOf<MayLackPc>(Record);
    if (__builtin_expect(Rows[Row].Hits == 0, 0))
      Kinds[Row] = static_cast<uint16_t>(Record.category());
    return Rows[Row];
  });
}

void CostCounter::onWave(Wave &W) {
  if (W.Instructions.empty())
    return;
  Rows.resize(CategoryCount + 2 * W.Code->size());
  Kinds.resize(Rows.size());
  if (W.Stitch.Exact == W.Instructions.size())
    charge<false>(W, Rows.data(), Kinds.data());
  else
    charge<true>(W, Rows.data(), Kinds.data());
}

void CostCounter::finish(const EngineSurvey &, const CodeTable *Code) {
  for (auto [Index, Spent] : enumerate(Rows)) {
    if (!Spent.Hits)
      continue;
    uint32_t Node = Index < CategoryCount ? 0 : (Index - CategoryCount) / 2;
    ByPc[Code->pc(Node)] += Spent;
    ByCategory[categoryName(static_cast<Category>(Kinds[Index]),
                            Code->info(Node).Class)] += Spent;
  }
  Rows = {};
}

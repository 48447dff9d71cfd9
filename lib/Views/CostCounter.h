//===- CostCounter.h - Add up the cycles of one engine's waves --*- C++ -*-===//

#ifndef SQTT_LIB_VIEWS_COSTCOUNTER_H
#define SQTT_LIB_VIEWS_COSTCOUNTER_H

#include "Views/Hotspots.h"

namespace sqtt {

/// The trace's category, or with code also "matrix", "wait" and "barrier".
std::string_view categoryName(Category Kind, InstClass Class);

/// Adds each record of \p W, which must have one, to the Cost that \p CostOf
/// gives for it. From gfx10 on, records overlap: a long instruction need not
/// hold up the next. Such cycles go to the later one, so that a wave's records
/// add up to its life.
template <typename Chooser> void chargeRecords(const Wave &W, Chooser CostOf) {
  int64_t Done = 0;
  auto Charge = [&](Instruction Record, int64_t End) {
    Cost &Own = CostOf(Record);
    ++Own.Hits;
    int64_t Start = Record.start(), Issued = Start + Record.stall();
    if (Start < Done || End < Issued) {
      Start = std::max(Start, Done);
      Issued = std::max(Issued, Start);
      End = std::max(End, Issued);
      // Without this the compiler takes the rare way for every record.
      asm volatile("");
    }
    Own.Idle += Start - std::exchange(Done, End);
    Own.Stall += Issued - Start;
    Own.Issue += End - Issued;
  };
  const Instruction *Last = &W.Instructions.back();
  for (const Instruction *Record = W.Instructions.data(); Record != Last;
       ++Record)
    Charge(*Record, std::min(Record->end(), Record[1].start()));
  Charge(*Last, W.End - W.Begin);
}

class CostCounter final : public EngineView {
public:
  /// Both are filled when the engine is finished.
  std::map<Pc, Cost> ByPc;
  std::map<std::string_view, Cost> ByCategory;

private:
  void onWave(Wave &W) override;
  void finish(const EngineSurvey &, const CodeTable *Code) override;

  std::vector<Cost> Rows;
  /// The category of each row's records.
  std::vector<uint16_t> Kinds;
};

} // namespace sqtt

#endif // SQTT_LIB_VIEWS_COSTCOUNTER_H

//===- CostCounter.h - Add up the cycles of one engine's waves --*- C++ -*-===//

#ifndef SQTT_LIB_VIEWS_COSTCOUNTER_H
#define SQTT_LIB_VIEWS_COSTCOUNTER_H

#include "Views/Hotspots.h"

namespace sqtt {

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

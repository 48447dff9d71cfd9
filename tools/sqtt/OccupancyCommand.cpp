//===- OccupancyCommand.cpp - sqtt occupancy ------------------------------===//

#include "Commands.h"
#include "Export/OccupancyReport.h"
#include "Selection.h"
#include "Support/OutputFile.h"

using namespace llvm;
using namespace sqtt;

Error sqtt::runOccupancy() {
  Expected<Selection> Chosen = Selection::fromFlags();
  if (!Chosen)
    return Chosen.takeError();
  std::vector<OccupancySurvey> Results;
  cantFail(Chosen->forEach(1, [&](Capture &Open) {
    Results.push_back(measureOccupancy(Open, Chosen->Waves, Slice()));
    return Error::success();
  }));
  return writeOutput("-", [&](raw_ostream &OS) {
    if (commands().AsJson)
      printOccupancyJson(OS, Results);
    else
      printOccupancyText(OS, Results, textWidth());
    return Error::success();
  });
}

//===- InfoCommand.cpp - sqtt info ----------------------------------------===//

#include "Commands.h"
#include "Selection.h"
#include "TraceAnalysis/Core/InfoReport.h"

using namespace llvm;
using namespace sqtt;

static cl::opt<bool>
    StitchAll("all",
              cl::desc("Check every wave against the code, not a sample"),
              cl::sub(commands().Info), cl::cat(commands().Options));

Error sqtt::runInfo() {
  Expected<Selection> Chosen = Selection::fromFlags();
  if (!Chosen)
    return Chosen.takeError();
  HealthOptions Options{Chosen->Decode};
  if (StitchAll)
    Options.SampleRecords = UINT64_MAX;
  std::vector<CaptureHealth> Results;
  cantFail(Chosen->forEach(1, [&](Capture &TheCapture) {
    Results.push_back(checkHealth(TheCapture, Options));
    return Error::success();
  }));
  return Chosen->print([&](raw_ostream &OS) {
    if (commands().AsJson)
      printTrustJson(OS, Results);
    else
      printTrustText(OS, Results, textWidth());
  });
}

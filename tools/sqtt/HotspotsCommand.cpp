//===- HotspotsCommand.cpp - sqtt hotspots --------------------------------===//

#include "Commands.h"
#include "Selection.h"
#include "Support/AnyCaseParser.h"
#include "TraceAnalysis/Hotspots/HotspotReport.h"

using namespace llvm;
using namespace sqtt;

namespace {
enum Ranking : uint8_t { ByInstruction, ByLine, ByPath, ByCategory, ByLoop };
} // namespace

static EnumSetFlag<Ranking> By(
    "by",
    cl::desc("What to rank (default: all but paths and loops; in JSON, all)"),
    cl::CommaSeparated,
    cl::values(clEnumValN(ByInstruction, "instruction", "Instructions"),
               clEnumValN(ByLine, "line", "Source lines"),
               clEnumValN(ByLoop, "loop", "Loops"),
               clEnumValN(ByPath, "path", "Inlined call paths"),
               clEnumValN(ByCategory, "category", "Kinds of instruction")),
    cl::sub(commands().Hotspots), cl::cat(commands().Options));

namespace {
enum Exposing : uint8_t { Show, Rank, Skip };
} // namespace
static EnumFlag<Exposing> Exposed(
    "exposed", cl::init(Show), cl::desc("What to do with exposed cycles"),
    cl::values(clEnumValN(Show, "show", "Show them (the default)"),
               clEnumValN(Rank, "rank", "Rank by them"),
               clEnumValN(Skip, "skip", "Leave them out, which is faster")),
    cl::sub(commands().Hotspots), cl::cat(commands().Options));

Error sqtt::runHotspots() {
  Expected<Selection> Chosen = Selection::fromFlags();
  if (!Chosen)
    return Chosen.takeError();
  bool AsJson = commands().AsJson;
  HotspotOptions Options{{Chosen->Decode, Chosen->Part, Exposed != Skip},
                         Exposed == Rank};
  Options.MaxRows = topRows();
  Rankings Shown{true, true, true, AsJson, AsJson, /*LoopsIfNeeded=*/true};
  if (By.getBits())
    Shown = {By.isSet(ByCategory), By.isSet(ByInstruction), By.isSet(ByLine),
             By.isSet(ByPath), By.isSet(ByLoop)};

  std::vector<Hotspots> Results;
  cantFail(Chosen->forEach(
      Chosen->Part.Scope.empty() ? 1 : 2, [&](Capture &TheCapture) {
        Results.push_back(findHotspots(TheCapture, Options));
        return Error::success();
      }));
  return Chosen->print([&](raw_ostream &OS) {
    if (AsJson)
      printHotspotsJson(OS, Results, Shown);
    else
      printHotspotsText(OS, Results, Shown, textWidth());
  });
}

//===- HotspotsCommand.cpp - sqtt hotspots --------------------------------===//

#include "Commands.h"
#include "Export/HotspotReport.h"
#include "Selection.h"
#include "Support/OutputFile.h"

using namespace llvm;
using namespace sqtt;

namespace {
enum Ranking : uint8_t { ByInstruction, ByLine, ByPath, ByCategory };
} // namespace

static cl::bits<Ranking>
    By("by", cl::desc("What to rank (default: all but paths; in JSON, all)"),
       cl::CommaSeparated,
       cl::values(clEnumValN(ByInstruction, "instruction", "Instructions"),
                  clEnumValN(ByLine, "line", "Source lines"),
                  clEnumValN(ByPath, "path", "Inlined call paths"),
                  clEnumValN(ByCategory, "category", "Kinds of instruction")),
       cl::sub(commands().Hotspots), cl::cat(commands().Options));
static cl::opt<unsigned>
    Top("top", cl::value_desc("number"),
        cl::desc("Rows in a ranking; 0 for all (default: 10; in JSON, all)"),
        cl::sub(commands().Hotspots), cl::cat(commands().Options));

Error sqtt::runHotspots() {
  constexpr size_t UsualRows = 10;
  Expected<Selection> Chosen = Selection::fromFlags();
  if (!Chosen)
    return Chosen.takeError();
  bool AsJson = commands().AsJson;
  HotspotOptions Options{Chosen->Waves};
  if (Top || (!Top.getNumOccurrences() && !AsJson))
    Options.Top = Top ? Top : UsualRows;
  Rankings Shown{true, true, true, AsJson};
  if (By.getBits())
    Shown = {By.isSet(ByCategory), By.isSet(ByInstruction), By.isSet(ByLine),
             By.isSet(ByPath)};

  std::vector<Hotspots> Results;
  cantFail(Chosen->forEach(1, [&](Capture &Open) {
    Results.push_back(findHotspots(Open, Options));
    return Error::success();
  }));
  return writeOutput("-", [&](raw_ostream &OS) {
    if (AsJson)
      printHotspotsJson(OS, Results, Shown);
    else
      printHotspotsText(OS, Results, Shown, textWidth());
    return Error::success();
  });
}

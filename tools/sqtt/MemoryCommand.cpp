//===- MemoryCommand.cpp - sqtt memory ------------------------------------===//

#include "Commands.h"
#include "Selection.h"
#include "Support/AnyCaseParser.h"
#include "TraceAnalysis/Memory/MemoryReport.h"

using namespace llvm;
using namespace sqtt;

namespace {
enum Grouping : uint8_t { ByLine, BySite };
} // namespace

#define OWN cl::sub(commands().Memory), cl::cat(commands().Options)
static EnumSetFlag<Grouping>
    By("by", cl::desc("What to rank (default: both)"), cl::CommaSeparated,
       cl::values(clEnumValN(ByLine, "line", "Source lines"),
                  clEnumValN(BySite, "site", "Access sites")),
       OWN);
static cl::opt<unsigned> AssumedWidth(
    "assume-width", cl::value_desc("bytes"),
    cl::desc(
        "The width of accesses that neither their records nor the code give"),
    OWN);
#undef OWN

Error sqtt::runMemory() {
  if (AssumedWidth.getNumOccurrences() &&
      (!isPowerOf2_32(AssumedWidth) || AssumedWidth > 16))
    return createStringError("--assume-width must be 1, 2, 4, 8 or 16");
  Expected<Selection> Chosen = Selection::fromFlags();
  if (!Chosen)
    return Chosen.takeError();
  bool AsJson = commands().AsJson;
  MemoryRankings Shown;
  if (By.getBits())
    Shown = {By.isSet(ByLine), By.isSet(BySite)};
  Shown.Top = topRows();

  std::vector<MemoryUse> Results;
  cantFail(Chosen->forEach(1, [&](Capture &TheCapture) {
    Results.push_back(
        measureMemoryUse(TheCapture, {Chosen->Decode, AssumedWidth}));
    return Error::success();
  }));
  return Chosen->print([&](raw_ostream &OS) {
    if (AsJson)
      printMemoryJson(OS, Results, Shown);
    else
      printMemoryText(OS, Results, Shown, textWidth());
  });
}

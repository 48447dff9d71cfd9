//===- WaitReport.cpp - sqtt waits ----------------------------------------===//

#include "Support/Text.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "TraceAnalysis/Stalls/ProfileReport.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

template <typename Map, typename Measure>
static auto top(const Map &Rows, Measure Key, size_t Most) {
  auto Ranked = rankValues(Rows, Key);
  erase_if(Ranked, [&](const auto *Own) { return !Key(*Own); });
  Ranked.resize(std::min(Ranked.size(), Most));
  return Ranked;
}

static uint64_t issueStall(const InstructionProfile &Row) {
  return isMemory(Row.kind()) ? Row.WaveCost.Stall : 0;
}

static void printWaits(raw_ostream &OS, const DispatchProfile &Data,
                       const ReportStyle &Style) {
  constexpr size_t MostSources = 3;
  TextTable Rows({{"share"},
                  {"exposed"},
                  {"hits", TextTable::Number, true},
                  {"median"},
                  {"max", TextTable::Number, true},
                  {"lead"},
                  {"flight"},
                  {"wait, and what it waited for", TextTable::Text, false, 28},
                  {"at", TextTable::Path, false, 22}});
  bool AnyNeedless = false, AnyShared = false;
  for (const WaitTally *Wait :
       top(Data.Waits, std::mem_fn(&WaitTally::TotalCycles), Style.Top)) {
    Rows.add({percentage(Wait->TotalCycles, Data.Total.WaveCost.cycles()),
              percentage(Data.at(Wait->Inst->Where).Exposed.cycles(),
                         Data.simdCycles()),
              grouped(Wait->Cycles.count()), percentileText(Wait->Cycles, 50),
              percentileText(Wait->Cycles, 100), "", "", Wait->Inst->Text,
              briefPlace(Data, *Wait->Inst)});
    std::vector<const WaitSource *> Sources = mainSources(*Wait);
    for (const WaitSource *Own : ArrayRef(Sources).take_front(MostSources)) {
      bool IsShared = 2 * Own->SoleStall < Own->Stall;
      AnyShared |= IsShared;
      AnyNeedless |= !Own->IsNeeded;

      Rows.add({"", "", grouped(Own->TimesCandidate), "", "",
                percentileText(Own->Lead, 50),
                percentileText(Own->InFlight, 50),
                formatv("{0}{1} {2}", IsShared ? '?' : ' ',
                        Own->IsNeeded ? ' ' : '!', Own->Inst->Text),
                briefPlace(Data, *Own->Inst)});
    }
    if (Sources.size() > MostSources)
      Rows.add({"", "", "", "", "", "", "",
                "   and " + counted(Sources.size() - MostSources, "other"),
                ""});
  }
  printTable(OS, Rows, Style.Width);
  printWrapped(
      OS, "",
      formatv("lead, flight: the median cycles from its issue to the wait's "
              "start, and to the end of a wait that stalled.{0}{1}",
              AnyShared ? " ?: one of several candidates, the likeliest first."
                        : "",
              AnyNeedless ? " !: the next instructions do not need it." : "")
          .str(),
      Style.Width);
}

static void print(raw_ostream &OS, const DispatchProfile &Data,
                  const ReportStyle &Style) {
  if (!printHeading(OS, Data,
                    "Shader cycles. A share is of the traced waves' cycles, "
                    "and exposed is of their SIMDs'.",
                    Style.Width))
    return;
  if (Data.Waits.empty())
    OS << "\nNo traced wave waited for a counter.\n";
  else
    printWaits(OS, Data, Style);

  // Small ones would be noise.
  size_t Few = std::max<size_t>(Style.Top / 2, 1);
  uint64_t Whole = Data.Total.WaveCost.cycles(),
           Least = Style.Top == SIZE_MAX ? 0 : Whole / 200;
  TextTable Issues(
      {{"share"},
       {"exposed"},
       {"hits", TextTable::Number, true},
       {"per hit"},
       {"stalled at issue, by a full queue", TextTable::Text, false, 34},
       {"at", TextTable::Path}});
  auto Stalled = top(Data.Instructions, issueStall, Few);
  erase_if(Stalled, [&](const InstructionProfile *Row) {
    return Row->WaveCost.Stall < Least;
  });
  for (const InstructionProfile *Row : Stalled)
    Issues.add({percentage(Row->WaveCost.Stall, Whole),
                percentage(Row->Exposed.Waiting, Data.simdCycles()),
                grouped(Row->WaveCost.Hits),
                grouped(Row->WaveCost.Stall / Row->WaveCost.Hits),
                Row->Inst->Text, briefPlace(Data, *Row->Inst)});
  if (!Stalled.empty())
    printTable(OS, Issues, Style.Width);

  TextTable Registers({{"share"},
                       {"hits", TextTable::Number, true},
                       {"per hit"},
                       {"the result of", TextTable::Text, false, 24},
                       {"at", TextTable::Path, true},
                       {"held up", TextTable::Text, false, 24}});
  auto Producers =
      top(Data.RegisterStalls, std::mem_fn(&RegisterStall::Cycles), Few);
  erase_if(Producers,
           [&](const RegisterStall *Own) { return Own->Cycles < Least; });
  for (const RegisterStall *Own : Producers)
    Registers.add({percentage(Own->Cycles, Whole), grouped(Own->Hits),
                   grouped(Own->Cycles / Own->Hits), Own->Producer->Text,
                   briefPlace(Data, *Own->Producer), Own->Consumer->Text});
  if (!Producers.empty())
    printTable(OS, Registers, Style.Width);
}

static json::Object waitJson(const DispatchProfile &Data,
                             const WaitTally &Wait) {
  json::Object Own = codeJson(Data, *Wait.Inst);
  Own["cycles"] = Wait.TotalCycles;
  Own["exposed"] = Data.at(Wait.Inst->Where).Exposed.cycles();
  Own["each"] = toJson(Wait.Cycles);
  Own["needless_cycles"] = Wait.NeedlessCycles;
  Own["waited_for"] =
      jsonArray(rankValues(Wait.Sources,
                           [](const WaitSource &Each) {
                             return Each.Stall + Each.LikelyStall;
                           }),
                [&](const WaitSource *Each) {
                  json::Object Source = codeJson(Data, *Each->Inst);
                  Source["retired"] = Each->TimesRetired;
                  Source["possible"] = Each->TimesPossible;
                  Source["candidate"] = Each->TimesCandidate;
                  Source["stall"] = Each->Stall;
                  Source["sole_stall"] = Each->SoleStall;
                  Source["likely_stall"] = Each->LikelyStall;
                  Source["needed"] = Each->IsNeeded;
                  Source["lead"] = toJson(Each->Lead);
                  Source["in_flight"] = toJson(Each->InFlight);
                  return Source;
                });
  return Own;
}

static void addJson(json::Object &To, const DispatchProfile &Data,
                    const ReportStyle &Style) {
  To["waits"] = jsonArray(
      top(Data.Waits, std::mem_fn(&WaitTally::TotalCycles), Style.Top),
      [&](const WaitTally *Own) { return waitJson(Data, *Own); });
  To["issue_stalls"] = jsonArray(top(Data.Instructions, issueStall, Style.Top),
                                 [&](const InstructionProfile *Row) {
                                   json::Object Own =
                                       codeJson(Data, *Row->Inst);
                                   Own["hits"] = Row->WaveCost.Hits;
                                   Own["stall"] = Row->WaveCost.Stall;
                                   Own["exposed"] = Row->Exposed.Waiting;
                                   return Own;
                                 });
  To["register_stalls"] = jsonArray(
      top(Data.RegisterStalls, std::mem_fn(&RegisterStall::Cycles), Style.Top),
      [&](const RegisterStall *Own) {
        return json::Object{{"producer", codeJson(Data, *Own->Producer)},
                            {"consumer", codeJson(Data, *Own->Consumer)},
                            {"hits", Own->Hits},
                            {"cycles", Own->Cycles}};
      });
}

const ProfileReport sqtt::WaitReport = {print, addJson};

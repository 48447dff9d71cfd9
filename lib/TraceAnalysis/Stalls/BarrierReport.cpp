//===- BarrierReport.cpp - sqtt barriers ----------------------------------===//

#include "Support/Text.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "TraceAnalysis/Stalls/ProfileReport.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <numeric>

using namespace llvm;
using namespace sqtt;

static std::vector<const BarrierTally *>
rankedBarriers(const DispatchProfile &Data, size_t Top) {
  auto Ranked =
      rankValues(Data.Barriers, std::mem_fn(&BarrierTally::TotalCycles));
  Ranked.resize(std::min(Ranked.size(), Top));
  return Ranked;
}

static bool seesPartOfGroups(const DispatchProfile &Data) {
  return any_of(Data.Info.Engines, [](const EngineInfo &Own) {
    return Own.Waves.Traced && Own.Trace.Header &&
           (Own.Trace.Header->Format != TraceFormat::Gfx9 ||
            Own.Trace.Header->TracedSimds != 0xF);
  });
}

static uint64_t memoryInstructions(const DispatchProfile &Data) {
  uint64_t Count = 0;
  for (const InstructionProfile &Row : make_second_range(Data.Instructions))
    Count += isMemory(Row.kind()) ? Row.WaveCost.Hits : 0;
  return Count;
}

static StringRef describe(InstKind Kind) {
  constexpr StringLiteral Names[InstKindCount] = {"matrix instructions",
                                                  "vector arithmetic",
                                                  "scalar arithmetic",
                                                  "LDS reads",
                                                  "LDS writes",
                                                  "loads",
                                                  "stores",
                                                  "scratch accesses",
                                                  "scalar loads",
                                                  "waits",
                                                  "barriers",
                                                  "branches",
                                                  "other instructions"};
  return Names[static_cast<size_t>(Kind)];
}

static void printLateWave(raw_ostream &OS, const DispatchProfile &Data,
                          const BarrierTally &Own, unsigned Width) {
  std::string Text;
  if (!Own.LateWaves.empty()) {
    auto [Wave, Count] = *max_element(Own.LateWaves, less_second());
    // One wave in each meeting is last by chance.
    Text =
        2 * Count * Own.MaxWaves < 3 * Own.Meetings || Count < 2
            ? std::string("No one wave is usually last. ")
            : formatv(
                  "The group's {0}{1} wave on SIMD {2} is last in {3} of {4}. ",
                  Wave.second + 1, getOrdinalSuffix(Wave.second + 1),
                  Wave.first, percentage(Count, Own.Meetings),
                  counted(Own.Meetings, "meeting"))
                  .str();
    const auto *Most = max_element(Own.LateCycles);
    if (auto Longest = rankValues(Own.LateInstructions,
                                  std::mem_fn(&LateInstruction::Cycles));
        !Longest.empty())
      Text += formatv(
          "On its way from the barrier before, the last wave spent {0} on {1}. "
          "Its longest step, {4}, was {2}, with {3:N} cycles on average. ",
          percentage(*Most, std::accumulate(Own.LateCycles.begin(),
                                            Own.LateCycles.end(), uint64_t(0))),
          describe(static_cast<InstKind>(Most - Own.LateCycles.data())),
          describeInstruction(*Data.Model, *Longest[0]->Inst),
          Longest[0]->Cycles / Longest[0]->Count,
          counted(Longest[0]->Count, "time"));
  }
  if (Own.UntracedLateMeetings)
    Text += formatv("In {0} of the meetings, the last wave was not traced.",
                    percentage(Own.UntracedLateMeetings, Own.Meetings));
  if (!Text.empty())
    printWrapped(OS, "  " + toString(Own.Inst->Where) + "  ",
                 StringRef(Text).rtrim(), Width);
}

static void print(raw_ostream &OS, const DispatchProfile &Data,
                  const ReportStyle &Style) {
  if (!printHeading(OS, Data,
                    "Shader cycles. A share is of the traced waves' cycles, "
                    "and exposed is of their SIMDs'.",
                    Style.Width))
    return;
  std::vector<const BarrierTally *> Barriers = rankedBarriers(Data, Style.Top);
  if (Barriers.empty()) {
    OS << "\nNo traced wave came to a barrier.\n";
    return;
  }
  if (seesPartOfGroups(Data))
    printWrapped(OS, "note: ",
                 "not every SIMD is traced, so this sees only a part of a "
                 "work-group that spans several.",
                 Style.Width);
  TextTable Rows({{"share"},
                  {"exposed"},
                  {"meetings", TextTable::Number, true},
                  {"waves"},
                  {"wait"},
                  {"max wait", TextTable::Number, true},
                  {"spread"},
                  {"p90 spread", TextTable::Number, true},
                  {"pc", TextTable::Word},
                  {"source", TextTable::Path}});
  for (const BarrierTally *Own : Barriers)
    Rows.add({percentage(Own->TotalCycles, Data.Total.WaveCost.cycles()),
              percentage(Data.at(Own->Inst->Where).Exposed.cycles(),
                         Data.simdCycles()),
              grouped(Own->Meetings), grouped(Own->MaxWaves),
              percentileText(Own->WaitCycles, 50),
              percentileText(Own->WaitCycles, 100),
              percentileText(Own->ArrivalSpread, 50),
              percentileText(Own->ArrivalSpread, 90),
              toString(Own->Inst->Where), briefLine(Data, *Own->Inst)});
  printTable(OS, Rows, Style.Width);
  printWrapped(OS, "",
               "wait, spread: the median cycles that a wave waits, and from "
               "the first arrival to the last.",
               Style.Width);
  OS << '\n';
  constexpr size_t MostInDetail = 3;
  for (const BarrierTally *Own : ArrayRef(Barriers).take_front(MostInDetail))
    printLateWave(OS, Data, *Own, Style.Width);
  if (Data.Categories.count("matrix") && Data.Info.peakWavesPerSimd() > 1) {
    OS << '\n';
    printWrapped(
        OS, "",
        percentage(Data.Simds.OverlappedAccesses, memoryInstructions(Data)) +
            " of the memory and LDS instructions issued while the "
            "matrix pipe worked for another wave.",
        Style.Width);
  }
}

static json::Object barrierJson(const DispatchProfile &Data,
                                const BarrierTally &Tally) {
  json::Object Own = codeJson(Data, *Tally.Inst), Kinds;
  Own["cycles"] = Tally.TotalCycles;
  Own["exposed"] = Data.at(Tally.Inst->Where).Exposed.cycles();
  Own["meetings"] = Tally.Meetings;
  Own["most_waves"] = Tally.MaxWaves;
  Own["wait"] = toJson(Tally.WaitCycles);
  Own["spread"] = toJson(Tally.ArrivalSpread);
  Own["late_wave_not_traced"] = Tally.UntracedLateMeetings;
  Own["late_waves"] = jsonArray(Tally.LateWaves, [](const auto &Each) {
    return json::Object{{"simd", Each.first.first},
                        {"wave_on_simd", Each.first.second},
                        {"meetings", Each.second}};
  });
  for (auto [Kind, Cycles] : enumerate(Tally.LateCycles))
    if (Cycles)
      Kinds[nameOf(static_cast<InstKind>(Kind))] = Cycles;
  Own["late_wave_cycles"] = std::move(Kinds);
  Own["late_wave_longest_at"] = jsonArray(
      rankValues(Tally.LateInstructions, std::mem_fn(&LateInstruction::Cycles)),
      [&](const LateInstruction *Each) {
        json::Object At = codeJson(Data, *Each->Inst);
        At["meetings"] = Each->Count;
        At["cycles"] = Each->Cycles;
        return At;
      });
  return Own;
}

static void addJson(json::Object &To, const DispatchProfile &Data,
                    const ReportStyle &Style) {
  To["sees_part_of_groups"] = seesPartOfGroups(Data);
  To["memory_instructions"] = memoryInstructions(Data);
  To["under_another_waves_matrix"] = Data.Simds.OverlappedAccesses;
  To["barriers"] =
      jsonArray(rankedBarriers(Data, Style.Top), [&](const BarrierTally *Own) {
        return barrierJson(Data, *Own);
      });
}

const ProfileReport sqtt::BarrierReport = {print, addJson};

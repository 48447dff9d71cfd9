//===- Causes.cpp - Where the cycles of the SIMDs went --------------------===//

#include "TraceAnalysis/Stalls/Causes.h"

using namespace llvm;
using namespace sqtt;

std::vector<const WaitSource *> sqtt::mainSources(const WaitTally &Wait) {
  auto Sources = ranked(Wait.Sources, [](const WaitSource &Own) {
    return Own.Stall + Own.LikelyStall;
  });
  const WaitSource *First = Sources.empty() ? nullptr : Sources.front();
  erase_if(Sources, [&](const WaitSource *Own) {
    return !Own->Candidate || (Own != First && Own->Stall < Wait.Total / 10);
  });
  return Sources;
}

static StringRef causeOfWait(const WaitTally &Wait) {
  std::map<StringRef, uint64_t> Cycles = {{"other_wait", 0}};
  for (const WaitSource &Own : make_second_range(Wait.Sources)) {
    InstKind Kind = Own.Code->Kind;
    if (Own.LikelyStall)
      Cycles[Kind == InstKind::Load || Kind == InstKind::Store ? "memory_wait"
             : Kind == InstKind::Scratch                       ? "scratch"
             : Kind == InstKind::ScalarLoad                    ? "scalar_wait"
             : isMemory(Kind) ? "lds_wait"
                              : "other_wait"] += Own.LikelyStall;
  }
  return max_element(Cycles, less_second())->first;
}

StringRef sqtt::waitingCause(const DispatchProfile &Data,
                             const InstructionProfile &Row) {
  if (!Row.Code)
    return "unknown";
  if (Row.Code->Class == InstClass::End)
    return "wave_end";
  bool Stalls = Row.Spent.Stall > Row.Spent.Idle;
  switch (Row.Code->Kind) {
  case InstKind::Wait: {
    auto Found = Data.Waits.find(Row.Code->Where);
    return Found == Data.Waits.end() ? "other_wait"
                                     : causeOfWait(Found->second);
  }
  case InstKind::Barrier:
    return "barrier";
  case InstKind::Scratch:
    return "scratch";
  case InstKind::Load:
  case InstKind::Store:
    return Stalls ? "memory_queue" : "idle";
  case InstKind::LdsRead:
  case InstKind::LdsWrite:
    return Stalls ? "lds_queue" : "idle";
  default:
    return Stalls ? "stall" : "idle";
  }
}

const std::map<StringRef, StringRef> &sqtt::causeDescriptions() {
  static const std::map<StringRef, StringRef> All = {
      {"matrix", "matrix instructions"},
      {"vector", "vector arithmetic"},
      {"scalar", "scalar arithmetic and branches"},
      {"memory_issue", "issuing loads and stores"},
      {"lds_issue", "issuing LDS accesses"},
      {"memory_wait", "waiting for device memory"},
      {"lds_wait", "waiting for LDS"},
      {"scalar_wait", "waiting for scalar loads"},
      {"other_wait", "other waits"},
      {"memory_queue", "a full memory queue"},
      {"lds_queue", "a full LDS queue"},
      {"barrier", "barriers"},
      {"scratch", "scratch memory"},
      {"stall", "other stalls, and no-ops"},
      {"idle", "dependencies, fetch and launch"},
      {"wave_end", "waves ending"},
      {"no_wave", "no wave on the SIMD"},
      {"unknown", "instructions without a pc"},
      {"immed", "waits, barriers and no-ops"},
      {"valu", "vector and matrix arithmetic"},
      {"salu", "scalar arithmetic"},
      {"smem", "scalar loads"},
      {"vmem", "loads and stores"},
      {"flat", "flat and global accesses"},
      {"lds", "LDS accesses"},
      {"jump", "branches taken"},
      {"next", "branches not taken"},
      {"ramp", "the start, and the end"},
  };
  return All;
}

StringRef sqtt::describeCause(StringRef Name) {
  auto Found = causeDescriptions().find(Name);
  return Found == causeDescriptions().end() ? Name : Found->second;
}

void CauseTally::add(StringRef Name, uint64_t Cycles,
                     const StaticInstruction *At) {
  if (!Cycles)
    return;
  auto &[Own, Most] = ByName[Name.str()];
  Own.Name = Name;
  Own.Cycles += Cycles;
  if (Cycles > Most)
    std::tie(Own.Most, Most) = std::pair(At, Cycles);
}

std::vector<Cause> CauseTally::causes() const {
  std::vector<Cause> All;
  for (const auto *Own :
       ranked(ByName, [](const auto &Each) { return Each.first.Cycles; }))
    All.push_back(Own->first);
  return All;
}

StringRef sqtt::busyCause(const DispatchProfile &Data,
                          const InstructionProfile &Row) {
  switch (Row.work()) {
  case InstKind::Matrix:
  case InstKind::Vector:
  case InstKind::Scratch:
    return nameOf(Row.work());
  case InstKind::Load:
  case InstKind::Store:
  case InstKind::ScalarLoad:
    return "memory_issue";
  case InstKind::LdsRead:
  case InstKind::LdsWrite:
    return "lds_issue";
  case InstKind::Scalar:
  case InstKind::Branch:
    return "scalar";
  default:
    return waitingCause(Data, Row);
  }
}

std::vector<Cause> sqtt::findCauses(const DispatchProfile &Data) {
  CauseTally Tally;
  Tally.add("no_wave", Data.Simds.Empty);
  if (!Data.hasCode()) {
    for (const auto &[Name, Own] : Data.Categories)
      Tally.add(Name, Own.Exposed.cycles());
    return Tally.causes();
  }
  for (const InstructionProfile &Row : make_second_range(Data.Instructions)) {
    Tally.add(busyCause(Data, Row), Row.Exposed.Busy, Row.Code);
    Tally.add(waitingCause(Data, Row), Row.Exposed.Waiting, Row.Code);
  }
  return Tally.causes();
}

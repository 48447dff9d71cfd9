//===- Causes.cpp - Where the cycles of the SIMDs went --------------------===//

#include "Views/Causes.h"
#include "llvm/ADT/StringSwitch.h"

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
    Work Kind = Own.Code->Does;
    if (Own.LikelyStall)
      Cycles[Kind == Work::Load || Kind == Work::Store ? "memory_wait"
             : Kind == Work::Scratch                   ? "scratch"
             : Kind == Work::ScalarLoad                ? "scalar_wait"
             : isMemory(Kind) ? "lds_wait"
                              : "other_wait"] += Own.LikelyStall;
  }
  return max_element(Cycles, less_second())->first;
}

StringRef sqtt::waitingCause(const Profile &Data,
                             const InstructionProfile &Row) {
  if (!Row.Code)
    return "unknown";
  if (Row.Code->Class == InstClass::End)
    return "wave_end";
  bool Stalls = Row.Spent.Stall > Row.Spent.Idle;
  switch (Row.Code->Does) {
  case Work::Wait: {
    auto Found = Data.Waits.find(Row.Code->Where);
    return Found == Data.Waits.end() ? "other_wait"
                                     : causeOfWait(Found->second);
  }
  case Work::Barrier:
    return "barrier";
  case Work::Scratch:
    return "scratch";
  case Work::Load:
  case Work::Store:
    return Stalls ? "memory_queue" : "idle";
  case Work::LdsRead:
  case Work::LdsWrite:
    return Stalls ? "lds_queue" : "idle";
  default:
    return Stalls ? "stall" : "idle";
  }
}

StringRef sqtt::describeCause(StringRef Name) {
  return StringSwitch<StringRef>(Name)
      .Case("matrix", "matrix instructions")
      .Case("vector", "vector arithmetic")
      .Case("scalar", "scalar arithmetic and branches")
      .Case("memory_issue", "issuing loads and stores")
      .Case("lds_issue", "issuing LDS accesses")
      .Case("memory_wait", "waiting for device memory")
      .Case("lds_wait", "waiting for LDS")
      .Case("scalar_wait", "waiting for scalar loads")
      .Case("other_wait", "other waits")
      .Case("memory_queue", "a full memory queue")
      .Case("lds_queue", "a full LDS queue")
      .Case("barrier", "barriers")
      .Case("scratch", "scratch memory")
      .Case("stall", "other stalls, and no-ops")
      .Case("idle", "dependencies, fetch and launch")
      .Case("wave_end", "waves ending")
      .Case("no_wave", "no wave on the SIMD")
      .Case("unknown", "instructions without a pc")
      .Case("immed", "waits, barriers and no-ops")
      .Case("valu", "vector and matrix arithmetic")
      .Case("salu", "scalar arithmetic")
      .Case("smem", "scalar loads")
      .Case("vmem", "loads and stores")
      .Case("flat", "flat and global accesses")
      .Case("lds", "LDS accesses")
      .Case("jump", "branches taken")
      .Case("next", "branches not taken")
      .Case("ramp", "the start, and the end")
      .Default(Name);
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

StringRef sqtt::busyCause(const Profile &Data, const InstructionProfile &Row) {
  switch (Row.work()) {
  case Work::Matrix:
  case Work::Vector:
  case Work::Scratch:
    return nameOf(Row.work());
  case Work::Load:
  case Work::Store:
  case Work::ScalarLoad:
    return "memory_issue";
  case Work::LdsRead:
  case Work::LdsWrite:
    return "lds_issue";
  case Work::Scalar:
  case Work::Branch:
    return "scalar";
  default:
    return waitingCause(Data, Row);
  }
}

std::vector<Cause> sqtt::findCauses(const Profile &Data) {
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

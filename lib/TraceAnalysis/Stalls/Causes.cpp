//===- Causes.cpp - Where the cycles of the SIMDs went --------------------===//

#include "TraceAnalysis/Stalls/Causes.h"

using namespace llvm;
using namespace sqtt;

std::vector<const WaitSource *> sqtt::mainSources(const WaitTally &Wait) {
  auto Sources = rankValues(Wait.Sources, [](const WaitSource &Source) {
    return Source.Stall + Source.LikelyStall;
  });
  const WaitSource *First = Sources.empty() ? nullptr : Sources.front();
  erase_if(Sources, [&](const WaitSource *Source) {
    return !Source->TimesCandidate ||
           (Source != First && Source->Stall < Wait.TotalCycles / 10);
  });
  return Sources;
}

static StringRef causeOfWait(const WaitTally &Wait) {
  std::map<StringRef, uint64_t> Cycles = {{"other_wait", 0}};
  for (const WaitSource &Source : make_second_range(Wait.Sources)) {
    InstKind Kind = Source.Inst->Kind;
    if (Source.LikelyStall)
      Cycles[Kind == InstKind::Load || Kind == InstKind::Store ? "memory_wait"
             : Kind == InstKind::Scratch                       ? "scratch"
             : Kind == InstKind::ScalarLoad                    ? "scalar_wait"
             : isMemory(Kind) ? "lds_wait"
                              : "other_wait"] += Source.LikelyStall;
  }
  return max_element(Cycles, less_second())->first;
}

StringRef sqtt::waitingCause(const DispatchProfile &Profile,
                             const InstructionProfile &Row) {
  if (!Row.Inst)
    return "unknown";
  if (Row.Inst->Class == InstClass::End)
    return "wave_end";
  bool Stalls = Row.WaveCost.Stall > Row.WaveCost.Idle;
  switch (Row.Inst->Kind) {
  case InstKind::Wait: {
    auto It = Profile.Waits.find(Row.Inst->Where);
    return It == Profile.Waits.end() ? "other_wait" : causeOfWait(It->second);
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
  static const std::map<StringRef, StringRef> Descriptions = {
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
      {"fetch", "the first fetch of code"},
      {"launch", "waiting for a wave to start"},
      {"sleep", "sleeping"},
      {"wave_end", "waves ending"},
      {"no_wave", "no wave on the SIMD"},
      {"outside_scope", "code outside the scope"},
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
      {"message", "barriers, messages and wave ends"},
      {"context", "traps and context switches"},
      {"bvh", "ray intersections"},
      {"none", "instructions of no known kind"},
      {"ramp", "the start, and the end"},
  };
  return Descriptions;
}

StringRef sqtt::describeCause(StringRef Name) {
  auto It = causeDescriptions().find(Name);
  return It == causeDescriptions().end() ? Name : It->second;
}

void CauseTally::add(StringRef Name, uint64_t Cycles,
                     const StaticInstruction *Inst) {
  if (!Cycles)
    return;
  auto &[Sum, WorstCycles] = ByName[Name.str()];
  Sum.Name = Name;
  Sum.Cycles += Cycles;
  if (Cycles > WorstCycles)
    std::tie(Sum.WorstInst, WorstCycles) = std::pair(Inst, Cycles);
}

std::vector<Cause> CauseTally::causes() const {
  std::vector<Cause> Causes;
  for (const auto &Entry : make_second_range(ByName))
    Causes.push_back(Entry.first);
  rankBy(Causes, &Cause::Cycles);
  return Causes;
}

StringRef sqtt::busyCause(const DispatchProfile &Profile,
                          const InstructionProfile &Row) {
  switch (Row.kind()) {
  case InstKind::Matrix:
  case InstKind::Vector:
  case InstKind::Scratch:
    return nameOf(Row.kind());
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
    return waitingCause(Profile, Row);
  }
}

std::vector<Cause> sqtt::findCauses(const DispatchProfile &Profile) {
  CauseTally Tally;
  Tally.add("no_wave", Profile.Simds.EmptyCycles);
  if (!Profile.hasCode()) {
    for (const auto &[Name, CategoryTotal] : Profile.Categories)
      Tally.add(Name, CategoryTotal.Exposed.cycles());
    return Tally.causes();
  }
  for (const InstructionProfile &Row :
       make_second_range(Profile.Instructions)) {
    Tally.add(busyCause(Profile, Row), Row.Exposed.Busy, Row.Inst);
    Tally.add(waitingCause(Profile, Row), Row.Exposed.Waiting, Row.Inst);
  }
  return Tally.causes();
}

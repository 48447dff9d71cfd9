//===- ScratchRule.cpp - Advice on spills and scratch memory --------------===//

#include "Capture/Code/TimedListing.h"
#include "TraceAnalysis/Advice/Adviser.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral Suggestion =
    "These are spills, or an array that is indexed by a variable. Keep fewer "
    "values live, unroll the loop over the array, or allow more registers.";

// A wait for device memory counts if the latest access was to scratch.
static void adviseFromListing(Adviser &Ctx) {
  Expected<std::vector<TimedInstruction>> Listing =
      readTimedListing(Ctx.Profile.Model->capture().files());
  // The verdict still says that the kernel has scratch memory.
  if (!Listing)
    return consumeError(Listing.takeError());
  double All = 0, Lost = 0;
  uint64_t Accesses = 0;
  bool IsOutstanding = false;
  for (const TimedInstruction &Row : *Listing) {
    ParsedInstruction Inst(Ctx.Profile.Info.Format, Row.Text);
    bool IsScratch = Inst.Kind == InstKind::Scratch && Row.Hits,
         IsWait = is_contained(make_first_range(Inst.Counters.Waits),
                               WaitCounter::Load);
    All += double(Row.Cycles);
    Lost += IsScratch || (IsWait && IsOutstanding) ? double(Row.Cycles) : 0;
    Accesses += IsScratch;
    if (IsWait || pipeOf(Inst.Kind) == Pipe::LoadStore)
      IsOutstanding = IsScratch;
  }
  if (Lost < MinShareForAdvice * All || !Accesses)
    return;
  Advice Listed;
  Listed.Change = "remove_scratch";
  Listed.Share = Lost / All;
  Listed.MaxGain = std::min(Lost / All, Ctx.Replays.Peaks.Whole.headroom());
  // The waits may be for other loads as well, so nothing is certain.
  Listed.Gain = {0, Listed.MaxGain};
  Listed.Facts.Count = Accesses;
  Listed.Evidence = formatv(
      "By rocprofv2's listing, that is the waves' time in {0} and in the waits "
      "straight after them, which may be for other loads too.",
      counted(Accesses, "scratch instruction"));
  Listed.Suggestion = Suggestion;
  Listed.Raises = Advice::Storage;
  Ctx.offer(Listed, "Scratch memory");
}

void sqtt::adviseOnScratch(Adviser &Ctx) {
  constexpr double Reach = 0.5;
  const DispatchProfile &Profile = Ctx.Profile;
  if (!Profile.hasCode() && Ctx.launch())
    return adviseFromListing(Ctx);
  LostCycles Lost;
  Trial Tried{{}, Reach, Pipe::LoadStore, 0};
  uint64_t Executions = 0;
  for (const InstructionProfile &Row :
       make_second_range(Profile.Instructions)) {
    if (waitingCause(Profile, Row) == "scratch")
      Lost.add(Row, Row.Exposed.cycles(),
               Row.Exposed.Busy + Row.Exposed.Uncovered);
    if (Row.kind() == InstKind::Scratch) {
      Executions += Row.Executions;
      Tried.edit(Row.Inst, Edit::scaled(0));
    }
  }
  Advice *Added = Ctx.isLarge(Lost)
                      ? Ctx.offer(Ctx.weigh("remove_scratch", Lost, Tried),
                                  "Scratch memory")
                      : nullptr;
  if (!Added)
    return;
  Added->Facts.Count = Tried.Changes.Edits.size();
  Added->Evidence = formatv(
      "The code has {0}, and a wave runs {1:N}. The dearest part is {2}.",
      counted(Tried.Changes.Edits.size(), "scratch instruction"),
      Executions / std::max<uint64_t>(Profile.WaveCycles.Count, 1),
      Ctx.describe(*Added->Inst));
  Added->Suggestion = Suggestion;
  Added->Raises = Advice::Storage;
}

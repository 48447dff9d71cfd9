//===- PipeRules.cpp - Advice on pipes that are full ----------------------===//

#include "TraceAnalysis/Advice/Adviser.h"
#include "TraceAnalysis/Memory/MemoryUse.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

static double shareOf(const Adviser &Ctx, Pipe Used) {
  return Ctx.Replays.Peaks.Whole[Used].Share.value_or(0);
}

namespace {
/// How a shared pipe was held in the replayed part of the trace.
struct QueueUse {
  /// The share of the time in which it took no access, and that time over the
  /// least that its accesses need.
  double HeldShare = 0, Excess = 1;
};
} // namespace

static QueueUse useOf(const Adviser &Ctx, Pipe Used) {
  const Script *Traced = Ctx.Replays.script();
  if (!Traced)
    return {};
  uint8_t Resource = Script::resourceOf(Used, 0);
  double Work = 0, Held = double(Traced->Resources[Resource].HeldCycles);
  for (const Script::Step &Executed : Traced->Steps)
    Work += Executed.Resource == Resource ? Executed.Work : 0;
  // The SIMDs that were not traced hold it too.
  Work *= Ctx.Replays.untracedFactor();
  return {Held / double(Traced->TracedCycles), Work > 0 ? Held / Work : 1};
}

static void explainQueue(const Adviser &Ctx, Advice &Added) {
  const Cost &Spent = Ctx.Profile.at(Added.Inst->Where).WaveCost;
  Added.Facts.StallCycles = Spent.Stall / Spent.Hits;
  Added.Facts.AccessBytes = valueIf(Added.Inst->Bytes, Added.Inst->Bytes);
  Added.Evidence =
      formatv("{0} stalls {1} before it issues.", Ctx.describe(*Added.Inst),
              counted(*Added.Facts.StallCycles, "cycle"));
}

/// A queue that is full only at times is overrun by bursts.
static void adviseOnBursts(Adviser &Ctx, const LostCycles &Lost,
                           const Twine &Subject, const QueueUse &Use) {
  constexpr double Reach = 0.3;
  // Only a loop has other work among which the accesses could go.
  if (!Ctx.repeats(Lost))
    return;
  Edit Spread;
  Spread.SkipsQueue = true;
  Spread.Delay = 0;
  Advice *Added = Ctx.offer(
      Ctx.weigh("spread_accesses", Lost, Trial{{}, Reach}.edit(Lost, Spread)),
      Subject);
  if (!Added)
    return;
  explainQueue(Ctx, *Added);
  Added->Facts.UnitShare = Use.HeldShare;
  Added->Evidence += " The accesses come in bursts, with idle time between.";
  Added->Suggestion = "Spread them among the arithmetic of the iteration.";
  Added->Lowers = Advice::Burst;
}

/// Advises on the queue of \p Used, whose waiting has \p Cause.
static void adviseOnQueue(Adviser &Ctx, Pipe Used, StringRef Cause,
                          StringRef Subject, StringRef Suggestion) {
  constexpr double MinExcess = 2, Reach = 0.3;
  std::vector<const LostCycles *> Groups = Ctx.waitingFor(Cause);
  // The words of address records stall accesses too.
  if (Groups.empty() || shareOf(Ctx, Used) >= MinShareOfBound ||
      Ctx.addresses())
    return;
  QueueUse Use = useOf(Ctx, Used);
  if (Use.HeldShare < MinShareOfBound) {
    for (const LostCycles *Lost : Groups)
      adviseOnBursts(Ctx, *Lost, Subject + Ctx.placeOf(*Lost), Use);
    return;
  }
  if (Use.Excess < MinExcess)
    return;
  LostCycles Lost;
  Trial Tried{{}, Reach};
  for (const InstructionProfile &Row :
       make_second_range(Ctx.Profile.Instructions))
    if (pipeOf(Row.kind()) == Used) {
      Lost.add(Row);
      Tried.Changes.Edits[Row.Inst->Where].Queueing = 0;
    }
  Advice *Added = Ctx.offer(Ctx.weigh("fix_pattern", Lost, Tried), Subject);
  if (!Added)
    return;
  // A queue that is always full lengthens every wait as well.
  Added->MaxGain = Ctx.Replays.Peaks.Whole.headroom();
  explainQueue(Ctx, *Added);
  Added->Facts.UnitShare = Use.HeldShare;
  Added->Facts.Excess = Use.Excess;
  Added->Evidence += formatv(" An access holds {0} {1:f1} times as long as its "
                             "bytes need.",
                             describe(Used), Use.Excess);
  Added->Suggestion = Suggestion;
  if (unsigned Bytes = Added->Inst->Bytes; Bytes && Bytes < 4)
    Added->Suggestion +=
        formatv(" Then widen them, since a lane moves only {0}.",
                counted(Bytes, "byte"));
  Added->Lowers = Advice::Burst;
}

void sqtt::adviseOnMemoryQueue(Adviser &Ctx) {
  adviseOnQueue(Ctx, Pipe::LoadStore, "memory_queue", "A full memory queue",
                "Make neighbouring lanes touch neighbouring addresses, through "
                "LDS if need be. SQTT_TRACE_ADDRESSES shows which do not.");
}

void sqtt::adviseOnLdsQueue(Adviser &Ctx) {
  adviseOnQueue(Ctx, Pipe::Lds, "lds_queue", "A full LDS queue",
                "Pad or swizzle the tile, since its banks are likely to "
                "conflict. SQTT_TRACE_ADDRESSES shows which accesses do.");
}

void sqtt::adviseOnNarrowAccesses(Adviser &Ctx) {
  constexpr double Reach = 0.5;
  if (shareOf(Ctx, Pipe::LoadStore) < MinShareOfBound)
    return;
  const PipeModel &Pipes = Ctx.Replays.Peaks.Pipes;
  LostCycles Lost;
  Trial Tried{{}, Reach, Pipe::LoadStore};
  double Held = 0, Needed = 0;
  for (const InstructionProfile &Row :
       make_second_range(Ctx.Profile.Instructions)) {
    if (pipeOf(Row.kind()) != Pipe::LoadStore || !Row.Inst->Bytes)
      continue;
    double Cycles = Pipes.cyclesOf(*Row.Inst, 0),
           Least =
               double(Pipes.Lanes * Row.Inst->Bytes) / Pipes.Peaks.PathBytes;
    Held += double(Row.Executions) * Cycles;
    Needed += double(Row.Executions) * Least;
    if (Least < Cycles) {
      auto Wasted = uint64_t(double(Row.Executions) * (Cycles - Least) *
                             Ctx.Replays.Peaks.SharingSimds);
      Lost.add(Row, Wasted, Wasted);
      Tried.edit(Row.Inst, Edit::scaled(Least / Cycles));
    }
  }
  if (!Ctx.isLarge(Lost))
    return;
  Tried.Kept = Needed / Held;
  Advice *Added = Ctx.offer(Ctx.weigh("widen_accesses", Lost, Tried),
                            "The unused width of narrow accesses");
  if (!Added)
    return;
  unsigned Bytes = Added->Inst->Bytes, Full = Bytes < 4 ? 4 : 16;
  Added->Facts.AccessBytes = Bytes;
  Added->Facts.UnitShare = shareOf(Ctx, Pipe::LoadStore);
  Added->Evidence = formatv(
      "{0} moves {1} a lane, and holds the load and store path as long as {2} "
      "would.",
      Ctx.describe(*Added->Inst), counted(Bytes, "byte"), Full);
  Added->Suggestion = "Move the same data in fewer accesses of 16 bytes.";
}

/// Advises on the traced accesses, if they need much more than the ideal. They
/// are to LDS if \p AreLds.
static Advice *adviseOnAddresses(Adviser &Ctx, bool AreLds, StringRef Change,
                                 const char *Problem) {
  // An access that is only misaligned touches half as many lines again.
  constexpr double MinExcess = 1.6;
  const MemoryUse *Traced = Ctx.addresses();
  if (!Traced)
    return nullptr;
  const AccessDemand &Demand = AreLds ? Traced->BankTurns : Traced->CacheLines;
  double Excess =
      Demand.Ideal ? double(Demand.Actual) / double(Demand.Ideal) : 0;
  if (Excess < MinExcess)
    return nullptr;
  const AccessRow &Worst = *find_if(Traced->Lines, [&](const AccessRow &Row) {
    return (Row.Record.Layout == AddressLayout::Lds) == AreLds;
  });
  Advice Measured;
  Measured.Change = Change;
  Measured.MaxGain =
      std::min(1 - 1 / Excess, Ctx.Replays.Peaks.Whole.headroom());
  Measured.Facts.Excess = Excess;
  std::string Site = Worst.Location.empty()
                         ? "The worst access"
                         : "The worst access, at " +
                               sys::path::filename(Worst.Location).str() + ",";
  const AccessDemand &OfWorst = Worst.Tally.Demand;
  Measured.Facts.Count = valueIf(AreLds, OfWorst.Ways);
  Measured.Evidence =
      AreLds ? formatv("{0} has a {1}-way conflict.", Site, OfWorst.Ways).str()
             : formatv("{0} touches {1:f1} times as many.", Site,
                       double(OfWorst.Actual) / double(OfWorst.Ideal))
                   .str();
  return Ctx.offer(Measured, formatv(Problem, Excess));
}

void sqtt::adviseOnBankConflicts(Adviser &Ctx) {
  if (Advice *Added = adviseOnAddresses(
          Ctx, /*AreLds=*/true, "fix_pattern",
          "Bank conflicts make LDS take {0:f1} times the turns that it needs"))
    Added->Suggestion =
        "Pad the rows of that array, or swizzle its index. sqtt "
        "memory shows the lanes' addresses.";
}

void sqtt::adviseOnCoalescing(Adviser &Ctx) {
  if (Advice *Added = adviseOnAddresses(
          Ctx, /*AreLds=*/false, "fix_pattern",
          "Accesses touch {0:f1} times the cache lines that their bytes need"))
    Added->Suggestion = "Make neighbouring lanes touch neighbouring addresses. "
                        "sqtt memory shows the lanes' addresses.";
}

/// Returns the mnemonic that has most of the issue cycles of \p Lost, and its
/// share of them.
static std::pair<StringRef, double> commonestOpcode(const LostCycles &Lost) {
  std::map<StringRef, uint64_t> Cycles;
  uint64_t Sum = 0;
  for (const InstructionProfile *Row : Lost.Rows) {
    Cycles[Row->Inst->mnemonic()] += Row->WaveCost.Issue;
    Sum += Row->WaveCost.Issue;
  }
  auto [Mnemonic, Most] = *max_element(Cycles, less_second());
  return {Mnemonic, double(Most) / double(std::max<uint64_t>(Sum, 1))};
}

void sqtt::adviseOnArithmetic(Adviser &Ctx) {
  constexpr double Kept = 0.75, Reach = 0.4;
  const Limit *Nearest = Ctx.Replays.Peaks.Whole.nearest();
  // A SIMD that is nearly always busy is bound by its busiest unit, even if
  // several share the time.
  bool IsBusy = busyShare(Ctx.Profile) >= MinShareOfBound &&
                shareOf(Ctx, Pipe::Matrix) == 0;
  if (!Nearest || (Nearest->Share < MinShareOfBound && !IsBusy) ||
      !Nearest->Used || Nearest->Used == Pipe::Matrix ||
      Nearest->Used == Pipe::LoadStore)
    return;
  Pipe Used = *Nearest->Used;
  LostCycles Lost;
  for (const InstructionProfile &Row :
       make_second_range(Ctx.Profile.Instructions))
    if (pipeOf(Row.kind()) == Used)
      Lost.add(Row, Row.WaveCost.Issue, 0);
  if (!Lost.Worst)
    return;
  Advice Weighed =
      Ctx.weigh("fewer_instructions", Lost,
                Trial{{}, Reach, Used, Kept}.edit(Lost, Edit::scaled(Kept)));
  Weighed.Share = Weighed.Facts.UnitShare = Nearest->Share;
  // A replay does not know that a wave waited for its SIMD as a whole.
  if (double Saved =
          std::min((1 - Kept) * Nearest->Share.value_or(0), Weighed.MaxGain);
      IsBusy && !isShared(Used) && Weighed.Gain &&
      Weighed.Gain->High < Saved / 2) {
    Weighed.Gain = {Reach * Saved, Saved};
    Weighed.IsReplayed = false;
  }
  Advice *Added =
      Ctx.offer(Weighed, Used == Pipe::Lds      ? "LDS traffic"
                         : Used == Pipe::Vector ? "Vector arithmetic"
                                                : "Scalar work");
  if (!Added)
    return;
  auto [Mnemonic, Part] = commonestOpcode(Lost);
  Added->Evidence =
      formatv("`{0}` is {1:P0} of that, and most is{2}.", Mnemonic, Part,
              Ctx.placeOf(Lost).empty() ? " at " + Ctx.describe(*Added->Inst)
                                        : Ctx.placeOf(Lost));
  Added->Suggestion =
      std::string(Used == Pipe::Lds
                      ? "Keep more in registers, so that each value is read "
                        "less often."
                  : Used == Pipe::Vector
                      ? "Only fewer or cheaper instructions help: packed math, "
                        "matrix instructions, or values computed once."
                      : "Unroll the loop, and compute addresses and conditions "
                        "once.") +
      " The gain is that of a quarter less.";
}

/// The share of the cycles of \p Main that the first fetch of its code takes.
static double coldShareOf(const Adviser &Ctx, const LoopSummary &Main) {
  uint64_t Cold = 0;
  for (auto [Row, Fetch] : findColdFetches(Ctx))
    Cold += is_contained(Main.Instructions, Row) ? Fetch.Exposed : 0;
  return double(Cold) / double(Main.SimdCycles);
}

void sqtt::adviseOnMatrixLoop(Adviser &Ctx) {
  constexpr double Kept = 0.5, Reach = 0.4;
  const LoopSummary *Main = mainLoop(Ctx.Profile, Ctx.Loops);
  std::optional<double> Efficiency =
      Main ? Main->matrixEfficiency() : std::nullopt;
  // adviseOnArithmetic() speaks for a unit that is nearly always busy.
  if (!Main || !Efficiency || shareOf(Ctx, Pipe::Vector) >= MinShareOfBound ||
      shareOf(Ctx, Pipe::Scalar) >= MinShareOfBound || Ctx.addresses())
    return;
  LostCycles Lost;
  uint64_t Executions = 0;
  for (const InstructionProfile *Row : Main->Instructions)
    if (Row->kind() == InstKind::Vector || Row->kind() == InstKind::Scalar) {
      Lost.add(*Row, Row->Exposed.Busy, Row->Exposed.Busy);
      Executions += Row->Executions;
    }
  if (!Ctx.isLarge(Lost))
    return;
  Advice *Added =
      Ctx.offer(Ctx.weigh("fewer_instructions", Lost,
                          Trial{{}, Reach, Pipe::Vector, Kept}.edit(
                              Lost, Edit::scaled(Kept))),
                "Arithmetic beside an idle matrix pipe" + Ctx.placeOf(Lost));
  if (!Added)
    return;
  double ColdShare = coldShareOf(Ctx, *Main);
  bool WasCold = ColdShare >= MinShareForAdvice;
  Added->Facts.UnitShare =
      WasCold ? std::min(*Efficiency / (1 - ColdShare), 1.0) : *Efficiency;
  Added->Facts.Count =
      Executions / std::max<uint64_t>(Main->Tally->Iterations, 1);
  Added->Evidence = formatv(
      "The pipe is {0:P0} busy there{1}. An iteration has {2}, of which `{3}` "
      "takes longest.",
      *Added->Facts.UnitShare, WasCold ? " once the code is fetched" : "",
      counted(*Added->Facts.Count, "vector or scalar instruction"),
      commonestOpcode(Lost).first);
  // A WMMA of these runs in the vector unit, so nothing can hide behind it.
  bool SharesUnit = is_contained({MatrixCore::Gfx11, MatrixCore::Gfx12},
                                 Ctx.Replays.Peaks.Pipes.Chip.Matrix);
  Added->Suggestion = formatv(
      "Compute before the loop what need not be in it{0}. The gain is that of "
      "half as much.",
      SharesUnit ? "" : ", and put the rest between the matrix instructions");
}

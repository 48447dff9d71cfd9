//===- AssignIds.cpp - Number the markers ---------------------------------===//
//
// An id below 64 is sent by one instruction and any other by three, so the
// markers that are expected to run most often get the smallest ids. Ids that
// numeric markers or linked, finished units use are left out.
//
//===----------------------------------------------------------------------===//

#include "Analysis/CallOrder.h"
#include "Analysis/MarkerOperands.h"
#include "Analysis/Places.h"
#include "Transforms/Instrument/BeforeLowering.h"
#include "Transforms/Lower/EmitFuncmap.h"
#include "Transforms/PassContext.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/KnownBits.h"
#include <numeric>

using namespace llvm;
using namespace sqtt;

/// If a numeric marker's id is computed, but is certainly at most this, then
/// every value that it may have is reserved.
constexpr uint32_t MaxReservedRange = 4096;
/// How often a recursive function is taken to run for each call from outside.
/// It is a guess, like the one that LLVM makes for a loop.
constexpr double RecursionFactor = 16;

namespace {
/// Estimates how often code runs for each launch of a kernel.
class Frequencies {
public:
  explicit Frequencies(PassContext &Ctx) : FAM(Ctx.FAM) {
    std::vector<OrderedFunction> Order = calleesFirst(Ctx.M);
    for (auto [F, IsRecursive] : reverse(Order)) {
      double &CallCount = Calls.try_emplace(F, 1.0).first->second;
      if (IsRecursive)
        CallCount *= RecursionFactor;
      Settled.insert(F);
      for (Instruction &Inst : instructions(*F))
        if (Function *Callee = directCallee(Inst);
            Callee && !Callee->isDeclaration() && !Settled.contains(Callee)) {
          double Frequency = estimate(Inst);
          Calls[Callee] += Frequency;
        }
    }
  }

  double estimate(Instruction &Inst) const {
    Function &F = *Inst.getFunction();
    double CallCount = std::min(Calls.lookup(&F), 1e100);
    if (Inst.getParent()->isEntryBlock())
      return CallCount;
    auto &Blocks = FAM.getResult<BlockFrequencyAnalysis>(F);
    double Relative =
        static_cast<double>(
            Blocks.getBlockFreq(Inst.getParent()).getFrequency()) /
        static_cast<double>(Blocks.getEntryFreq().getFrequency());
    return CallCount * Relative;
  }

private:
  FunctionAnalysisManager &FAM;
  DenseMap<const Function *, double> Calls;
  DenseSet<const Function *> Settled;
};

class IdAssigner {
public:
  explicit IdAssigner(PassContext &Ctx) : Ctx(Ctx) {}

  void run() {
    reserveFinishedIds();
    collect();
    if (Ctx.hasFailed())
      return;
    number();
    rewrite();
    Ctx.stateChanged();
    if (!Candidates.empty())
      for (const CallBase *Call : UnboundedWords)
        Ctx.warn(*Call, "the id of this numeric marker is not known until run "
                        "time, and may clash with that of a named marker");
  }

private:
  struct Candidate {
    LedgerEntry Entry;
    double Frequency = 0;
    /// For a compact record, the number of its pattern. The candidates of one
    /// record are consecutive.
    std::optional<unsigned> Pattern;
  };

  void reserveFinishedIds() {
    ParsedFuncmap Finished = parseFuncmap(existingFuncmapText(Ctx.M));
    for (const FuncmapProblem &Problem : Finished.Problems)
      if (Problem.What == FuncmapProblem::Kind::Clash)
        Ctx.error({}, "linked units were numbered apart, and " +
                          Problem.Message +
                          "; compile them with sqtt-cc, or with SQTT_DEFER=1");
    for (const auto &[Id, Marker] : Finished.Map.Markers) {
      Taken.insert(Id);
      if (Marker.Name != numericName(Id))
        AssignedByPasses.insert(Id);
    }

    // Numbers that no machine code holds yet are given out again.
    bool AnyLowered = any_of(Ctx.functions(), [](const Function *F) {
      return F->hasFnAttribute(attr::Instrumented);
    });
    for (LedgerEntry &Entry : Ctx.State.Ledger) {
      if (Entry.Size)
        Sizes[Entry.Marker.Name] = Entry.Size;
      if (AnyLowered)
        Taken.insert(Entry.Id);
      else
        Entry.Id = 0;
    }
  }

  void collect() {
    OriginFinder Finder(Ctx.M.getDataLayout());
    std::optional<Frequencies> Frequency;
    for (Function *F : Ctx.functions())
      for (const MarkerSite &Site : Ctx.sites(*F)) {
        const Placeholder &Marker = Site.Marker;
        if (Marker.Op == Placeholder::Word)
          reserveNumeric(Finder, *Site.Call);
        if (!Marker.needsId())
          continue;
        if (Marker.Op == Placeholder::Address && !Ctx.target(*F))
          return;
        if (!Frequency)
          Frequency.emplace(Ctx);
        for (unsigned Index = 0; Index < Marker.idCount(); ++Index) {
          size_t CandidateIndex = candidateFor(Site, Index);
          if (Marker.Stride)
            Candidates[CandidateIndex].Pattern = Index;
          // Only the first pattern is short enough to gain from a small id.
          if (!Marker.Stride || !Index)
            Candidates[CandidateIndex].Frequency +=
                Frequency->estimate(*Site.Call);
          CandidateOfName.push_back(CandidateIndex);
        }
      }
  }

  size_t candidateFor(const MarkerSite &Site, unsigned Index) {
    const Placeholder &Marker = Site.Marker;
    FuncmapMarker Row = Ctx.funcmapRow(Site, Index);
    // Each address record has an id of its own; other markers share by name.
    if (Marker.Op != Placeholder::Address) {
      auto [It, IsNew] = CandidateOfKey.try_emplace(
          formatv("{0} {1} {2} {3} {4} {5}{6}",
                  Marker.From == Placeholder::User, Marker.Unit,
                  toString(Row.Kind), Row.PayloadWords, Row.Name.size(),
                  Row.Name, Row.Location)
              .str(),
          Candidates.size());
      if (!IsNew)
        return It->second;
    }
    if (Marker.From == Placeholder::User && Row.Kind == MarkerKind::Point &&
        isReservedPointName(Row.Name))
      Ctx.warn(*Site.Call,
               "the name " + quoted(Row.Name) +
                   " is reserved: trace tools will take this marker "
                   "for one that the compiler planted");
    uint64_t Size =
        Row.Kind == MarkerKind::Function ? Sizes.lookup(Row.Name) : 0;
    Candidates.push_back({{std::move(Row), Size, 0}, 0, std::nullopt});
    return Candidates.size() - 1;
  }

  void reserveNumeric(OriginFinder &Finder, CallBase &Call) {
    Value *Operand = Call.getArgOperand(0);
    PossibleWords Possible = findPossibleWords(Finder, Operand);
    for (uint32_t Word : Possible.Words) {
      uint32_t Id = markerId(Word);
      Reserved.insert(Id);
      // A decoder takes the top bits for the clock if what remains is known.
      Reserved.insert(markerId(Ctx.Opts.clock().word(Word)));
      if (!Id || markerAction(Word) == MarkerAction::Exit)
        continue;
      if (AssignedByPasses.contains(Id))
        Ctx.error(Call, "numeric id " + Twine(Id) +
                            " is the id of another marker, in a unit that was "
                            "numbered alone; compile all units with sqtt-cc, "
                            "or with SQTT_DEFER=1");
      if (Taken.contains(Id))
        continue;
      if (markerAction(Word) != MarkerAction::Point)
        NumericKinds[Id] = MarkerKind::Scope;
      else
        NumericKinds.try_emplace(Id, MarkerKind::Point);
    }
    if (!Possible.IsIncomplete)
      return;
    uint64_t Largest = UINT32_MAX;
    if (Operand->getType()->isIntegerTy())
      Largest = computeKnownBits(Operand, Ctx.M.getDataLayout())
                    .getMaxValue()
                    .getLimitedValue(UINT32_MAX);
    if (markerId(Largest) <= MaxReservedRange)
      FirstFree = std::max(FirstFree, markerId(Largest) + 1);
    else
      UnboundedWords.push_back(&Call);
  }

  void number() {
    for (auto [Id, Kind] : NumericKinds)
      Ctx.State.Ledger.push_back({{Kind, numericName(Id), "", 0}, 0, Id});
    std::vector<size_t> Order(Candidates.size());
    std::iota(Order.begin(), Order.end(), 0);
    sort(Order, [&](size_t A, size_t B) {
      return std::pair(-Candidates[A].Frequency, A) <
             std::pair(-Candidates[B].Frequency, B);
    });
    uint32_t Next = FirstFree;
    for (size_t CandidateIndex : Order) {
      while (Taken.contains(Next) || Reserved.contains(Next))
        ++Next;
      Candidates[CandidateIndex].Entry.Id = Next++;
    }
    for (size_t CandidateIndex : Order) {
      auto &[Entry, Frequency, Pattern] = Candidates[CandidateIndex];
      if (std::optional<AddressSite> Site =
              AddressSite::fromRow(Entry.Id, Entry.Marker);
          Site && Pattern) {
        Site->Id = Candidates[CandidateIndex - *Pattern].Entry.Id;
        Entry.Marker.Details = Site->row().Details;
      }
      Ctx.State.Ledger.push_back(Entry);
    }
  }

  void rewrite() {
    auto Next = CandidateOfName.begin();
    for (Function *F : Ctx.functions()) {
      auto First = Next;
      for (const MarkerSite &Site : Ctx.sites(*F)) {
        if (!Site.Marker.needsId())
          continue;
        Placeholder Marker = Site.Marker;
        Marker.Ids.clear();
        while (Marker.Ids.size() < Marker.idCount())
          Marker.Ids.push_back(Candidates[*Next++].Entry.Id);
        Ctx.rewrite(Site, Marker);
      }
      if (Next != First)
        Ctx.planted(*F);
    }
  }

  PassContext &Ctx;
  std::vector<Candidate> Candidates;
  StringMap<size_t> CandidateOfKey;
  /// An index into Candidates for each name of each site, in the module's
  /// order.
  std::vector<size_t> CandidateOfName;
  StringMap<uint64_t> Sizes;

  /// Ids of finished code, and ids that numeric markers may be read as.
  DenseSet<uint64_t> Taken, Reserved;
  /// Those of Taken that the passes chose, and not the user.
  DenseSet<uint64_t> AssignedByPasses;
  uint32_t FirstFree = 1;
  std::map<uint32_t, MarkerKind> NumericKinds;
  SmallVector<const CallBase *> UnboundedWords;
};
} // namespace

void sqtt::assignIds(PassContext &Ctx) {
  settleMarkerNames(Ctx);
  if (!Ctx.hasFailed())
    IdAssigner(Ctx).run();
}

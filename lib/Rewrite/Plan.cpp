//===- Plan.cpp - Which markers go where ----------------------------------===//

#include "Rewrite/Plan.h"
#include "Capture/UserFrames.h"
#include "TraceAnalysis/Regions/RegionExtents.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::rewrite;

namespace {
/// A region that holds an instruction.
struct OpenRegion {
  /// The index of the first region of its name.
  size_t Region = 0;
  bool BeginsVisit = false;
};
/// The outermost comes first.
using RegionStack = SmallVector<OpenRegion, 2>;

class Planner {
public:
  Planner(ObjectContext &Context, InstructionReader &Reader,
          const CodeUnit &Unit, const FreeRegisters &Registers,
          const RegisterSet &Available, function_ref<bool(uint64_t)> IsChosen)
      : Context(Context), Options(Context.Options), Reader(Reader), Unit(Unit),
        Registers(Registers), Available(Available), IsChosen(IsChosen) {
    Plan.Code.resize(Unit.Code.size());
    Plan.Scratch.resize(Unit.Code.size());
  }

  void markRegions();
  void markBarriers();
  void traceAddresses();

  UnitPlan Plan;

private:
  std::vector<SourceFrame> framesAt(uint64_t Address) {
    return Context.Debug.frames(Address, Reader.Image.codeAt(Address));
  }
  std::string locationOf(uint64_t Address);
  bool isWanted(const UnitInstruction &Inst);
  std::optional<Access> wantedAccess(const UnitInstruction &Inst);
  uint32_t idOf(MarkerKind Kind, StringRef Name);
  void skip(const UnitInstruction &Inst, SkipCause Cause,
            StringRef Region = "");
  /// The instruction before which the markers of \p Index must stand.
  uint32_t hostOf(uint32_t Index) const;
  /// Appends the block to \p Text, or returns why it cannot stand before \p
  /// Host.
  std::optional<SkipCause> plant(PlantedBlock &Block, uint32_t Host,
                                 std::string &Text);
  std::optional<SkipCause> plantHeaders(ArrayRef<uint32_t> Words, uint32_t Host,
                                        std::string &Text);
  std::optional<SkipCause> traceAccess(uint32_t Index, const Access &Operands,
                                       bool IsCompact);
  std::vector<RegionStack> findRegions();
  SmallVector<uint32_t> wordsBetween(const RegionStack &From,
                                     const RegionStack &To);

  ObjectContext &Context;
  const RewriteOptions &Options;
  InstructionReader &Reader;
  const CodeUnit &Unit;
  const FreeRegisters &Registers;
  const RegisterSet &Available;
  function_ref<bool(uint64_t)> IsChosen;
};
} // namespace

std::string Planner::locationOf(uint64_t Address) {
  std::vector<SourceFrame> Frames = framesAt(Address);
  SmallVector<std::string> Chain;
  for (const SourceFrame &Frame : userFrames(Frames))
    if (Frame.Line)
      Chain.push_back(Frame.location());
  return Chain.empty() ? "0x" + utohexstr(Address, true) : join(Chain, " -> ");
}

bool Planner::isWanted(const UnitInstruction &Inst) {
  if (!IsChosen(Inst.Address))
    return false;
  bool IsNamed = Options.Places.empty();
  for (auto [Index, Place] : enumerate(Options.Places))
    if (const CodePlace &Wanted = Place;
        Wanted.Address
            ? Wanted.Address == Inst.Address
            : any_of(framesAt(Inst.Address), [&](const SourceFrame &Frame) {
                return Wanted.isAt(Frame);
              }))
      Context.HasSite[Index] = IsNamed = true;
  return IsNamed;
}

uint32_t Planner::idOf(MarkerKind Kind, StringRef Name) {
  uint32_t &Id = Context.NamedIds[{Kind, Name.str()}];
  if (!Id) {
    Id = Context.Map.Markers.size() + 1;
    Context.Map.Markers[Id] = {Kind, Name.str(), ""};
  }
  return Id;
}

void Planner::skip(const UnitInstruction &Inst, SkipCause Cause,
                   StringRef Region) {
  constexpr std::pair<StringRef, StringRef> Texts[] = {
#define CAUSE(Enumerator, Name, Explanation) {Name, Explanation},
#include "Rewrite/SkipCauses.def"
  };
  auto [Name, Explanation] = Texts[static_cast<size_t>(Cause)];
  Context.Result.Skipped.push_back(
      {Inst.Address,
       Region.empty() ? Inst.Does->Text : "(region " + Region.str() + ")", Name,
       Explanation});
}

uint32_t Planner::hostOf(uint32_t Index) const {
  while (Unit.Code[Index].IsGlued)
    --Index;
  return Index;
}

/// Whether \p Host begins the code that stands in for preloaded arguments.
static bool beginsPrologue(const CodeUnit &Unit, uint32_t Host) {
  std::optional<uint32_t> Second =
      Unit.Code[Host].BeginsKernel
          ? Unit.indexOf(Unit.Code[Host].Address + KernelEntry::PreloadBytes)
          : std::nullopt;
  return Second && Unit.Code[*Second].FixedOffset;
}

std::optional<SkipCause> Planner::plant(PlantedBlock &Block, uint32_t Host,
                                        std::string &Text) {
  if (beginsPrologue(Unit, Host))
    return SkipCause::InPrologue;
  std::variant<BlockText, SkipCause> Finished =
      Block.finish(Available, Options.ComputeUnitMask);
  const BlockText *Code = std::get_if<BlockText>(&Finished);
  if (!Code)
    return std::get<SkipCause>(Finished);
  Text += Code->Text + EndOfBlock;
  Plan.Scratch[Host] |= Code->Scratch;
  Plan.IsEmpty = false;
  return std::nullopt;
}

std::optional<SkipCause> Planner::plantHeaders(ArrayRef<uint32_t> Words,
                                               uint32_t Host,
                                               std::string &Text) {
  if (Words.empty())
    return std::nullopt;
  PlantedBlock Block(Reader.Arch, Registers.Before[Host]);
  for (uint32_t Word : Words)
    Block.sendHeader(Word);
  return plant(Block, Host, Text);
}

std::optional<Access> Planner::wantedAccess(const UnitInstruction &Inst) {
  std::optional<Access> Operands = Access::of(*Inst.Does);
  if (!Operands ||
      !(Operands->isInLds() ? Options.TracesLds : Options.TracesMemory) ||
      !isWanted(Inst))
    return std::nullopt;
  ++Context.Result.Sites;
  return Operands;
}

std::optional<SkipCause>
Planner::traceAccess(uint32_t Index, const Access &Operands, bool IsCompact) {
  if (!Operands.HasRecord)
    return SkipCause::NoRecord;
  uint32_t Host = hostOf(Index);
  for (const UnitInstruction &Earlier :
       ArrayRef(Unit.Code).slice(Host, Index - Host))
    if (!Earlier.Does->Counters.Waits.empty() ||
        ((Earlier.Does->Registers.Writes | Earlier.Does->InFlight) &
         (Operands.registers() | registerRange(reg::Exec, 2)))
            .any())
      return SkipCause::InClause;

  AddressSite Site;
  Site.Record = Operands.Record;
  Site.Lanes = Reader.Arch.WaveSize;
  Site.Id = Context.Map.Markers.size() + 1;
  Site.Accesses = Operands.Extents;
  Site.Origin = Unit.Code[Index].Address;
  if (IsCompact && Site.Record.Layout != AddressLayout::StructBuffer) {
    Site.Pattern = LanePattern::Unit;
    Site.Stride = Site.Accesses.front().Width ? Site.Accesses.front().Width : 4;
  } else {
    // AMD's tools know no offsets, so the first goes into the words.
    for (SiteAccess &Extent : Site.Accesses)
      Extent.Offset -= Operands.Extents.front().Offset;
  }
  PlantedBlock Block(Reader.Arch, Registers.Before[Host]);
  Block.sendAddresses(Operands, Site);
  // AMD's record takes longer to send, but needs fewer registers.
  if (std::optional<SkipCause> Cause =
          plant(Block, Host, Plan.Code[Host].Before))
    return Site.Pattern ? traceAccess(Index, Operands, /*IsCompact=*/false)
                        : Cause;

  std::string Location = locationOf(Site.Origin);
  for (unsigned Pattern :
       seq(Site.Pattern ? AddressSite::patternCount(Site.Record.Layout) : 1)) {
    if (Site.Pattern)
      Site.Pattern = static_cast<LanePattern>(Pattern);
    (Context.Map.Markers[Site.Id + Pattern] = Site.row()).Location = Location;
  }
  if (!Site.Pattern && !Context.Map.WaveSize)
    Context.Map.WaveSize = Site.Lanes;
  ++Context.Result.InstrumentedSites;
  return std::nullopt;
}

void Planner::traceAddresses() {
  for (auto [Index, Inst] : enumerate(Unit.Code))
    if (std::optional<Access> Operands = wantedAccess(Inst))
      if (std::optional<SkipCause> Cause =
              traceAccess(Index, *Operands, Options.IsCompact))
        skip(Inst, *Cause);
  for (const UnitInstruction &Inst : Unit.Unreached)
    if (wantedAccess(Inst))
      skip(Inst, SkipCause::Unreached);
}

// The points stand where the passes put them.
void Planner::markBarriers() {
  auto IsPair = [&](uint32_t Signal) {
    return Unit.Code[Signal].Does->Class == InstClass::BarrierSignal &&
           Unit.Code[Signal].FallsThrough && !Unit.Code[Signal + 1].IsTarget &&
           Unit.Code[Signal + 1].Does->Class == InstClass::BarrierWait;
  };
  for (auto [Index, Inst] : enumerate(Unit.Code)) {
    if (Inst.Does->Kind != InstKind::Barrier || (Index && IsPair(Index - 1)))
      continue;
    bool Signals =
        Inst.Does->Class == InstClass::BarrierSignal && Inst.FallsThrough;
    if (!isWanted(Inst) && !(IsPair(Index) && isWanted(Unit.Code[Index + 1])))
      continue;
    StringRef Name = Inst.Does->Class == InstClass::Barrier || IsPair(Index)
                         ? point_name::Barrier
                     : Signals ? point_name::BarrierSignal
                               : point_name::BarrierWait;
    uint32_t Host = Index + Signals;
    std::optional<SkipCause> Cause =
        Unit.Code[Host].IsGlued
            ? SkipCause::InPrologue
            : plantHeaders(markerWord(idOf(MarkerKind::Point, Name),
                                      MarkerAction::Point),
                           Host,
                           Signals ? Plan.Code[Host].OnFallthrough
                                   : Plan.Code[Host].Before);
    if (Cause)
      skip(Inst, *Cause);
    else
      ++Context.Result.MarkedBarriers;
  }
}

std::vector<RegionStack> Planner::findRegions() {
  std::vector<RegionStack> Stacks(Unit.Code.size());
  for (const UnitInstruction &Entry : Unit.Code) {
    const CodeImage::Function *Range = Reader.Image.functionAt(Entry.Address);
    if (!Entry.isEntry() || !Range || Range->Address != Entry.Address ||
        !IsChosen(Entry.Address))
      continue;
    ControlFlow Function(Reader, Reader.format(), {Range->Address, 0},
                         Range->Size);
    std::vector<RegionExtent> Extents =
        findExtents(Options.Regions, Function,
                    [&](Pc Where) { return framesAt(Where.Address); });
    for (const RegionExtent &Extent : Extents) {
      Context.HasCode[Extent.Region] = true;
      StringRef Name = Options.Regions[Extent.Region].Name;
      for (const RegionExtent &Larger :
           ArrayRef(Extents).take_front(&Extent - Extents.data()))
        if (StringRef Other = Options.Regions[Larger.Region].Name;
            Other != Name && Extent.straddles(Larger))
          Context.Overlaps.emplace(Other, Name);
      size_t Region =
          find_if(Options.Regions,
                  [&](const CodeRegion &Other) { return Other.Name == Name; }) -
          Options.Regions.begin();
      for (unsigned Member : Extent.Members.set_bits())
        if (std::optional<uint32_t> Index =
                Unit.indexOf(Function.Nodes[Member].Where.Address);
            Index && none_of(Stacks[*Index], [&](OpenRegion Open) {
              return Open.Region == Region;
            }))
          Stacks[*Index].push_back({Region, Extent.FirstMember == Member});
    }
  }
  // A clause is in every region that holds a part of it.
  for (auto [Index, Inst] : enumerate(Unit.Code)) {
    uint32_t Host = hostOf(Index);
    if (beginsPrologue(Unit, Host)) {
      Stacks[Index].clear();
    } else if (Host != Index) {
      for (OpenRegion Open : Stacks[Index])
        if (none_of(Stacks[Host], [&](OpenRegion Known) {
              return Known.Region == Open.Region;
            }))
          Stacks[Host].push_back(Open);
    }
  }
  return Stacks;
}

SmallVector<uint32_t> Planner::wordsBetween(const RegionStack &From,
                                            const RegionStack &To) {
  size_t Kept = 0;
  while (Kept < std::min(From.size(), To.size()) &&
         From[Kept].Region == To[Kept].Region && !To[Kept].BeginsVisit)
    ++Kept;
  SmallVector<uint32_t> Words(From.size() - Kept, BareExitWord);
  for (const OpenRegion &Open : drop_begin(To, Kept)) {
    uint32_t Id = idOf(MarkerKind::Scope, Options.Regions[Open.Region].Name);
    if (!Words.empty() && Words.back() == BareExitWord)
      Words.back() = markerWord(Id, MarkerAction::Transition);
    else
      Words.push_back(markerWord(Id, MarkerAction::Enter));
  }
  return Words;
}

// Markers stand on each edge between instructions whose regions differ. Where
// one cannot, its regions go as a whole, since their scopes would not balance.
void Planner::markRegions() {
  std::vector<RegionStack> Stacks = findRegions();
  const UnitPlan Unmarked = Plan;
  for (bool HasDropped = true; std::exchange(HasDropped, false);) {
    Plan = Unmarked;
    const RegionStack None;
    auto Mark = [&](const RegionStack &From, const RegionStack &To,
                    uint32_t Host, std::string &Text) {
      std::optional<SkipCause> Cause =
          HasDropped ? std::nullopt
                     : plantHeaders(wordsBetween(From, To), Host, Text);
      if (!Cause)
        return;
      size_t Dropped = (To.size() < From.size() ? From : To).back().Region;
      skip(Unit.Code[Host], *Cause, Options.Regions[Dropped].Name);
      for (RegionStack &Stack : Stacks)
        erase_if(Stack,
                 [&](OpenRegion Open) { return Open.Region == Dropped; });
      HasDropped = true;
    };
    auto IsEntry = [&](uint32_t Index) {
      return Unit.Code[Index].isEntry() || Unit.Code[Index].FixedOffset;
    };
    for (auto [Index, Inst] : enumerate(Unit.Code)) {
      uint32_t Host = hostOf(Index);
      const RegionStack &Open = Stacks[Host];
      if (IsEntry(Index))
        Mark(None, Open, Index, Plan.Code[Index].OnEntry);
      if (Inst.FallsThrough && !Unit.Code[Index + 1].IsGlued)
        Mark(Open, IsEntry(Index + 1) ? None : Stacks[Index + 1], Index + 1,
             Plan.Code[Index + 1].OnFallthrough);
      if (Inst.Target && !Inst.Does->isCall())
        Mark(Open, Stacks[hostOf(*Inst.Target)], *Inst.Target,
             Plan.Code[Index].OnBranch);
      if (Inst.Does->Class == InstClass::End || Inst.leavesUnseen())
        Mark(Open, None, Host, Plan.Code[Host].Before);
    }
  }
  for (const RegionStack &Stack : Stacks)
    for (OpenRegion Open : Stack)
      Context.IsMarked[Open.Region] = true;
}

UnitPlan rewrite::planMarkers(ObjectContext &Context, InstructionReader &Reader,
                              const CodeUnit &Unit,
                              const FreeRegisters &Registers,
                              const RegisterSet &Available,
                              function_ref<bool(uint64_t)> IsChosen) {
  Planner Markers(Context, Reader, Unit, Registers, Available, IsChosen);
  if (!Context.Options.Regions.empty())
    Markers.markRegions();
  if (Context.Options.MarksBarriers)
    Markers.markBarriers();
  Markers.traceAddresses();
  return std::move(Markers.Plan);
}

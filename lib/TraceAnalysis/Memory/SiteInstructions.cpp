//===- SiteInstructions.cpp - The instructions behind a record ------------===//
//
// A record stands just before its access, or before a run of accesses. Within a
// run, registers tie the two together: a record reads its lanes from the
// address that the instruction uses, or from the sum of its two parts.
//
//===----------------------------------------------------------------------===//

#include "TraceAnalysis/Memory/SiteInstructions.h"
#include "Capture/Code/CodeObject.h"
#include "TraceAnalysis/Memory/RecordRuns.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace sqtt;

using CodeById = std::map<uint32_t, SiteCode>;
/// Records or accesses that share their address registers, and so differ by
/// constants.
using RecordGroup = std::vector<SentRecord>;
using AccessGroup = std::vector<MachineAccess>;

/// Splits \p Elements into groups, each of which keeps its order.
template <typename T, typename Predicate>
static std::vector<std::vector<T>> grouped(ArrayRef<T> Elements,
                                           Predicate BelongTogether) {
  std::vector<std::vector<T>> Groups;
  for (const T &Element : Elements) {
    auto Group = find_if(Groups, [&](const std::vector<T> &Members) {
      return BelongTogether(Members.front(), Element);
    });
    (Group == Groups.end() ? Groups.emplace_back() : *Group).push_back(Element);
  }
  return Groups;
}

/// The bytes that \p Accesses touch, in order and counted from the first.
static std::vector<std::pair<int64_t, uint32_t>>
footprintOf(ArrayRef<MachineAccess> Accesses) {
  std::vector<std::pair<int64_t, uint32_t>> Ranges;
  for (const MachineAccess &Access : Accesses)
    Ranges.emplace_back(Access.Extent.Offset, Access.Extent.Width);
  sort(Ranges);
  for (auto &Range : reverse(Ranges))
    Range.first -= Ranges.front().first;
  return Ranges;
}

/// Gives each instruction to the record at whose address it begins, or whose
/// earlier instruction it continues. Records within an instruction were merged
/// into it.
static void assignByOffset(RecordGroup Records,
                           ArrayRef<MachineAccess> Accesses,
                           CodeById &Matches) {
  constexpr uint32_t MaxLaneBytes = 16;
  int64_t LowestAddend = min_element(Records, [](const auto &A, const auto &B) {
                           return A.Addend < B.Addend;
                         })->Addend;
  // The records, by the offset at which their latest instruction ends.
  std::map<int64_t, SentRecord> ByEnd;
  // The bytes of each instruction, and the id of the record that got it.
  std::vector<std::tuple<int64_t, int64_t, uint32_t>> Assigned;
  for (auto [Offset, Width] : footprintOf(Accesses)) {
    int64_t Begin = LowestAddend + Offset;
    auto Starting = find_if(
        Records, [&](const SentRecord &Sent) { return Sent.Addend == Begin; });
    auto Continued = ByEnd.find(Begin);
    if (!Width || (Starting == Records.end() && Continued == ByEnd.end()))
      continue;
    SentRecord Owner =
        Starting == Records.end() ? Continued->second : *Starting;
    if (Starting != Records.end())
      Records.erase(Starting);
    // A scalar load may be wider than any access of a lane.
    for (uint32_t Start = 0; Start < Width; Start += MaxLaneBytes)
      Matches[Owner.Id].Instructions.push_back(
          {Begin + Start - Owner.Addend,
           std::min(Width - Start, MaxLaneBytes)});
    ByEnd.insert_or_assign(Begin + Width, Owner);
    Assigned.emplace_back(Begin, Begin + Width, Owner.Id);
  }
  for (const SentRecord &Sent : Records)
    for (auto [Begin, End, Owner] : Assigned)
      if (Begin <= Sent.Addend && Sent.Addend < End)
        Matches[Sent.Id].MergedInto = Owner;
}

static bool isAddressOf(const RegisterValues &Values, const SentRecord &Sent,
                        const MachineAccess &Access) {
  if (!Sent.Base || (!Access.VectorBase && !Access.ScalarBase))
    return false;
  // A record adds up what an instruction may take in two operands.
  unsigned Steps = Access.VectorBase && Access.ScalarBase ? 3 : 0;
  return (!Access.VectorBase ||
          Values.isMadeFrom(*Sent.Base, *Access.VectorBase, Steps)) &&
         (!Access.ScalarBase ||
          Values.isMadeFrom(*Sent.Base, *Access.ScalarBase, Steps));
}

/// Where no register ties records to instructions, they are paired only if
/// every pairing would give the same.
static void matchByShape(ArrayRef<RecordGroup> RecordGroups,
                         ArrayRef<AccessGroup> AccessGroups,
                         CodeById &Matches) {
  std::vector<uint32_t> Ids, Widths;
  for (const RecordGroup &Records : RecordGroups)
    append_range(Ids, map_range(Records, std::mem_fn(&SentRecord::Id)));
  for (const AccessGroup &Accesses : AccessGroups)
    for (const MachineAccess &Access : Accesses)
      Widths.push_back(Access.Extent.Width);
  bool HasOneWidth = !Widths.empty() && Widths.front() && all_equal(Widths);
  bool HasOneShape =
      RecordGroups.size() == AccessGroups.size() &&
      all_of(AccessGroups, [&](const AccessGroup &Accesses) {
        return footprintOf(Accesses) == footprintOf(AccessGroups.front());
      });
  // The parts of one record's access may have an address each.
  if (HasOneWidth &&
      (Ids.size() == Widths.size() || (Ids.size() == 1 && !HasOneShape)))
    for (uint32_t Id : Ids)
      Matches[Id] = {{{0, Widths.front()}}, 0};
  else if (HasOneShape)
    for (auto [Records, Accesses] : zip(RecordGroups, AccessGroups))
      assignByOffset(Records, Accesses, Matches);
}

/// All of \p Records and \p Accesses are of one kind.
static void match(const RegisterValues &Values, ArrayRef<SentRecord> Records,
                  std::vector<MachineAccess> Accesses, CodeById &Matches) {
  auto RecordGroups =
      grouped(Records, [](const SentRecord &A, const SentRecord &B) {
        return A.Base && A.Base == B.Base;
      });
  erase_if(RecordGroups, [&](const RecordGroup &Group) {
    auto IsTied = [&](const MachineAccess &Access) {
      return isAddressOf(Values, Group.front(), Access);
    };
    AccessGroup Tied;
    copy_if(Accesses, std::back_inserter(Tied), IsTied);
    // Buffers with one register of offsets may differ in their descriptors.
    if (Tied.size() == Group.size() &&
        all_of(Tied, [&](const MachineAccess &Access) {
          return Access.Extent.Width == Tied.front().Extent.Width &&
                 Access.Extent.Width && !Access.IsScalar;
        }))
      for (const SentRecord &Sent : Group)
        Matches[Sent.Id] = {{{0, Tied.front().Extent.Width}}, 0};
    else
      assignByOffset(Group, Tied, Matches);
    erase_if(Accesses, IsTied);
    return !Tied.empty();
  });
  // A scalar load that nothing ties to a record may fetch an argument.
  erase_if(Accesses, std::mem_fn(&MachineAccess::IsScalar));
  matchByShape(RecordGroups,
               grouped<MachineAccess>(
                   Accesses,
                   [](const MachineAccess &A, const MachineAccess &B) {
                     return A.VectorBase == B.VectorBase &&
                            A.ScalarBase == B.ScalarBase;
                   }),
               Matches);
}

static bool isSame(const SiteCode &A, const SiteCode &B) {
  return A.MergedInto == B.MergedInto &&
         formatAccesses(A.Instructions) == formatAccesses(B.Instructions);
}

void SiteInstructions::readFunctionAt(Pc Begin, const Funcmap &Map,
                                      ObjectSites &Sites) {
  const StaticInstruction *First = Model.at(Begin);
  if (!First || !First->Function ||
      !Sites.ReadFunctions.insert(First->Function->Nodes[0].Where).second)
    return;
  RegisterValues Values(Model, *First->Function);
  for (const RecordRun &Run : findRecordRuns(*First->Function, Values, Map))
    for (const RecordGroup &SameKind : grouped<SentRecord>(
             Run.Records, [](const SentRecord &A, const SentRecord &B) {
               return A.Record == B.Record;
             })) {
      std::vector<MachineAccess> Accesses = Run.Accesses;
      erase_if(Accesses, [&](const MachineAccess &Access) {
        return !(Access.Record == SameKind.front().Record);
      });
      CodeById Matches;
      match(Values, SameKind, std::move(Accesses), Matches);
      // The back end may copy a block, and all copies must agree.
      for (const auto &[Id, Code] : Matches)
        if (auto &Agreed = Sites.ById.try_emplace(Id, Code).first->second;
            Agreed && !isSame(*Agreed, Code))
          Agreed.reset();
    }
}

std::optional<SiteCode> SiteInstructions::find(Pc Entry, uint32_t Id,
                                               const Funcmap &Map) {
  std::scoped_lock Guard(Lock);
  ObjectSites &Sites = Objects[&Map];
  Program &Code = Model.capture().code();
  Entry = Model.capture().entryOrAssumed(Entry);
  readFunctionAt(Entry, Map, Sites);
  const CodeObject *Object = Code.objectOf(Entry);
  if (!Sites.ById.count(Id) && Object &&
      !std::exchange(Sites.HasReadCallees, true)) {
    StringSet<> Kernels;
    for (const FuncmapKernel &Kernel : Map.Kernels)
      Kernels.insert(Kernel.Name);
    for (const CodeImage::Function &Function : Object->image().functions())
      if (!Kernels.contains(Function.Name))
        readFunctionAt({Code.baseOf(Entry) + Function.Address, Entry.Object},
                       Map, Sites);
  }
  auto It = Sites.ById.find(Id);
  return It == Sites.ById.end() ? std::nullopt : It->second;
}

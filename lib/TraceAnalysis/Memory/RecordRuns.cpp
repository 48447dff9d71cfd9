//===- RecordRuns.cpp - Address records in machine code -------------------===//

#include "TraceAnalysis/Memory/RecordRuns.h"

using namespace llvm;
using namespace sqtt;

static std::optional<int64_t> lastInteger(const AsmOperation &Op) {
  for (const AsmOperand &Operand : reverse(Op.Operands))
    if (Operand.Kind == AsmOperand::Integer)
      return Operand.IntegerValue;
  return std::nullopt;
}

/// The kind of record that would stand for \p Inst. Raw and structured buffers
/// both count as Buffer.
static std::optional<AddressRecord> recordFor(const StaticInstruction &Inst) {
  const AsmOperation &Op = Inst.operation();
  if (!isMemory(Inst.Kind) || Inst.Kind == InstKind::Scratch ||
      Op.contains({"permute", "swizzle", "prefetch", "image_", "cache"}) ||
      Op.Operands.size() < 2)
    return std::nullopt;
  AddressLayout Layout = Inst.Class == InstClass::Lds ? AddressLayout::Lds
                         : Op.contains({"buffer_"})   ? AddressLayout::Buffer
                                                      : AddressLayout::Pointer;
  if (Op.contains({"_load", "_read"}))
    return AddressRecord{Layout, AccessKind::Load};
  bool Stores = Op.contains({"_store", "_write"}) && !Op.contains({"xchg"});
  return AddressRecord{Layout, Stores ? AccessKind::Store : AccessKind::Atomic};
}

/// Whether a result, or a buffer's data, comes before the address.
static bool hasAddressSecond(const AsmOperation &Op, AddressRecord Record) {
  if (Record.Layout == AddressLayout::Buffer)
    return Op.Operands.size() == 4;
  if (Record.Kind != AccessKind::Atomic)
    return Record.Kind == AccessKind::Load && !Op.contains({"_load_lds"});
  if (Record.Layout == AddressLayout::Lds)
    return Op.contains({"_rtn"});
  return Op.Operands.size() == (Op.startsWith({"flat_"}) ? 3 : 4);
}

namespace {

class RunFinder {
public:
  RunFinder(const ControlFlow &Function, const RegisterValues &Values,
            const Funcmap &Map)
      : Function(Function), Values(Values), Map(Map) {}

  std::vector<RecordRun> run();

private:
  const AsmOperation &operationAt(uint32_t Index) const {
    return Values.at(Index).operation();
  }
  /// The first instruction soon after \p Index whose mnemonic has \p Prefix.
  std::optional<uint32_t> findNext(uint32_t Index, StringRef Prefix) const;
  /// The record whose header the instruction \p Index sends, if it sends one.
  std::optional<SentRecord> recordAt(uint32_t Index) const;
  void findBase(uint32_t MaskSend, SentRecord &Sent) const;
  void addAccesses(uint32_t Index, AddressRecord Record,
                   std::vector<MachineAccess> &Accesses) const;
  RecordRun runFrom(uint32_t First);

  const ControlFlow &Function;
  const RegisterValues &Values;
  const Funcmap &Map;
  /// The records, by the index of the instruction that sends the header. Each
  /// is reset once a run has taken it.
  std::map<uint32_t, std::optional<SentRecord>> Headers;
};

} // namespace

std::optional<uint32_t> RunFinder::findNext(uint32_t Index,
                                            StringRef Prefix) const {
  constexpr size_t MaxDistance = 96;
  size_t End = std::min(Function.Nodes.size(), Index + MaxDistance);
  while (++Index < End)
    if (operationAt(Index).startsWith({Prefix}))
      return Index;
  return std::nullopt;
}

// A payload may look like a header too, but only a header has the mask of lanes
// sent after it.
std::optional<SentRecord> RunFinder::recordAt(uint32_t Index) const {
  std::optional<uint32_t> WordWriter =
      Values.at(Index).mnemonic() == "s_ttracedata_imm"
          ? Index
          : Values.before(Index, reg::M0).Writer;
  std::optional<int64_t> Word =
      WordWriter ? lastInteger(operationAt(*WordWriter)) : std::nullopt;
  std::optional<uint32_t> MaskSend = findNext(Index, "s_ttracedata");
  if (!Word || !MaskSend || markerAction(*Word) != MarkerAction::Point ||
      Values.at(*MaskSend).mnemonic() != "s_ttracedata" ||
      !reg::isLaneMask(Values.before(*MaskSend, reg::M0).Register))
    return std::nullopt;
  auto Row = Map.Markers.find(markerId(*Word));
  std::optional<AddressSite> Site =
      Row == Map.Markers.end() ? std::nullopt
                               : AddressSite::fromRow(Row->first, Row->second);
  if (!Site || Site->Pattern || Site->Record.Layout == AddressLayout::Permute)
    return std::nullopt;
  SentRecord Sent{Site->Id, Site->Record, std::nullopt};
  if (Sent.Record.Layout == AddressLayout::StructBuffer)
    Sent.Record.Layout = AddressLayout::Buffer;
  findBase(*MaskSend, Sent);
  return Sent;
}

void RunFinder::findBase(uint32_t MaskSend, SentRecord &Sent) const {
  std::optional<uint32_t> LaneRead = findNext(MaskSend, "v_readlane");
  std::optional<uint32_t> LaneSend =
      LaneRead ? findNext(*LaneRead, "s_ttracedata") : std::nullopt;
  if (!LaneRead || !LaneSend || operationAt(*LaneRead).Operands.size() != 3)
    return;
  Sent.Base = Values.before(*LaneRead, operationAt(*LaneRead).Operands[1]);
  if (auto M0Writer = Values.before(*LaneSend, reg::M0).Writer;
      M0Writer && Values.at(*M0Writer).mnemonic().starts_with("s_add"))
    Sent.Addend =
        SignExtend64<32>(lastInteger(operationAt(*M0Writer)).value_or(0));
}

void RunFinder::addAccesses(uint32_t Index, AddressRecord Record,
                            std::vector<MachineAccess> &Accesses) const {
  const StaticInstruction &Inst = Values.at(Index);
  const AsmOperation &Op = Inst.operation();
  MachineAccess Access{Record,
                       std::nullopt,
                       std::nullopt,
                       {Op.integerModifier("offset").value_or(0), Inst.Bytes},
                       Inst.Kind == InstKind::ScalarLoad};
  if (Access.IsScalar) {
    Access.ScalarBase = Values.before(Index, Op.Operands[1]);
    Access.Extent.Offset += lastInteger(Op).value_or(0);
  } else {
    Access.VectorBase =
        Values.before(Index, Op.Operands[hasAddressSecond(Op, Record)]);
    if (Record.Layout == AddressLayout::Pointer &&
        Op.Operands.back().Register < reg::Vcc)
      Access.ScalarBase = Values.before(Index, Op.Operands.back());
  }
  // A load straight to LDS has a record for that side too.
  if (Inst.Kind == InstKind::Load &&
      (Op.contains({"_lds"}) || Op.modifier("lds")))
    Accesses.push_back({{AddressLayout::Lds, AccessKind::Store},
                        std::nullopt,
                        std::nullopt,
                        {0, Inst.Bytes}});
  if (Record.Layout != AddressLayout::Lds ||
      !Op.contains({"2addr", "read2", "write2"}))
    return Accesses.push_back(Access);
  // A paired access has two offsets, which count in elements.
  Access.Extent.Width /= 2;
  unsigned Scale =
      Access.Extent.Width * (Op.contains({"st64", "stride64"}) ? 64 : 1);
  for (StringRef Name : {"offset0", "offset1"}) {
    Access.Extent.Offset = Op.integerModifier(Name).value_or(0) * Scale;
    Accesses.push_back(Access);
  }
}

// Before the accesses, a conditional branch belongs to a record: it is its
// filter, or its loop over the lanes. After them, it ends their block.
RecordRun RunFinder::runFrom(uint32_t First) {
  constexpr unsigned MaxSteps = 2048;
  RecordRun Run;
  bool HasAccess = false;
  uint32_t Index = First;
  for (unsigned Steps = 0; Index < Function.Nodes.size() && Steps < MaxSteps;
       ++Steps) {
    const ControlFlow::Node &Node = Function.Nodes[Index];
    if (auto Header = Headers.find(Index); Header != Headers.end()) {
      std::optional<SentRecord> &Sent = Header->second;
      if (HasAccess || !Sent)
        break;
      Run.Records.push_back(*Sent);
      Sent.reset();
      Steps = 0;
    } else if (std::optional<AddressRecord> Kind =
                   recordFor(Values.at(Index))) {
      std::vector<MachineAccess> Accesses;
      addAccesses(Index, *Kind, Accesses);
      for (const MachineAccess &Access : Accesses)
        if (is_contained(
                map_range(Run.Records, std::mem_fn(&SentRecord::Record)),
                Access.Record)) {
          Run.Accesses.push_back(Access);
          HasAccess |= !Access.IsScalar;
        }
    }
    SmallVector<uint32_t, 2> Next = Function.successors(Index);
    if (Next.empty() ||
        (HasAccess && (Node.Target || Values.at(Index).sendsTraceData())))
      break;
    Index = Next.front();
  }
  return Run;
}

std::vector<RecordRun> RunFinder::run() {
  for (uint32_t Index = 0; Index < Function.Nodes.size(); ++Index)
    if (Values.at(Index).sendsTraceData())
      if (std::optional<SentRecord> Sent = recordAt(Index))
        Headers[Index] = Sent;
  std::vector<RecordRun> Runs;
  for (const auto &[Index, Sent] : Headers)
    if (Sent)
      Runs.push_back(runFrom(Index));
  return Runs;
}

std::vector<RecordRun> sqtt::findRecordRuns(const ControlFlow &Function,
                                            const RegisterValues &Values,
                                            const Funcmap &Map) {
  return RunFinder(Function, Values, Map).run();
}

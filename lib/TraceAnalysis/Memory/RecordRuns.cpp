//===- RecordRuns.cpp - Address records in machine code -------------------===//

#include "TraceAnalysis/Memory/RecordRuns.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

/// The number after \p Key, such as " offset:", or 0.
static int64_t modifier(StringRef Text, StringRef Key) {
  int64_t Value = 0;
  to_integer(Text.split(Key).second.split(' ').first, Value);
  return Value;
}

static std::optional<int64_t> lastImmediate(const StaticInstruction &Code) {
  int64_t Value = 0;
  for (StringRef Operand : reverse(operandsOf(Code)))
    if (to_integer(Operand, Value))
      return Value;
  return std::nullopt;
}

/// The kind of record that would stand for \p Code. Every buffer is a Buffer.
static std::optional<AddressRecord> recordFor(const StaticInstruction &Code) {
  StringRef Mnemonic = Code.mnemonic();
  auto Has = [&](StringRef Part) { return Mnemonic.contains(Part); };
  if (!isMemory(Code.Kind) || Code.Kind == InstKind::Scratch ||
      Has("permute") || Has("swizzle") || Has("prefetch") || Has("image_") ||
      Has("cache") || operandsOf(Code).size() < 2)
    return std::nullopt;
  AddressLayout Layout = Code.Class == InstClass::Lds ? AddressLayout::Lds
                         : Has("buffer_")             ? AddressLayout::Buffer
                                                      : AddressLayout::Pointer;
  if (Has("_load") || Has("_read"))
    return AddressRecord{Layout, AccessKind::Load};
  bool Stores = (Has("_store") || Has("_write")) && !Has("xchg");
  return AddressRecord{Layout, Stores ? AccessKind::Store : AccessKind::Atomic};
}

/// Whether a result, or a buffer's data, comes before the address.
static bool hasAddressSecond(const StaticInstruction &Code,
                             AddressRecord Record, size_t Operands) {
  StringRef Mnemonic = Code.mnemonic();
  if (Record.Layout == AddressLayout::Buffer)
    return Operands == 4;
  if (Record.Kind != AccessKind::Atomic)
    return Record.Kind == AccessKind::Load && !Mnemonic.contains("_load_lds");
  if (Record.Layout == AddressLayout::Lds)
    return Mnemonic.contains("_rtn");
  return Operands == (Mnemonic.starts_with("flat_") ? 3 : 4);
}

namespace {

class RunFinder {
public:
  RunFinder(const ControlFlow &Function, const RegisterValues &Values,
            const Funcmap &Map)
      : Function(Function), Values(Values), Map(Map) {}

  std::vector<RecordRun> run();

private:
  bool isSend(uint32_t Index) const {
    return Values.at(Index).mnemonic().starts_with("s_ttracedata");
  }
  /// The first instruction soon after \p Index whose mnemonic begins so.
  std::optional<uint32_t> next(uint32_t Index, StringRef Mnemonic) const;
  std::optional<SentRecord> recordAt(uint32_t Index) const;
  void findBase(uint32_t Mask, SentRecord &Sent) const;
  void addAccesses(uint32_t Index, AddressRecord Record,
                   std::vector<MachineAccess> &Accesses) const;
  RecordRun runFrom(uint32_t First);

  const ControlFlow &Function;
  const RegisterValues &Values;
  const Funcmap &Map;
  /// By the index of the header's send. A run takes its records out.
  std::map<uint32_t, std::optional<SentRecord>> Headers;
};

} // namespace

std::optional<uint32_t> RunFinder::next(uint32_t Index,
                                        StringRef Mnemonic) const {
  constexpr size_t MaxDistance = 96;
  size_t End = std::min(Function.Nodes.size(), Index + MaxDistance);
  while (++Index < End)
    if (Values.at(Index).mnemonic().starts_with(Mnemonic))
      return Index;
  return std::nullopt;
}

// A payload may look like a header too, but only a header has the mask of lanes
// sent after it.
std::optional<SentRecord> RunFinder::recordAt(uint32_t Index) const {
  std::optional<uint32_t> Maker =
      Values.at(Index).mnemonic() == "s_ttracedata_imm"
          ? Index
          : Values.before(Index, RegisterUse::M0).Writer;
  std::optional<int64_t> Word =
      Maker ? lastImmediate(Values.at(*Maker)) : std::nullopt;
  std::optional<uint32_t> Mask = next(Index, "s_ttracedata");
  if (!Word || !Mask || markerAction(*Word) != MarkerAction::Point ||
      Values.at(*Mask).mnemonic() != "s_ttracedata" ||
      Values.before(*Mask, RegisterUse::M0).Register < RegisterUse::VccLow)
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
  findBase(*Mask, Sent);
  return Sent;
}

void RunFinder::findBase(uint32_t Mask, SentRecord &Sent) const {
  std::optional<uint32_t> Read = next(Mask, "v_readlane");
  std::optional<uint32_t> Send =
      Read ? next(*Read, "s_ttracedata") : std::nullopt;
  if (!Read || !Send || operandsOf(Values.at(*Read)).size() != 3)
    return;
  Sent.Base = Values.before(*Read, operandsOf(Values.at(*Read))[1]);
  if (auto Sum = Values.before(*Send, RegisterUse::M0).Writer;
      Sum && Values.at(*Sum).mnemonic().starts_with("s_add"))
    Sent.Addend = SignExtend64<32>(lastImmediate(Values.at(*Sum)).value_or(0));
}

void RunFinder::addAccesses(uint32_t Index, AddressRecord Record,
                            std::vector<MachineAccess> &Accesses) const {
  const StaticInstruction &Code = Values.at(Index);
  SmallVector<StringRef> Operands = operandsOf(Code);
  StringRef Mnemonic = Code.mnemonic();
  MachineAccess Access{Record,
                       std::nullopt,
                       std::nullopt,
                       {modifier(Code.Text, " offset:"), Code.Bytes},
                       Code.Kind == InstKind::ScalarLoad};
  if (Access.IsScalar) {
    Access.ScalarBase = Values.before(Index, Operands[1]);
    Access.Part.Offset += lastImmediate(Code).value_or(0);
  } else {
    Access.VectorBase = Values.before(
        Index, Operands[hasAddressSecond(Code, Record, Operands.size())]);
    if (Record.Layout == AddressLayout::Pointer &&
        Operands.back().starts_with("s"))
      Access.ScalarBase = Values.before(Index, Operands.back());
  }
  // A load straight to LDS has a record for that side too.
  if (Code.Kind == InstKind::Load &&
      (Mnemonic.contains("_lds") || StringRef(Code.Text).contains(" lds")))
    Accesses.push_back({{AddressLayout::Lds, AccessKind::Store},
                        std::nullopt,
                        std::nullopt,
                        {0, Code.Bytes}});
  if (Record.Layout != AddressLayout::Lds ||
      !(Mnemonic.contains("2addr") || Mnemonic.contains("read2") ||
        Mnemonic.contains("write2")))
    return Accesses.push_back(Access);
  Access.Part.Width /= 2;
  bool IsFar = Mnemonic.contains("st64") || Mnemonic.contains("stride64");
  for (StringRef Key : {" offset0:", " offset1:"}) {
    Access.Part.Offset =
        modifier(Code.Text, Key) * Access.Part.Width * (IsFar ? 64 : 1);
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
    if (Next.empty() || (HasAccess && (Node.Target || isSend(Index))))
      break;
    Index = Next.front();
  }
  return Run;
}

std::vector<RecordRun> RunFinder::run() {
  for (uint32_t Index = 0; Index < Function.Nodes.size(); ++Index)
    if (isSend(Index))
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

//===- MemoryAccess.cpp - Loads, stores and atomics -----------------------===//

#include "Emulator/Instructions/Operations.h"
#include "Emulator/Instructions/Statement.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

namespace {

enum class AccessPath : uint8_t {
  Global,
  Flat,
  Scratch,
  Buffer,
  Lds,
  Scalar,
  ScalarBuffer
};

/// A memory instruction that is ready to run.
struct Access {
  AccessPath Path = AccessPath::Global;
  AccessKind Kind = AccessKind::Load;
  /// What one lane moves at one address.
  Type ValueType{32};
  Halves Half = BothHalves;
  /// For an atomic. Its sources are what memory holds, the data, and what that
  /// is compared with.
  Operation Combine;
  /// Any of these may be off. A paired LDS access has two offsets and two
  /// values.
  AsmOperand Result, Address, Values[2], Base, ScalarOffset;
  SmallVector<int64_t, 2> Offsets;
  bool HasIndex = false, HasLaneOffset = false;

  unsigned bytes() const { return ValueType.Bits / 8; }
  unsigned words() const { return divideCeil(ValueType.Bits, 32); }
  bool isScalar() const { return Path >= AccessPath::Scalar; }

  uint64_t findAddresses(Wave &W, Lanes &Addresses) const;
  uint8_t *locate(Wave &W, unsigned Lane, uint64_t LaneAddress,
                  AccessLog &Log) const;
  void transfer(Wave &W, unsigned Lane, unsigned PairIndex,
                uint8_t *Bytes) const;
  void raiseCounters(Wave &W) const;
  void operator()(Wave &W) const;
};

} // namespace

/// Returns the lanes that are within their buffer; hardware ignores the others.
uint64_t Access::findAddresses(Wave &W, Lanes &Addresses) const {
  ReadPurpose Purpose = Path == AccessPath::Lds || isScalar()
                            ? ReadPurpose::Scalar
                            : ReadPurpose::VectorMemory;
  W.read(Address, Addresses, Purpose);
  uint64_t Start = W.read(Base.slice(0, std::min(Base.Count, 2U)), Purpose),
           UniformOffset = uint32_t(W.read(ScalarOffset, Purpose));
  if (Path != AccessPath::Buffer && Path != AccessPath::ScalarBuffer) {
    for (uint64_t &LaneAddress : Addresses)
      LaneAddress += Start + UniformOffset;
    return UINT64_MAX;
  }

  uint64_t UpperWords = W.read(Base.slice(2, 2), Purpose),
           Stride = Start >> 48 & 0x3FFF, Records = uint32_t(UpperWords),
           InRange = 0;
  if (Start >> 62 || UpperWords >> 55 & 1)
    W.fail("swizzled buffers are not emulated");
  for (auto [Lane, LaneAddress] : enumerate(Addresses)) {
    uint64_t Index = HasIndex ? uint32_t(LaneAddress) : 0,
             Offset =
                 uint32_t((HasLaneOffset ? LaneAddress >> 32 * HasIndex : 0) +
                          Offsets[0]);
    InRange |= uint64_t(Stride && HasIndex
                            ? Index < Records
                            : Offset + UniformOffset + bytes() <=
                                  Records * std::max<uint64_t>(Stride, 1))
               << Lane;
    LaneAddress = (Start & maxUIntN(48)) + UniformOffset + Index * Stride +
                  Offset - Offsets[0];
  }
  return InRange;
}

/// Finds the bytes at \p LaneAddress and logs the access. Fails the wave and
/// returns null if there are none.
uint8_t *Access::locate(Wave &W, unsigned Lane, uint64_t LaneAddress,
                        AccessLog &Log) const {
  auto Fail = [&](const Twine &Location) {
    W.fail("an access of " + Twine(bytes()) +
           (bytes() == 1 ? " byte" : " bytes") +
           (isScalar() ? "" : " by lane " + Twine(Lane)) +
           " is out of bounds, at " + Location);
    return nullptr;
  };
  uint64_t Aperture = Path == AccessPath::Flat ? LaneAddress >> 32 << 32 : 0,
           Low = uint32_t(LaneAddress);
  if (Path != AccessPath::Scratch)
    Log.Addresses.emplace_back(Lane,
                               Path == AccessPath::Lds ? Low : LaneAddress);
  if (Path == AccessPath::Lds || Aperture == SharedAperture)
    return Low + bytes() <= W.Group.Lds.size()
               ? &W.Group.Lds[Low]
               : Fail(formatv("offset {0} of LDS, which has {1} bytes", Low,
                              W.Group.Lds.size()));
  if (Path == AccessPath::Scratch || Aperture == PrivateAperture) {
    if (Low + bytes() > W.ScratchBytes)
      return Fail(formatv("offset {0} of scratch memory, which has {1} bytes",
                          Low, W.ScratchBytes));
    std::vector<uint8_t> &Scratch = W.Scratch[Lane];
    Scratch.resize(std::max<size_t>(Scratch.size(), Low + bytes()),
                   uint8_t(Garbage));
    return &Scratch[Low];
  }
  uint64_t Offset = 0;
  Memory::Region *Region = W.Global.find(LaneAddress, bytes(), Offset);
  // LLVM widens an aligned scalar load of a byte to its word.
  if (Memory::Region *ShortRegion =
          Region ? nullptr : W.Global.find(LaneAddress, 1, Offset);
      ShortRegion && isScalar() && bytes() == 4) {
    std::copy(ShortRegion->Bytes.begin() + Offset, ShortRegion->Bytes.end(),
              W.PartialWord.begin());
    return W.PartialWord.data();
  }
  if (Region && Region->IsArgument)
    Log.Addresses.pop_back();
  if (const std::string *Missing =
          Region ? nullptr : W.Global.missingAt(LaneAddress))
    W.fail("the emulator lacks " + *Missing);
  return Region ? &Region->Bytes[Offset] : Fail(W.Global.describe(LaneAddress));
}

/// \p Bytes is null for a lane that is out of its buffer's range.
void Access::transfer(Wave &W, unsigned Lane, unsigned PairIndex,
                      uint8_t *Bytes) const {
  auto Register = [&](const AsmOperand &Registers,
                      unsigned Word) -> uint32_t & {
    return Registers.Kind == AsmOperand::Scalar
               ? W.Scalars[Registers.Register + Word]
               : W.vector(Registers.Register + Word)[Lane];
  };
  auto ReadValue = [&](const AsmOperand &Registers) {
    return Registers.Kind == AsmOperand::Off
               ? 0
               : Register(Registers, 0) |
                     (words() > 1 ? uint64_t(Register(Registers, 1)) << 32 : 0);
  };
  uint32_t Old[16] = {};
  if (Bytes)
    memcpy(Old, Bytes, bytes());
  if (Kind == AccessKind::Store && Bytes)
    for (unsigned Word = 0; Word < words(); ++Word) {
      uint32_t Stored =
          Register(Values[PairIndex], Word) >> (Half == HighHalf ? 16 : 0);
      memcpy(Bytes + size_t(4) * Word, &Stored, std::min(bytes(), 4U));
    }
  if (Kind == AccessKind::Atomic && Bytes) {
    LaneOperands L;
    L.Suffix = ValueType;
    L.A = ValueType.decode(support::endian::read64le(Old));
    L.B = ValueType.decode(ReadValue(Values[0]));
    L.C = ValueType.decode(ReadValue(Values[1]));
    uint64_t New = ValueType.encode(Combine.Compute(L));
    memcpy(Bytes, &New, bytes());
  }
  if (ValueType.Bits < 32)
    Old[0] = ValueType.decode(Old[0]).U;
  for (unsigned Word = 0; Result.Kind != AsmOperand::Off && Word < words();
       ++Word) {
    uint32_t &Destination = Register(Result, PairIndex * words() + Word);
    Destination = Half == BothHalves ? Old[Word]
                  : Half == LowHalf
                      ? (Destination & 0xFFFF0000) | (Old[0] & 0xFFFF)
                      : (Destination & 0xFFFF) | Old[0] << 16;
  }
}

static MemoryQueue queueOf(const Wave &W, bool Returns) {
  return Returns || !W.Chip.has(Feature::StoreCounter) ? MemoryQueue::Load
                                                       : MemoryQueue::Store;
}

/// Enters the access in the wait counters.
void Access::raiseCounters(Wave &W) const {
  constexpr int64_t NearLatency = 40, FarLatency = 240;

  if (isScalar())
    return W.Waits.issue(MemoryQueue::Scalar, W.Time + NearLatency, Result);
  if (Path == AccessPath::Lds || Path == AccessPath::Flat)
    W.Waits.issue(MemoryQueue::Lds, W.Time + NearLatency, Result, Half);
  if (Path != AccessPath::Lds)
    W.Waits.issue(queueOf(W, Result.Kind != AsmOperand::Off),
                  W.Time + FarLatency, Result, Half);
}

void Access::operator()(Wave &W) const {
  // These wait for earlier scalar writes by themselves.
  if (Path != AccessPath::Lds && Path != AccessPath::Flat)
    W.Waits.settleScalarWrites();
  // The stall on a full counter comes before the operands are read.
  if (Path == AccessPath::Lds || Path == AccessPath::Flat)
    W.Waits.makeRoom(MemoryQueue::Lds);
  if (Path != AccessPath::Lds && !isScalar())
    W.Waits.makeRoom(queueOf(W, Result.Kind != AsmOperand::Off));
  Lanes Addresses, Unused;
  uint64_t InRange = findAddresses(W, Addresses);
  for (const AsmOperand &Stored : Values)
    W.read(Stored, Unused, ReadPurpose::Scalar, 32, false,
           Kind == AccessKind::Store && ValueType.Bits < 32 &&
                   Half == BothHalves
               ? LowHalf
               : Half);
  for (auto [PairIndex, Offset] : enumerate(Offsets)) {
    AccessLog Log{0, Kind, Path == AccessPath::Lds, bytes(), {}};
    forEachLane(isScalar() ? 1 : W.exec(), [&, PairIndex = PairIndex,
                                            Offset = Offset](unsigned Lane) {
      uint64_t LaneAddress = Addresses[Lane] + Offset;
      // A scalar load ignores the low bits of its address.
      LaneAddress = isScalar() ? alignDown(LaneAddress, std::min(bytes(), 4U))
                               : LaneAddress;
      transfer(W, Lane, PairIndex,
               InRange >> Lane & 1 ? locate(W, Lane, LaneAddress, Log)
                                   : nullptr);
    });
    if (!W.Log || Log.Addresses.empty())
      continue;
    if (isScalar()) {
      uint64_t Shared = Log.Addresses[0].second;
      Log.Addresses.clear();
      forEachLane(W.exec(), [&](unsigned Lane) {
        Log.Addresses.emplace_back(Lane, Shared);
      });
    }
    W.Log->push_back(std::move(Log));
  }
  raiseCounters(W);
}

static std::optional<Type> dataType(StringRef Word) {
  unsigned Words = 1;
  if (Word.consume_front("dword"))
    return Word.empty() || to_integer(Word.drop_front(), Words)
               ? std::optional(Type{32 * Words})
               : std::nullopt;
  return Type::parse(StringSwitch<StringRef>(Word)
                         .Cases({"byte", "ubyte"}, "u8")
                         .Case("sbyte", "i8")
                         .Cases({"short", "ushort"}, "u16")
                         .Case("sshort", "i16")
                         .Case("x2", "u64")
                         .Default(Word));
}

/// Reads what follows the family in a mnemonic, and returns the operation;
/// `load` or `store` if it is no atomic.
static std::optional<StringRef> readMnemonic(StringRef Name, Statement &Stmt,
                                             Access &Acc) {
  StringRef OpName;
  bool IsPaired = false, IsSpread = false;
  for (StringRef Word : split(Name, '_')) {
    IsSpread |= Word.consume_back("st64") || Word == "stride64";
    IsPaired |= Word == "2addr" || Word == "read2" || Word == "write2";
    if (std::optional<Type> Ty = dataType(Word))
      Acc.ValueType = *Ty;
    else if (Word == "d16" || Word == "hi")
      Acc.Half = Word == "hi" ? HighHalf : LowHalf;
    else if (is_contained({"atomic", "rtn", "num", "2addr", "stride64"}, Word))
      continue;
    else if (!OpName.empty())
      return std::nullopt;
    else
      OpName = Word.starts_with("read")    ? "load"
               : Word.starts_with("write") ? "store"
                                           : Word;
  }
  if (!IsPaired)
    Acc.Offsets = {Stmt.takeNumber("offset")};
  for (StringRef Key : {"offset0", "offset1"})
    if (IsPaired)
      Acc.Offsets.push_back(Stmt.takeNumber(Key) * Acc.bytes() *
                            (IsSpread ? 64 : 1));
  return OpName;
}

static bool findAtomic(StringRef OpName, Access &Acc) {
  if (OpName == "smin" || OpName == "smax")
    Acc.ValueType.Kind = Type::Signed;
  StringRef Stem =
      StringSwitch<StringRef>(OpName)
          .Cases({"smin", "umin"}, "min")
          .Cases({"smax", "umax"}, "max")
          .Case("rsub", "subrev")
          .Cases({"swap", "wrxchg", "storexchg"}, "atomic_swap")
          .Cases({"cmpswap", "cmpst", "cmpstore"}, "atomic_cmpswap")
          .Case("inc", "atomic_inc")
          .Case("dec", "atomic_dec")
          .Default(OpName);
  std::optional<Operation> Op = findOperation(
      formatv("{0}_{1}{2}", Stem, Acc.ValueType.Kind == Type::Float ? 'f' : 'u',
              Acc.ValueType.Bits)
          .str(),
      false);
  Acc.Combine = Op.value_or(Operation());
  // In gfx9's LDS instruction, the value to compare with comes before the data.
  // In all others it follows the data.
  if (OpName == "cmpst")
    std::swap(Acc.Values[0], Acc.Values[1]);
  if (OpName == "cmpswap")
    Acc.Values[1] = Acc.Values[0].slice(Acc.words(), Acc.words());
  return Op && Acc.ValueType.Bits <= 64;
}

static bool assignOperands(Statement &Stmt, StringRef Name, Access &Acc) {
  auto Remaining = Stmt.Operands;
  auto Next = [&] {
    AsmOperand Taken = Remaining.empty() ? AsmOperand() : Remaining.front();
    Remaining.erase(Remaining.begin(), Remaining.begin() + !Remaining.empty());
    return Taken;
  };
  bool IsLoad = Acc.Kind == AccessKind::Load;
  if (Acc.isScalar()) {
    Acc.Result = Next();
    Acc.Base = Next();
    Acc.ScalarOffset = Next();
    if (Acc.ScalarOffset.Kind == AsmOperand::Integer)
      Acc.Offsets[0] += std::exchange(Acc.ScalarOffset, {}).IntegerValue;
  } else if (Acc.Path == AccessPath::Buffer) {
    AsmOperand DataRegisters = Next();
    bool Returns = Stmt.take("glc") || Stmt.take("sc0") ||
                   StringRef(Stmt.take("th").value_or("")).contains("RETURN");
    Acc.Values[0] = IsLoad ? AsmOperand() : DataRegisters;
    Acc.Result = IsLoad || (Acc.Kind == AccessKind::Atomic && Returns)
                     ? DataRegisters.slice(0, Acc.words())
                     : AsmOperand();
    Acc.Address = Next();
    Acc.Base = Next();
    Acc.ScalarOffset = Next();
    Acc.HasIndex = Stmt.take("idxen").has_value();
    Acc.HasLaneOffset = Stmt.take("offen").has_value();
  } else {
    bool HasBase =
        Acc.Path == AccessPath::Global || Acc.Path == AccessPath::Scratch;
    if (HasBase && !Remaining.empty())
      Acc.Base = Remaining.pop_back_val();
    if (IsLoad || (Acc.Path == AccessPath::Lds ? Name.contains("rtn")
                                               : Remaining.size() == 3))
      Acc.Result = Next();
    Acc.Address = Next();
    Acc.Values[0] = Next();
    Acc.Values[1] = Next();
  }
  auto HasRegisters = [](const AsmOperand &Registers, unsigned Words) {
    return is_contained({AsmOperand::Scalar, AsmOperand::Vector},
                        Registers.Kind) &&
           Registers.Count >= Words;
  };
  return Acc.words() <= 16 &&
         (IsLoad ? HasRegisters(Acc.Result, Acc.words() * Acc.Offsets.size())
                 : HasRegisters(Acc.Values[0], Acc.words()));
}

Action sqtt::emulator::bindMemory(Statement &Stmt, const Gpu &) {
  StringRef Name = Stmt.Mnemonic;
  // There are no caches, but the counters count these.
  if (is_contained({"buffer_gl0_inv", "buffer_gl1_inv", "buffer_inv",
                    "buffer_wbl2", "global_inv", "global_wb", "global_wbinv"},
                   Name))
    return [Returns = !Name.contains("wb")](Wave &W) {
      W.Waits.issue(queueOf(W, Returns), W.Time);
    };

  constexpr std::pair<StringLiteral, AccessPath> Prefixes[] = {
      {"global_", AccessPath::Global},
      {"flat_", AccessPath::Flat},
      {"scratch_", AccessPath::Scratch},
      {"buffer_", AccessPath::Buffer},
      {"ds_", AccessPath::Lds},
      {"s_buffer_", AccessPath::ScalarBuffer},
      {"s_", AccessPath::Scalar}};
  const auto *Match = find_if(Prefixes, [&](const auto &Entry) {
    return Name.consume_front(Entry.first);
  });
  if (Match == std::end(Prefixes) ||
      (Match->second >= AccessPath::Scalar && !Name.starts_with("load_")))
    return nullptr;
  Access Acc;
  Acc.Path = Match->second;
  std::optional<StringRef> OpName = readMnemonic(Name, Stmt, Acc);
  if (!OpName)
    return nullptr;
  Acc.Kind = OpName == "load"    ? AccessKind::Load
             : OpName == "store" ? AccessKind::Store
                                 : AccessKind::Atomic;
  if (!assignOperands(Stmt, Name, Acc) ||
      (Acc.Kind == AccessKind::Atomic && !findAtomic(*OpName, Acc)))
    return nullptr;
  return Acc;
}

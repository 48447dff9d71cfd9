//===- MemoryAccess.cpp - Loads, stores and atomics -----------------------===//

#include "Emulator/Operations.h"
#include "Emulator/Wave.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

namespace {

enum class Family : uint8_t {
  Global,
  Flat,
  Scratch,
  Buffer,
  Lds,
  Scalar,
  ScalarBuffer
};

struct Access {
  Family Via = Family::Global;
  AccessKind Kind = AccessKind::Load;
  /// Of one lane at one address.
  Type Data{32};
  Halves Half = BothHalves;
  /// For an atomic. Its sources are what memory holds, the data, and what that
  /// is compared with.
  Operation Combine;
  /// Any may be off. A paired LDS access has two offsets and two values.
  Operand Result, Address, Values[2], Base, ScalarOffset;
  SmallVector<int64_t, 2> Offsets;
  bool HasIndex = false, HasLaneOffset = false;

  unsigned bytes() const { return Data.Bits / 8; }
  unsigned words() const { return divideCeil(Data.Bits, 32); }
  bool isScalar() const { return Via >= Family::Scalar; }

  uint64_t findAddresses(Wave &W, Lanes &Addresses) const;
  uint8_t *locate(Wave &W, unsigned Lane, uint64_t Address,
                  AccessLog &Log) const;
  void transfer(Wave &W, unsigned Lane, unsigned Which, uint8_t *Bytes) const;
  void count(Wave &W) const;
  void operator()(Wave &W) const;
};

} // namespace

/// Returns the lanes that are within their buffer; hardware ignores the others.
uint64_t Access::findAddresses(Wave &W, Lanes &Addresses) const {
  Use For = Via == Family::Lds || isScalar() ? Use::Scalar : Use::VectorMemory;
  W.read(Address, Addresses, For);
  uint64_t Start = W.read(Base.part(0, std::min(Base.Count, 2U)), For),
           Added = uint32_t(W.read(ScalarOffset, For));
  if (Via != Family::Buffer && Via != Family::ScalarBuffer) {
    for (uint64_t &Own : Addresses)
      Own += Start + Added;
    return UINT64_MAX;
  }

  uint64_t Rest = W.read(Base.part(2, 2), For), Stride = Start >> 48 & 0x3FFF,
           Records = uint32_t(Rest), InRange = 0;
  if (Start >> 62 || Rest >> 55 & 1)
    W.fail("swizzled buffers are not emulated");
  for (auto [Lane, Own] : enumerate(Addresses)) {
    uint64_t Index = HasIndex ? uint32_t(Own) : 0,
             Offset = uint32_t((HasLaneOffset ? Own >> 32 * HasIndex : 0) +
                               Offsets[0]);
    InRange |= uint64_t(Stride && HasIndex
                            ? Index < Records
                            : Offset + Added + bytes() <=
                                  Records * std::max<uint64_t>(Stride, 1))
               << Lane;
    Own = (Start & maxUIntN(48)) + Added + Index * Stride + Offset - Offsets[0];
  }
  return InRange;
}

uint8_t *Access::locate(Wave &W, unsigned Lane, uint64_t At,
                        AccessLog &Log) const {
  auto Fail = [&](const Twine &Where) {
    W.fail("an access of " + Twine(bytes()) + " bytes" +
           (isScalar() ? "" : " by lane " + Twine(Lane)) +
           " is out of bounds, at " + Where);
    return nullptr;
  };
  uint64_t Aperture = Via == Family::Flat ? At >> 32 << 32 : 0,
           Low = uint32_t(At);
  if (Via != Family::Scratch)
    Log.Addresses.emplace_back(Lane, Via == Family::Lds ? Low : At);
  if (Via == Family::Lds || Aperture == SharedAperture)
    return Low + bytes() <= W.Group.Lds.size()
               ? &W.Group.Lds[Low]
               : Fail(formatv("offset {0} of LDS, which has {1} bytes", Low,
                              W.Group.Lds.size()));
  if (Via == Family::Scratch || Aperture == PrivateAperture) {
    if (Low + bytes() > W.ScratchBytes)
      return Fail(formatv("offset {0} of scratch memory, which has {1} bytes",
                          Low, W.ScratchBytes));
    std::vector<uint8_t> &Own = W.Scratch[Lane];
    Own.resize(std::max<size_t>(Own.size(), Low + bytes()), uint8_t(Garbage));
    return &Own[Low];
  }
  uint64_t Offset = 0;
  Memory::Region *In = W.Global.find(At, bytes(), Offset);
  // LLVM widens an aligned scalar load of a byte to its word.
  if (Memory::Region *Begun = In ? nullptr : W.Global.find(At, 1, Offset);
      Begun && isScalar() && bytes() == 4) {
    std::copy(Begun->Bytes.begin() + Offset, Begun->Bytes.end(),
              W.PartialWord.begin());
    return W.PartialWord.data();
  }
  if (In && In->IsArgument)
    Log.Addresses.pop_back();
  if (const std::string *Feature = In ? nullptr : W.Global.missingAt(At))
    W.fail("the emulator lacks " + *Feature);
  return In ? &In->Bytes[Offset] : Fail(W.Global.describe(At));
}

/// \p Bytes is null for a lane that is out of its buffer's range.
void Access::transfer(Wave &W, unsigned Lane, unsigned Which,
                      uint8_t *Bytes) const {
  auto Register = [&](const Operand &In, unsigned Word) -> uint32_t & {
    return In.Kind == Operand::Scalar ? W.Scalars[In.Register + Word]
                                      : W.Vectors[In.Register + Word][Lane];
  };
  auto Whole = [&](const Operand &In) {
    return In.Kind == Operand::Off
               ? 0
               : Register(In, 0) |
                     (words() > 1 ? uint64_t(Register(In, 1)) << 32 : 0);
  };
  uint32_t Old[16] = {};
  if (Bytes)
    memcpy(Old, Bytes, bytes());
  if (Kind == AccessKind::Store && Bytes)
    for (unsigned Word = 0; Word < words(); ++Word) {
      uint32_t Own =
          Register(Values[Which], Word) >> (Half == HighHalf ? 16 : 0);
      memcpy(Bytes + size_t(4) * Word, &Own, std::min(bytes(), 4U));
    }
  if (Kind == AccessKind::Atomic && Bytes) {
    emulator::Lane L;
    L.N = Data;
    L.A = Data.decode(support::endian::read64le(Old));
    L.B = Data.decode(Whole(Values[0]));
    L.C = Data.decode(Whole(Values[1]));
    uint64_t New = Data.encode(Combine.Compute(L));
    memcpy(Bytes, &New, bytes());
  }
  if (Data.Bits < 32)
    Old[0] = Data.decode(Old[0]).U;
  for (unsigned Word = 0; Result.Kind != Operand::Off && Word < words();
       ++Word) {
    uint32_t &To = Register(Result, Which * words() + Word);
    To = Half == BothHalves ? Old[Word]
         : Half == LowHalf  ? (To & 0xFFFF0000) | (Old[0] & 0xFFFF)
                            : (To & 0xFFFF) | Old[0] << 16;
  }
}

/// Only RDNA counts stores apart.
static Queue queueOf(const Wave &W, bool Returns) {
  return Returns || W.Chip.Gen == Generation::Gfx9 ? Queue::Load : Queue::Store;
}

void Access::count(Wave &W) const {
  constexpr int64_t NearLatency = 40, FarLatency = 240;

  if (isScalar())
    return W.Waits.issue(Queue::Scalar, W.Time + NearLatency, Result);
  if (Via == Family::Lds || Via == Family::Flat)
    W.Waits.issue(Queue::Lds, W.Time + NearLatency, Result, Half);
  if (Via != Family::Lds)
    W.Waits.issue(queueOf(W, Result.Kind != Operand::Off), W.Time + FarLatency,
                  Result, Half);
}

void Access::operator()(Wave &W) const {
  // These wait for earlier scalar writes by themselves.
  if (Via != Family::Lds && Via != Family::Flat)
    W.Waits.settleScalarWrites();
  // The stall on a full counter comes before the operands are read.
  if (Via == Family::Lds || Via == Family::Flat)
    W.Waits.makeRoom(Queue::Lds);
  if (Via != Family::Lds && !isScalar())
    W.Waits.makeRoom(queueOf(W, Result.Kind != Operand::Off));
  Lanes Addresses, Unused;
  uint64_t InRange = findAddresses(W, Addresses);
  for (const Operand &Own : Values)
    W.read(Own, Unused, Use::Scalar, 32, false,
           Kind == AccessKind::Store && Data.Bits < 32 && Half == BothHalves
               ? LowHalf
               : Half);
  for (auto [Which, Offset] : enumerate(Offsets)) {
    AccessLog Log{0, Kind, Via == Family::Lds, bytes(), {}};
    forLanes(isScalar() ? 1 : W.exec(), [&, Which = Which,
                                         Offset = Offset](unsigned Lane) {
      uint64_t At = Addresses[Lane] + Offset;
      // A scalar load ignores the low bits of its address.
      At = isScalar() ? alignDown(At, std::min(bytes(), 4U)) : At;
      transfer(W, Lane, Which,
               InRange >> Lane & 1 ? locate(W, Lane, At, Log) : nullptr);
    });
    if (!W.Log || Log.Addresses.empty())
      continue;
    if (isScalar()) {
      uint64_t Shared = Log.Addresses[0].second;
      Log.Addresses.clear();
      forLanes(W.exec(), [&](unsigned Lane) {
        Log.Addresses.emplace_back(Lane, Shared);
      });
    }
    W.Log->push_back(std::move(Log));
  }
  count(W);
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
static std::optional<StringRef> readMnemonic(StringRef Name, Statement &Given,
                                             Access &Own) {
  StringRef Does;
  bool IsPaired = false, IsSpread = false;
  for (StringRef Word : split(Name, '_')) {
    IsSpread |= Word.consume_back("st64") || Word == "stride64";
    IsPaired |= Word == "2addr" || Word == "read2" || Word == "write2";
    if (std::optional<Type> Data = dataType(Word))
      Own.Data = *Data;
    else if (Word == "d16" || Word == "hi")
      Own.Half = Word == "hi" ? HighHalf : LowHalf;
    else if (is_contained({"atomic", "rtn", "num", "2addr", "stride64"}, Word))
      continue;
    else if (!Does.empty())
      return std::nullopt;
    else
      Does = Word.starts_with("read")    ? "load"
             : Word.starts_with("write") ? "store"
                                         : Word;
  }
  if (!IsPaired)
    Own.Offsets = {Given.takeNumber("offset")};
  for (StringRef Key : {"offset0", "offset1"})
    if (IsPaired)
      Own.Offsets.push_back(Given.takeNumber(Key) * Own.bytes() *
                            (IsSpread ? 64 : 1));
  return Does;
}

static bool findAtomic(StringRef Does, Access &Own) {
  if (Does == "smin" || Does == "smax")
    Own.Data.Kind = Type::Signed;
  StringRef Stem =
      StringSwitch<StringRef>(Does)
          .Cases({"smin", "umin"}, "min")
          .Cases({"smax", "umax"}, "max")
          .Case("rsub", "subrev")
          .Cases({"swap", "wrxchg", "storexchg"}, "atomic_swap")
          .Cases({"cmpswap", "cmpst", "cmpstore"}, "atomic_cmpswap")
          .Case("inc", "atomic_inc")
          .Case("dec", "atomic_dec")
          .Default(Does);
  std::optional<Operation> Found = findOperation(
      formatv("{0}_{1}{2}", Stem, Own.Data.Kind == Type::Float ? 'f' : 'u',
              Own.Data.Bits)
          .str(),
      false);
  Own.Combine = Found.value_or(Operation());
  // gfx9's LDS names what it compares with first. Elsewhere that follows the
  // data.
  if (Does == "cmpst")
    std::swap(Own.Values[0], Own.Values[1]);
  if (Does == "cmpswap")
    Own.Values[1] = Own.Values[0].part(Own.words(), Own.words());
  return Found && Own.Data.Bits <= 64;
}

static bool assignOperands(Statement &Given, StringRef Name, Access &Own) {
  auto Rest = Given.Operands;
  auto Next = [&] {
    Operand Taken = Rest.empty() ? Operand() : Rest.front();
    Rest.erase(Rest.begin(), Rest.begin() + !Rest.empty());
    return Taken;
  };
  bool IsLoad = Own.Kind == AccessKind::Load;
  if (Own.isScalar()) {
    Own.Result = Next();
    Own.Base = Next();
    Own.ScalarOffset = Next();
    if (Own.ScalarOffset.Kind == Operand::Integer)
      Own.Offsets[0] += std::exchange(Own.ScalarOffset, {}).Number;
  } else if (Own.Via == Family::Buffer) {
    Operand Data = Next();
    bool Returns = Given.take("glc") || Given.take("sc0") ||
                   StringRef(Given.take("th").value_or("")).contains("RETURN");
    Own.Values[0] = IsLoad ? Operand() : Data;
    Own.Result = IsLoad || (Own.Kind == AccessKind::Atomic && Returns)
                     ? Data.part(0, Own.words())
                     : Operand();
    Own.Address = Next();
    Own.Base = Next();
    Own.ScalarOffset = Next();
    Own.HasIndex = Given.take("idxen").has_value();
    Own.HasLaneOffset = Given.take("offen").has_value();
  } else {
    bool HasBase = Own.Via == Family::Global || Own.Via == Family::Scratch;
    if (HasBase && !Rest.empty())
      Own.Base = Rest.pop_back_val();
    if (IsLoad ||
        (Own.Via == Family::Lds ? Name.contains("rtn") : Rest.size() == 3))
      Own.Result = Next();
    Own.Address = Next();
    Own.Values[0] = Next();
    Own.Values[1] = Next();
  }
  auto Holds = [](const Operand &Registers, unsigned Words) {
    return is_contained({Operand::Scalar, Operand::Vector}, Registers.Kind) &&
           Registers.Count >= Words;
  };
  return Own.words() <= 16 &&
         (IsLoad ? Holds(Own.Result, Own.words() * Own.Offsets.size())
                 : Holds(Own.Values[0], Own.words()));
}

Action sqtt::emulator::bindMemory(Statement &Given, const Gpu &) {
  StringRef Name = Given.Mnemonic;
  // There are no caches, but the counters count these.
  if (is_contained({"buffer_gl0_inv", "buffer_gl1_inv", "buffer_inv",
                    "buffer_wbl2", "global_inv", "global_wb", "global_wbinv"},
                   Name))
    return [Returns = !Name.contains("wb")](Wave &W) {
      W.Waits.issue(queueOf(W, Returns), W.Time);
    };

  constexpr std::pair<StringLiteral, Family> Families[] = {
      {"global_", Family::Global},   {"flat_", Family::Flat},
      {"scratch_", Family::Scratch}, {"buffer_", Family::Buffer},
      {"ds_", Family::Lds},          {"s_buffer_", Family::ScalarBuffer},
      {"s_", Family::Scalar}};
  const auto *Found = find_if(
      Families, [&](const auto &Own) { return Name.consume_front(Own.first); });
  if (Found == std::end(Families) ||
      (Found->second >= Family::Scalar && !Name.starts_with("load_")))
    return nullptr;
  Access Own;
  Own.Via = Found->second;
  std::optional<StringRef> Does = readMnemonic(Name, Given, Own);
  if (!Does)
    return nullptr;
  Own.Kind = Does == "load"    ? AccessKind::Load
             : Does == "store" ? AccessKind::Store
                               : AccessKind::Atomic;
  if (!assignOperands(Given, Name, Own) ||
      (Own.Kind == AccessKind::Atomic && !findAtomic(*Does, Own)))
    return nullptr;
  return Own;
}

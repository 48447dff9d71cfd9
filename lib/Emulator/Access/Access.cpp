//===- Access.cpp - Loads, stores and atomics -----------------------------===//

#include "Emulator/Access/Access.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

/// Turns the indexes and offsets in \p Where into addresses in the buffer that
/// the two pairs of words describe.
void Access::applyDescriptor(Wave &W, uint64_t LowWords, uint64_t HighWords,
                             uint64_t UniformOffset, Targets &Where) const {
  uint64_t Start = LowWords & maxUIntN(48), Stride = LowWords >> 48 & 0x3FFF,
           Records = uint32_t(HighWords);
  if (HighWords & AddsLaneId && Start >> 32 == StackBufferBase >> 32) {
    // The uniform parts of the address count the bytes of all lanes.
    Where.Path = AccessPath::Scratch;
    for (uint64_t &LaneAddress : Where.Addresses)
      LaneAddress += (Start - StackBufferBase + UniformOffset) / W.Size;
    return;
  }
  // On gfx9, bit 62 only spreads the buffer over the cache.
  if (LowWords >> (W.Chip.Gen == Generation::Gfx9 ? 63 : 62) ||
      HighWords & AddsLaneId)
    W.fail("swizzled buffers are not emulated");
  // Without an index, a vector instruction takes the records for bytes.
  uint64_t Size = Records * (isScalar() ? std::max<uint64_t>(Stride, 1) : 1);
  for (auto [LaneAddress, InRange] : zip(Where.Addresses, Where.BytesInRange)) {
    uint64_t Index = HasIndex ? uint32_t(LaneAddress) : 0,
             Offset =
                 uint32_t((HasLaneOffset ? LaneAddress >> 32 * HasIndex : 0) +
                          Offsets[0]) +
                 UniformOffset;
    // Each word of a wide access is checked by itself.
    if (Stride && HasIndex)
      InRange = Index < Records ? bytes() : 0;
    else if (Offset + bytes() > Size)
      InRange = Offset < Size && Kind != AccessKind::Atomic
                    ? alignDown(Size - Offset, 4)
                    : 0;
    LaneAddress = Start + Index * Stride + Offset - Offsets[0];
  }
}

Access::Targets Access::findTargets(Wave &W) const {
  ReadPurpose Purpose = Path == AccessPath::Lds || isScalar()
                            ? ReadPurpose::Scalar
                            : ReadPurpose::VectorMemory;
  Targets Where;
  Where.Path = Path;
  Where.BytesInRange.fill(bytes());
  W.read(Address, Where.Addresses, Purpose);
  uint64_t Start = W.read(Base.slice(0, std::min(Base.Count, 2U)), Purpose),
           UniformOffset = uint32_t(W.read(ScalarOffset, Purpose));
  if (Path == AccessPath::Buffer || Path == AccessPath::ScalarBuffer)
    applyDescriptor(W, Start, W.read(Base.slice(2, 2), Purpose), UniformOffset,
                    Where);
  else
    for (uint64_t &LaneAddress : Where.Addresses)
      LaneAddress += Start + UniformOffset;
  return Where;
}

/// Finds the bytes at \p LaneAddress and logs the access. Fails the wave and
/// returns null if there are none.
static uint8_t *locate(Wave &W, AccessPath Path, unsigned Lane,
                       uint64_t LaneAddress, unsigned Size, AccessLog &Log) {
  bool IsScalar = Path >= AccessPath::Scalar;
  auto Fail = [&](const Twine &Location) {
    W.fail("an access of " + Twine(Size) + (Size == 1 ? " byte" : " bytes") +
           (IsScalar ? "" : " by lane " + Twine(Lane)) +
           " is out of bounds, at " + Location);
    return nullptr;
  };
  uint64_t Aperture = Path == AccessPath::Flat ? LaneAddress >> 32 << 32 : 0,
           Low = uint32_t(LaneAddress);
  if (Path != AccessPath::Scratch)
    Log.Addresses.emplace_back(Lane,
                               Path == AccessPath::Lds ? Low : LaneAddress);
  if (Path == AccessPath::Lds || Aperture == SharedAperture)
    return Low + Size <= W.Group.Lds.size()
               ? &W.Group.Lds[Low]
               : Fail(formatv("offset {0} of LDS, which has {1} bytes", Low,
                              W.Group.Lds.size()));
  if (Path == AccessPath::Scratch || Aperture == PrivateAperture) {
    if (Low + Size > W.ScratchBytes)
      return Fail(formatv("offset {0} of scratch memory, which has {1} bytes",
                          Low, W.ScratchBytes));
    std::vector<uint8_t> &Scratch = W.Scratch[Lane];
    Scratch.resize(std::max<size_t>(Scratch.size(), Low + Size),
                   uint8_t(Garbage));
    return &Scratch[Low];
  }
  uint64_t Offset = 0;
  Memory::Region *Region = W.Global.find(LaneAddress, Size, Offset);
  // LLVM widens an aligned scalar load of a byte to its word.
  if (Memory::Region *ShortRegion =
          Region ? nullptr : W.Global.find(LaneAddress, 1, Offset);
      ShortRegion && IsScalar && Size == 4 && Log.Kind == AccessKind::Load) {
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

/// \p Bytes lacks what is out of the buffer's range, which reads as zeros.
void Access::transfer(Wave &W, unsigned Lane, unsigned PairIndex,
                      MutableArrayRef<uint8_t> Bytes) const {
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
  copy(Bytes, reinterpret_cast<uint8_t *>(Old));
  if (Kind == AccessKind::Store)
    for (size_t Word = 0; 4 * Word < Bytes.size(); ++Word) {
      uint32_t Stored =
          Register(Values[PairIndex], Word) >> (Half == HighHalf ? 16 : 0);
      memcpy(&Bytes[4 * Word], &Stored, std::min(bytes(), 4U));
    }
  if (Kind == AccessKind::Atomic && !Bytes.empty()) {
    LaneOperands L;
    L.Suffix = ValueType;
    L.A = ValueType.decode(support::endian::read64le(Old));
    L.B = ValueType.decode(ReadValue(Values[0]));
    L.C = ValueType.decode(ReadValue(Values[1]));
    uint64_t New = ValueType.encode(Combine.Compute(L));
    memcpy(Bytes.data(), &New, bytes());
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

/// Each lane fills a word of LDS, or a place of 16 bytes if it loads more. The
/// instruction's offset counts here as well as in memory.
void Access::copyToLds(Wave &W, unsigned Lane, ArrayRef<uint8_t> Bytes,
                       AccessLog &Log) const {
  uint32_t Words[4] = {};
  copy(Bytes, reinterpret_cast<uint8_t *>(Words));
  if (ValueType.Bits < 32)
    Words[0] = ValueType.decode(Words[0]).U;
  // M0 has as many bits of address as LDS needs.
  uint64_t Start = W.Scalars[reg::M0] % PowerOf2Ceil(W.Chip.Unit.LdsBytes),
           Spacing = words() > 1 ? 16 : 4,
           LdsAddress = Start + Offsets[0] + Lane * Spacing;
  // Hardware drops a write that is outside LDS. Triton turns off the load of
  // a whole wave in that way, so only a write that begins inside is an error.
  if (Start >= W.Group.Lds.size())
    return;
  if (uint8_t *Place =
          locate(W, AccessPath::Lds, Lane, LdsAddress, Log.Width, Log))
    memcpy(Place, Words, Log.Width);
}

/// What each 16 lanes have read is a matrix with rows of 16 elements, in the
/// order of the lanes. Each of the lanes gets one column of it.
void Access::transpose(Wave &W) const {
  if (!W.exec())
    return;
  if (W.exec() != UINT64_MAX)
    return W.fail("a transposing read needs all lanes to be active");
  auto &Low = W.vector(Result.Register), &High = W.vector(Result.Register + 1);
  unsigned InLane = 64 / TransposedBits;
  Lanes Columns = {};
  for (unsigned Lane = 0; Lane < W.Size; ++Lane)
    for (unsigned Row = 0; Row < InLane; ++Row) {
      unsigned Element = 16 * Row + Lane % 16,
               Reader = Lane / 16 * 16 + Element / InLane;
      uint64_t Read = Make_64(High[Reader], Low[Reader]);
      Columns[Lane] |=
          (Read >> Element % InLane * TransposedBits & maxUIntN(TransposedBits))
          << Row * TransposedBits;
    }
  transform(Columns, Low.begin(), Lo_32);
  transform(Columns, High.begin(), Hi_32);
}

void Access::accessLanes(Wave &W, const Targets &Where,
                         unsigned PairIndex) const {
  AccessLog Log{0, Kind, Path == AccessPath::Lds, bytes(), {}},
      LdsLog{0, AccessKind::Store, /*IsLds=*/true, 4 * words(), {}};
  forEachLane(isScalar() ? 1 : W.exec(), [&](unsigned Lane) {
    uint64_t LaneAddress = Where.Addresses[Lane] + Offsets[PairIndex];
    // A scalar load ignores the low bits of its address.
    if (isScalar())
      LaneAddress = alignDown(LaneAddress, std::min(bytes(), 4U));
    unsigned Size = Where.BytesInRange[Lane];
    uint8_t *First =
        Size ? locate(W, Where.Path, Lane, LaneAddress, Size, Log) : nullptr;
    MutableArrayRef<uint8_t> Bytes(First, First ? Size : 0);
    if (LoadsToLds)
      copyToLds(W, Lane, Bytes, LdsLog);
    else
      transfer(W, Lane, PairIndex, Bytes);
  });
  if (!W.Log)
    return;
  if (isScalar() && !Log.Addresses.empty()) {
    uint64_t Shared = Log.Addresses.front().second;
    Log.Addresses.clear();
    forEachLane(W.exec(), [&](unsigned Lane) {
      Log.Addresses.emplace_back(Lane, Shared);
    });
  }
  for (AccessLog *Filled : {&Log, &LdsLog})
    if (!Filled->Addresses.empty())
      W.Log->push_back(std::move(*Filled));
}

MemoryQueue sqtt::emulator::queueOf(const Wave &W, bool Returns) {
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
  Targets Where = findTargets(W);
  Lanes Unused;
  for (const AsmOperand &Stored : Values)
    W.read(Stored, Unused, ReadPurpose::Scalar, 32, false,
           Kind == AccessKind::Store && ValueType.Bits < 32 &&
                   Half == BothHalves
               ? LowHalf
               : Half);
  W.checkLoadResult(Result);
  if (LoadsToLds) {
    // llc waits before a buffer load too, but the hand-written GEMMs that AMD
    // ships in aiter do not.
    W.checkM0(Path == AccessPath::Buffer ? 0 : 1);
    W.read(AsmOperand::scalar(reg::M0));
  }
  for (unsigned PairIndex = 0; PairIndex < Offsets.size(); ++PairIndex)
    accessLanes(W, Where, PairIndex);
  if (TransposedBits)
    transpose(W);
  raiseCounters(W);
}

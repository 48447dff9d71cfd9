//===- Access.h - A memory instruction that is ready to run -----*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_ACCESS_ACCESS_H
#define SQTT_LIB_EMULATOR_ACCESS_ACCESS_H

#include "Emulator/Instructions/Operations.h"
#include "Emulator/Machine/Wave.h"

namespace sqtt::emulator {

enum class AccessPath : uint8_t {
  Global,
  Flat,
  Scratch,
  Buffer,
  Lds,
  Scalar,
  ScalarBuffer
};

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
  llvm::SmallVector<int64_t, 2> Offsets;
  bool HasIndex = false, HasLaneOffset = false;
  /// Whether a load puts its data in LDS, at the address in M0.
  bool LoadsToLds = false;
  /// For a read of LDS that transposes, the bits of an element. Otherwise 0.
  unsigned TransposedBits = 0;

  unsigned bytes() const { return ValueType.Bits / 8; }
  unsigned words() const { return llvm::divideCeil(ValueType.Bits, 32); }
  bool isScalar() const { return Path >= AccessPath::Scalar; }
  void operator()(Wave &W) const;

private:
  /// Where the lanes access memory, apart from the instruction's own offset.
  struct Targets {
    /// The path that the accesses take. A buffer may turn out to be the stack.
    AccessPath Path;
    Lanes Addresses;
    /// How many of each lane's bytes are within its buffer.
    std::array<uint8_t, 64> BytesInRange;
  };

  Targets findTargets(Wave &W) const;
  void applyDescriptor(Wave &W, uint64_t LowWords, uint64_t HighWords,
                       uint64_t UniformOffset, Targets &Where) const;
  void transfer(Wave &W, unsigned Lane, unsigned PairIndex,
                llvm::MutableArrayRef<uint8_t> Bytes) const;
  void copyToLds(Wave &W, unsigned Lane, llvm::ArrayRef<uint8_t> Bytes,
                 AccessLog &Log) const;
  void transpose(Wave &W) const;
  void accessLanes(Wave &W, const Targets &Where, unsigned PairIndex) const;
  void raiseCounters(Wave &W) const;
};

/// The queue of a vector memory instruction that does or does not return data.
MemoryQueue queueOf(const Wave &W, bool Returns);

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_ACCESS_ACCESS_H

//===- RecordCode.h - The instructions that send a marker -------*- C++ -*-===//

#ifndef SQTT_LIB_ASSEMBLY_RECORDCODE_H
#define SQTT_LIB_ASSEMBLY_RECORDCODE_H

#include "Assembly/AsmSequence.h"
#include "sqtt/Format/Marker.h"

namespace sqtt {

/// Adds the words of one marker to a sequence. The passes and the rewriter of
/// code objects differ only in where they get the operands.
class RecordCode {
public:
  using Operand = AsmSequence::Operand;

  /// \p KeepsVcc says that VCC holds a mask while the header is sent.
  RecordCode(AsmSequence &Code, ClockLayout Clock, bool KeepsVcc = false)
      : Code(Code), Clock(Clock), KeepsVcc(KeepsVcc) {}

  /// Scratch registers for values that are sent at once.
  Operand temporary(unsigned Index);
  /// A header carries the clock, and any other word does not.
  void sendConstant(uint32_t Word, bool IsHeader);
  void sendRegister(const Operand &Source, bool IsHeader = false);
  /// Sends both words of \p Mask, which is `exec` or `vcc`, as AMD's records
  /// have them.
  void sendMask(llvm::StringRef Mask);
  /// Sends each lane's \p Words, low word first, plus \p Addend.
  void sendEachLane(llvm::ArrayRef<Operand> Words, uint64_t Addend);
  /// Leaves in VCC the active lanes in which \p Lanes compares with M0.
  void compareWithM0(llvm::StringRef Predicate, const Operand &Lanes);

  struct CompactOperands {
    /// VGPRs with each lane's number, and with the words of its address. Only
    /// a pointer has a high word.
    Operand Lane, Low, High;
    /// The words that all lanes share, each with whether it is in a VGPR.
    llvm::SmallVector<std::pair<Operand, bool>, 3> Shared;
  };
  /// \p Ids has one for each LanePattern, and \p UnitStride is that of the
  /// first.
  void sendCompactRecord(const CompactOperands &Address,
                         llvm::ArrayRef<uint32_t> Ids, uint32_t UnitStride);

private:
  /// Leaves the clock field in the top bits of M0.
  void readClock();
  /// Leaves the first active lane's value in \p First, and in VCC the lanes
  /// that have another.
  void findDiffering(const Operand &Lanes, const Operand &First);
  void guessStride(const Operand &Lanes, const Operand &Stride,
                   const Operand &Lane, const Operand &Distance);
  void guessRows(const Operand &Remainder, const Operand &Base,
                 const Operand &RowOffset, const Operand &RowShift);

  AsmSequence &Code;
  ClockLayout Clock;
  bool KeepsVcc;
  llvm::SmallVector<Operand, 4> Temporaries;
};

} // namespace sqtt

#endif // SQTT_LIB_ASSEMBLY_RECORDCODE_H

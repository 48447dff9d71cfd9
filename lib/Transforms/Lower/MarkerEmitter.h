//===- MarkerEmitter.h - The code of one marker -----------------*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_LOWER_MARKEREMITTER_H
#define SQTT_LIB_TRANSFORMS_LOWER_MARKEREMITTER_H

#include "Transforms/Lower/AsmBlock.h"
#include "Transforms/Lower/MarkerCode.h"
#include "llvm/IR/IRBuilder.h"

namespace sqtt {

/// Adds a marker to a block of assembly, and builds the IR for its operands.
class MarkerEmitter {
public:
  using Operand = AsmBlock::Operand;

  MarkerEmitter(llvm::IRBuilderBase &Builder, AsmBlock &Block,
                const MarkerSetting &Setting, const MarkerSite &Site)
      : Builder(Builder), Block(Block), Arch(Setting.Arch), Marker(Site.Marker),
        Operands(Site.Call->args()),
        NeedsPrivateOperands(Setting.NeedsPrivateOperands) {}

  void run();

private:
  // Headers and single words, in MarkerEmitter.cpp.
  /// \p Word, or its private copy where one is needed.
  llvm::Value *unshared(llvm::Value *Word);
  llvm::Value *firstLane(llvm::Value *V);
  llvm::Value *toInteger(llvm::Value *V);
  llvm::Value *toWord(llvm::Value *V);
  /// \p V as an operand of a lane read. If it may need a wait, it first goes
  /// through a move, for which LLVM finds the wait. \p Whole is the value that
  /// \p V is a part of, if any.
  Operand laneOperand(llvm::Value *V, llvm::Value *Whole = nullptr);
  /// Scratch registers for values that are sent at once.
  Operand temporary(unsigned Index);
  void sendRegister(const Operand &Source);
  /// Leaves the clock field in the top bits of M0.
  void readClock(ClockLayout Clock);
  /// Sends the first active lane's \p Word.
  void send(llvm::Value *Word, ClockLayout Clock = {});
  void sendHeader();

  // AMD's address records, in AddressCode.cpp.
  /// The header, and the lanes in \p Mask, which is EXEC or VCC.
  void sendHeaderAndLanes(llvm::StringRef Mask);
  /// Sends each lane's \p Words, low word first, plus \p Addend.
  void sendEachLane(llvm::ArrayRef<Operand> Words, uint64_t Addend);
  /// The low word of a pointer, or the high one.
  llvm::Value *halfOf(llvm::Value *Pointer, unsigned Half);
  void sendAddresses(llvm::ArrayRef<llvm::Value *> Values);
  /// Leaves in VCC the active lanes in which \p Lanes compares with M0.
  void compareWithM0(llvm::StringRef Predicate, const Operand &Lanes);
  /// Sends one record for each distinct value of the words that lanes share, as
  /// the hardware makes one access for each.
  void sendScatteredRecords(llvm::ArrayRef<llvm::Value *> Shared,
                            llvm::ArrayRef<llvm::Value *> PerLane);
  void sendAddressRecord();

  // Compact address records, in CompactCode.cpp.
  /// Leaves the first active lane's value in \p First, and in VCC the lanes
  /// that have another.
  void findDiffering(const Operand &Lanes, const Operand &First);
  void guessStride(const Operand &Lanes, const Operand &Stride,
                   const Operand &Lane, const Operand &Distance);
  void guessRows(const Operand &Remainder, const Operand &Base,
                 const Operand &RowOffset, const Operand &RowShift);
  void sendCompactRecord();

  llvm::IRBuilderBase &Builder;
  AsmBlock &Block;
  Target Arch;
  const Placeholder &Marker;
  llvm::SmallVector<llvm::Value *, 6> Operands;
  llvm::SmallVector<Operand, 3> Temporaries;
  bool NeedsPrivateOperands;
  /// For the private copies, once one has been made.
  llvm::Value *Zero = nullptr;
};

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_LOWER_MARKEREMITTER_H

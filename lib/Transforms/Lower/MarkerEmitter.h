//===- MarkerEmitter.h - The code of one marker -----------------*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_LOWER_MARKEREMITTER_H
#define SQTT_LIB_TRANSFORMS_LOWER_MARKEREMITTER_H

#include "Assembly/RecordCode.h"
#include "Transforms/Lower/AsmBlock.h"
#include "Transforms/Lower/MarkerCode.h"
#include "llvm/IR/IRBuilder.h"

namespace sqtt {

/// Adds a marker to a block of assembly, and builds the IR for its operands.
class MarkerEmitter : private RecordCode {
public:
  MarkerEmitter(llvm::IRBuilderBase &Builder, AsmBlock &Block,
                const MarkerSetting &Setting, const MarkerSite &Site)
      : RecordCode(Block, Site.Marker.Clock,
                   Site.Marker.IsMasked || Site.Marker.IsScattered),
        Builder(Builder), Block(Block), Arch(Setting.Arch), Marker(Site.Marker),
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
  /// Sends the first active lane's \p Word.
  void send(llvm::Value *Word, bool IsHeader = false);
  void sendHeader();

  // Address records, in AddressCode.cpp.
  /// The low word of a pointer, or the high one.
  llvm::Value *halfOf(llvm::Value *Pointer, unsigned Half);
  void sendAddresses(llvm::ArrayRef<llvm::Value *> Values);
  /// Sends one record for each distinct value of the words that lanes share, as
  /// the hardware makes one access for each.
  void sendScatteredRecords(llvm::ArrayRef<llvm::Value *> Shared,
                            llvm::ArrayRef<llvm::Value *> PerLane);
  void sendAddressRecord();
  void sendCompactAddresses();

  llvm::IRBuilderBase &Builder;
  AsmBlock &Block;
  Target Arch;
  const Placeholder &Marker;
  llvm::SmallVector<llvm::Value *, 6> Operands;
  bool NeedsPrivateOperands;
  /// For the private copies, once one has been made.
  llvm::Value *Zero = nullptr;
};

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_LOWER_MARKEREMITTER_H

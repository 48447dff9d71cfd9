//===- RecordPlacement.h - Where address records stand ----------*- C++ -*-===//
//
// The back end merges neighbouring accesses into wide ones, but not across a
// marker. Accesses that differ by constants therefore have their records
// together, in order, before the first of them, and all from one base: the
// constants are added on the scalar unit, so they cost no vector register.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRANSFORMS_INSTRUMENT_RECORDPLACEMENT_H
#define SQTT_LIB_TRANSFORMS_INSTRUMENT_RECORDPLACEMENT_H

#include "sqtt/Analysis/MemoryAccesses.h"
#include "llvm/ADT/ArrayRef.h"

namespace sqtt {

struct PlacedRecord {
  const MemoryAccess *Access = nullptr;
  /// The access that the record stands before.
  llvm::Instruction *Before = nullptr;
  /// Base plus Addend is the access's Address plus its Offset.
  llvm::Value *Base = nullptr;
  int64_t Addend = 0;
};

/// Places a record for each of \p Accesses, which are of one function and in
/// its order, and moves address arithmetic up to where the records need it.
/// With \p KeepsCopies, only the records use what has moved, so that the
/// function is as it was once they are deleted.
std::vector<PlacedRecord>
placeRecords(llvm::ArrayRef<const MemoryAccess *> Accesses, bool KeepsCopies);

/// The back end moves a load down to the branch that uses it, where fewer lanes
/// run than its record names. This keeps those among \p Accesses in their
/// blocks.
void pinLoads(llvm::ArrayRef<const MemoryAccess *> Accesses);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_INSTRUMENT_RECORDPLACEMENT_H

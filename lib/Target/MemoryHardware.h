//===- MemoryHardware.h - Cache lines, banks and lane groups ----*- C++ -*-===//

#ifndef SQTT_LIB_TARGET_MEMORYHARDWARE_H
#define SQTT_LIB_TARGET_MEMORYHARDWARE_H

#include "sqtt/Decoder/TraceFormat.h"
#include "sqtt/Format/AddressRecord.h"
#include "sqtt/Format/Gpu.h"
#include "llvm/ADT/StringRef.h"

namespace sqtt {

struct MemoryHardware {
  /// The processors whose names begin with this.
  llvm::StringRef Prefix;
  Generation Gen = Generation::Gfx9;
  /// Of the vector cache that is nearest to the lanes.
  unsigned LineBytes = 0;
  /// Each is four bytes wide.
  unsigned Banks = 0;
  /// For a read of 16 bytes: the group of each four lanes, in half a wave64.
  llvm::StringRef WideReadGroups;
  /// Whether its banks and groups were measured, and not taken from a relative.
  bool IsMeasured = false;

  /// LDS serves the lanes of a wave in groups, and only lanes of one group can
  /// conflict. Returns the group, below 8, of \p Lane.
  unsigned groupOf(unsigned Lane, unsigned Width, AccessKind Kind) const;

  /// \p Processor may be empty.
  static const MemoryHardware &of(llvm::StringRef Processor,
                                  TraceFormat Format);
};

} // namespace sqtt

#endif // SQTT_LIB_TARGET_MEMORYHARDWARE_H

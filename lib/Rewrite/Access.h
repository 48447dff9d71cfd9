//===- Access.h - Where an instruction has its addresses --------*- C++ -*-===//

#ifndef SQTT_LIB_REWRITE_ACCESS_H
#define SQTT_LIB_REWRITE_ACCESS_H

#include "Rewrite/Effects.h"
#include "sqtt/Format/AddressSite.h"

namespace sqtt::rewrite {

/// An instruction whose lanes access device memory or LDS, or permute.
struct Access {
  /// Returns nothing for any other instruction, and for scratch memory, which
  /// the passes do not trace either.
  static std::optional<Access> of(const Effects &Inst);

  bool isInLds() const {
    return Record.Layout == AddressLayout::Lds ||
           Record.Layout == AddressLayout::Permute;
  }
  /// The registers that make up the addresses.
  RegisterSet registers() const;

  /// The rest means nothing unless some record can hold its addresses.
  bool HasRecord = true;
  AddressRecord Record;
  /// Each lane's address or offset, and its index in a struct buffer. Each may
  /// be off.
  AsmOperand Lanes, Indices;
  /// The SGPRs of a pointer's base or of a buffer's descriptor, and a buffer's
  /// scalar offset.
  AsmOperand Base, ScalarOffset;
  std::vector<SiteAccess> Extents;
};

} // namespace sqtt::rewrite

#endif // SQTT_LIB_REWRITE_ACCESS_H

//===- FreeRegisters.h - The registers that a marker may take ---*- C++ -*-===//

#ifndef SQTT_LIB_REWRITE_FREEREGISTERS_H
#define SQTT_LIB_REWRITE_FREEREGISTERS_H

#include "Rewrite/CodeUnit.h"

namespace sqtt::rewrite {

/// What holds just before an instruction, on every path to it.
struct RegisterState {
  /// The registers whose value some later instruction may read. For a VGPR,
  /// only the lanes that are active here count.
  RegisterSet Live;
  /// The registers of accesses that may not have finished.
  RegisterSet InFlight;
  /// The operands of matrix instructions that may not have finished.
  RegisterSet InMatrixUnit;
  /// Whether `s_setvskip` may be making the wave skip vector instructions, and
  /// whether `s_set_gpr_idx_on` may be adding M0 to their register numbers.
  bool MaySkipVectors = false, MayIndexVgprs = false;

  RegisterSet free() const { return ~(Live | InFlight | InMatrixUnit); }
};

struct FreeRegisters {
  /// \p Allotted has the registers that an index can reach.
  FreeRegisters(const CodeUnit &Unit, Target Arch, const RegisterSet &Allotted);

  /// There is one for each instruction of the unit.
  std::vector<RegisterState> Before;
  /// All that the unit's code may touch.
  RegisterSet Used;
};

} // namespace sqtt::rewrite

#endif // SQTT_LIB_REWRITE_FREEREGISTERS_H

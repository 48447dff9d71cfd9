//===- RegisterUse.h - What an instruction reads and writes -----*- C++ -*-===//

#ifndef SQTT_ISA_REGISTERUSE_H
#define SQTT_ISA_REGISTERUSE_H

#include "sqtt/ISA/Operation.h"
#include <bitset>

namespace sqtt {

/// Indexed by the numbers of namespace `reg`.
using RegisterSet = std::bitset<reg::Count>;

/// The \p Count registers from \p First on.
RegisterSet registerRange(unsigned First, unsigned Count);
/// All registers for which reg::isNumbered() holds.
RegisterSet numberedRegisters();

/// The registers of one instruction: those that its text names, and those that
/// its mnemonic implies, such as SCC and EXEC.
struct RegisterUse {
  /// A register of which only a part is written is in both sets.
  RegisterSet Reads, Writes;
  /// Whether it may write something else too, such as a mode of the wave.
  bool WritesUnknown = false;

  void add(const AsmOperation &Operation);
};

} // namespace sqtt

#endif // SQTT_ISA_REGISTERUSE_H

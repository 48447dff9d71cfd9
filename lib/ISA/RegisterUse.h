//===- RegisterUse.h - What an instruction reads and writes -----*- C++ -*-===//

#ifndef SQTT_LIB_ISA_REGISTERUSE_H
#define SQTT_LIB_ISA_REGISTERUSE_H

#include "llvm/ADT/StringRef.h"
#include <bitset>
#include <optional>

namespace sqtt {

/// The registers of one instruction, as far as its text shows them.
struct RegisterUse {
  /// The numbers of the first register of each file, and of the special ones.
  enum : uint16_t {
    Sgpr = 0,
    Vgpr = 128,
    Agpr = Vgpr + 256,
    Scc = Agpr + 256,
    M0,
    VccLow,
    VccHigh,
    ExecLow,
    ExecHigh,
    Count
  };
  using Set = std::bitset<Count>;

  /// A register of which only a part is written is in both.
  Set Reads, Writes;
  /// Whether it may write more than that, such as a mode of the wave.
  bool WritesMore = false;

  /// \p Text is in LLVM's syntax.
  static RegisterUse of(llvm::StringRef Text);
  /// The lowest register that one operand names, such as `s[4:7]`.
  static std::optional<unsigned> firstOf(llvm::StringRef Operand);
};

} // namespace sqtt

#endif // SQTT_LIB_ISA_REGISTERUSE_H

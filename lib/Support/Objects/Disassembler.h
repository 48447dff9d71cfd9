//===- Disassembler.h - Instructions to text --------------------*- C++ -*-===//

#ifndef SQTT_LIB_SUPPORT_OBJECTS_DISASSEMBLER_H
#define SQTT_LIB_SUPPORT_OBJECTS_DISASSEMBLER_H

#include "sqtt/Target/Gpu.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <memory>
#include <optional>

namespace sqtt {

/// LLVM's disassembler, guarded against its crashes.
class Disassembler {
public:
  explicit Disassembler(const Gpu &Chip, llvm::StringRef Features = "");

  /// Returns nothing unless \p Code is one instruction that LLVM accepts.
  std::optional<std::string> text(llvm::ArrayRef<uint8_t> Code);

private:
  std::unique_ptr<void, void (*)(void *)> Context;
  /// Reads instructions that name the upper half of a VGPR, which newer
  /// compilers emit. The first one rejects some of those, and prints others as
  /// if they named another register or the lower half.
  std::unique_ptr<Disassembler> WithHalves;
};

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_OBJECTS_DISASSEMBLER_H

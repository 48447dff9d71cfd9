//===- Disassembler.h - Instructions to text --------------------*- C++ -*-===//

#ifndef SQTT_LIB_SUPPORT_DISASSEMBLER_H
#define SQTT_LIB_SUPPORT_DISASSEMBLER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <memory>
#include <optional>

namespace sqtt {

/// The processor that the low byte of an ELF header's flags names; "" unless it
/// has a thread trace that this project knows.
std::string processorOfMachine(unsigned Machine);

class Disassembler {
public:
  /// \p Processor must be one that findGpu() knows.
  explicit Disassembler(llvm::StringRef Processor,
                        llvm::StringRef Features = "");

  /// Returns nothing unless \p Code is one instruction that LLVM accepts.
  std::optional<std::string> text(llvm::ArrayRef<uint8_t> Code);

private:
  std::unique_ptr<void, void (*)(void *)> Context;
  /// Later compilers use the upper halves of registers on gfx12 too.
  std::unique_ptr<Disassembler> WithHalves;
};

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_DISASSEMBLER_H

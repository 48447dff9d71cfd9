//===- InstructionCache.h - Instructions, ready to run ----------*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_MACHINE_INSTRUCTIONCACHE_H
#define SQTT_LIB_EMULATOR_MACHINE_INSTRUCTIONCACHE_H

#include "Emulator/Instructions/Statement.h"
#include "Emulator/Runtime/Launch.h"
#include "Support/Objects/Disassembler.h"
#include <unordered_map>

namespace sqtt::emulator {

struct BoundInstruction {
  std::string Text;
  CodeInfo Info;
  ParsedInstruction Parsed;
  /// Null if the instruction cannot run, and Refusal then says why.
  Action Run;
  std::string Refusal;
};

/// Disassembles and binds each instruction when a wave first reaches it.
class InstructionCache {
public:
  explicit InstructionCache(const KernelLaunch &Launch);

  /// Returns null outside the code object.
  const BoundInstruction *at(uint64_t Pc);

private:
  const KernelLaunch &Launch;
  Disassembler Printer;
  std::unordered_map<uint64_t, BoundInstruction> Instructions;
};

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_MACHINE_INSTRUCTIONCACHE_H

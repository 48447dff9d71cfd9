//===- InstructionCache.cpp - Instructions, ready to run ------------------===//

#include "Emulator/Machine/InstructionCache.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

InstructionCache::InstructionCache(const KernelLaunch &Launch)
    : Launch(Launch),
      Printer(*Launch.Kernel.Chip,
              "+wavefrontsize" + std::to_string(Launch.Kernel.waveSize())) {}

const BoundInstruction *InstructionCache::at(uint64_t Pc) {
  if (auto It = Instructions.find(Pc); It != Instructions.end())
    return &It->second;
  ArrayRef<uint8_t> Code = Launch.Kernel.Image;
  if (Pc % 4 || Pc - Launch.CodeBase >= Code.size())
    return nullptr;
  Code = Code.drop_front(Pc - Launch.CodeBase);
  const Gpu &Chip = *Launch.Kernel.Chip;
  std::optional<CodeInfo> Info =
      classifyEncoding(Chip.traceFormat(), {Code.data(), Code.size()});
  if (!Info)
    return nullptr;
  uint32_t Word = support::endian::read32le(Code.data());
  std::string Text =
      (Info->Size ? Printer.text(Code.take_front(Info->Size)) : std::nullopt)
          .value_or(formatv(".long {0:x8}", Word));
  ParsedInstruction Parsed(Chip.traceFormat(), Text, Info->Class);
  Action Run = bindInstruction(Parsed, Word, Chip);
  return &Instructions
              .emplace(Pc, BoundInstruction{Text, *Info, std::move(Parsed),
                                            std::move(Run)})
              .first->second;
}

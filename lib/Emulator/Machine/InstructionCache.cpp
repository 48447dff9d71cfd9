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

/// On gfx90a a kernel sets up flat scratch itself, in two SGPRs that have
/// names.
static std::string withNumberedSgprs(std::string Text) {
  for (auto [Name, Sgpr] : {std::pair("flat_scratch_lo", "s102"),
                            std::pair("flat_scratch_hi", "s103")})
    if (size_t Start = Text.find(Name); Start != std::string::npos)
      Text.replace(Start, strlen(Name), Sgpr);
  return Text;
}

/// Says what is wrong if \p Inst names a VGPR or an AGPR that the wave lacks.
static std::optional<std::string> checkAllocation(const ParsedInstruction &Inst,
                                                  const Executable &Kernel) {
  for (const AsmOperation &Operation : Inst.Operations)
    for (const AsmOperand &Operand : Operation.Operands) {
      if (Operand.Kind != AsmOperand::Vector)
        continue;
      bool IsAgpr = Operand.Register >= reg::FirstAgpr;
      unsigned Last = Operand.Register + Operand.Count - 1 -
                      (IsAgpr ? reg::FirstAgpr : reg::FirstVgpr),
               Allocated = IsAgpr ? Kernel.agprs() : Kernel.vgprs();
      if (Last >= Allocated)
        return formatv("it uses {0}{1}, but the kernel's descriptor asks for "
                       "only {2} {3}GPRs",
                       IsAgpr ? 'a' : 'v', Last, Allocated, IsAgpr ? 'A' : 'V');
    }
  return std::nullopt;
}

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
  ParsedInstruction Parsed(Chip.traceFormat(), withNumberedSgprs(Text),
                           Info->Class);
  std::optional<std::string> Refusal = checkAllocation(Parsed, Launch.Kernel);
  Action Run =
      Refusal ? nullptr
              : bindInstruction(Parsed, Word, Chip, Launch.Kernel.waveSize());
  return &Instructions
              .emplace(Pc,
                       BoundInstruction{
                           Text, *Info, std::move(Parsed), std::move(Run),
                           Refusal.value_or(
                               "this instruction is unknown to the emulator")})
              .first->second;
}

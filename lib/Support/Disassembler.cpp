//===- Disassembler.cpp - Instructions to text ----------------------------===//

#include "Support/Disassembler.h"
#include "Support/LLVMVersions.h"
#include "llvm-c/Disassembler.h"
#include "llvm-c/Target.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include <mutex>

using namespace llvm;
using namespace sqtt;

std::string sqtt::processorOfMachine(unsigned Machine) {
  using Row = std::pair<unsigned, const char *>;
  // LLVM's own look-up is undefined for a number that it does not know.
#define GFX(Name)                                                              \
  {                                                                            \
    ELF::EF_AMDGPU_MACH_AMDGCN_GFX##Name, #Name                                \
  }
  constexpr Row Named[] = {
      GFX(900),        GFX(902),       GFX(904),          GFX(906),
      GFX(908),        GFX(909),       GFX(90A),          GFX(90C),
      GFX(942),        GFX(1010),      GFX(1011),         GFX(1012),
      GFX(1013),       GFX(1030),      GFX(1031),         GFX(1032),
      GFX(1033),       GFX(1034),      GFX(1035),         GFX(1036),
      GFX(1100),       GFX(1101),      GFX(1102),         GFX(1103),
      GFX(1150),       GFX(1151),      GFX(1152),         GFX(1200),
      GFX(1201),       GFX(9_GENERIC), GFX(10_1_GENERIC), GFX(10_3_GENERIC),
      GFX(11_GENERIC), GFX(12_GENERIC)};
#undef GFX
  // LLVM 19 has no names for these. The first two are early numbers of gfx942.
  constexpr Row Unnamed[] = {
      {0x40, "942"},  {0x4B, "942"},  {0x4F, "950"},        {0x58, "1153"},
      {0x49, "1250"}, {0x5A, "1251"}, {0x5F, "9_4_GENERIC"}};
  for (auto [Number, Name] : concat<const Row>(Named, Unnamed))
    if (Number == Machine)
      return "gfx" + StringRef(join(split(Name, '_'), "-")).lower();
  return "";
}

static void *createContext(StringRef Processor, StringRef Features) {
  // LLVM would end the process.
  if (!llvmHasProcessor(Processor))
    return nullptr;
  static std::once_flag Once;
  std::call_once(Once, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    CrashRecoveryContext::Enable();
  });
  return LLVMCreateDisasmCPUFeatures(
      "amdgcn-amd-amdhsa", Processor.str().c_str(), Features.str().c_str(),
      nullptr, 0, nullptr, nullptr);
}

Disassembler::Disassembler(StringRef Processor, StringRef Features)
    : Context(createContext(Processor, Features), LLVMDisasmDispose) {
  if (Processor.starts_with("gfx12") && !Features.contains("true16"))
    WithHalves = std::make_unique<Disassembler>(
        Processor, ("+real-true16," + Features).str());
}

std::optional<std::string> Disassembler::text(ArrayRef<uint8_t> Code) {
  if (!Context)
    return std::nullopt;
  char Text[512] = "";
  size_t Size = 0;
  // LLVM crashes on some encodings, such as s_barrier_signal with a literal.
  CrashRecoveryContext().RunSafely([&] {
    Size =
        LLVMDisasmInstruction(Context.get(), const_cast<uint8_t *>(Code.data()),
                              Code.size(), 0, Text, sizeof Text);
  });
  if (Size != Code.size())
    return WithHalves ? WithHalves->text(Code) : std::nullopt;
  return StringRef(Text).trim().str();
}

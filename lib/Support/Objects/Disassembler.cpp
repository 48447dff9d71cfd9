//===- Disassembler.cpp - Instructions to text ----------------------------===//

#include "Support/Objects/Disassembler.h"
#include "Support/LLVMVersions.h"
#include "llvm-c/Disassembler.h"
#include "llvm-c/Target.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include <mutex>

using namespace llvm;
using namespace sqtt;

static void *createContext(StringRef Processor, StringRef Features) {
  // LLVM would end the process on a processor that it does not know.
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

Disassembler::Disassembler(const Gpu &Chip, StringRef Features)
    : Context(createContext(Chip.Name, Features), LLVMDisasmDispose) {
  if (Chip.has(Feature::True16) && !Features.contains("true16"))
    WithHalves = std::make_unique<Disassembler>(
        Chip, ("+real-true16," + Features).str());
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
  if (WithHalves && StringRef(Text).contains("16"))
    if (std::optional<std::string> Exact = WithHalves->text(Code);
        Exact && StringRef(*Exact).contains(".h"))
      return Exact;
  return StringRef(Text).trim().str();
}

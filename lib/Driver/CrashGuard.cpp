//===- CrashGuard.cpp - Give LLVM an input that may be damaged ------------===//

#include "Driver/CrashGuard.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/TargetSelect.h"
#include <climits>
#include <mutex>

using namespace llvm;

void sqtt::initializeTargets() {
  static std::once_flag Once;
  std::call_once(Once, [] {
#ifdef SQTT_ONLY_AMDGPU
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
#else
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
    InitializeAllAsmParsers();
#endif
  });
}

static thread_local std::string *FatalReason = nullptr;

/// LLVM gives up on some inputs by calling this and then ending the process.
static void handleFatalError(void *, const char *Reason, bool) {
  if (FatalReason)
    *FatalReason = Reason;
  if (CrashRecoveryContext *Guard = CrashRecoveryContext::GetCurrent())
    Guard->HandleExit(1);
  errs() << "LLVM cannot go on: " << Reason << '\n';
}

Error sqtt::runWithCrashGuard(MemoryBufferRef Input,
                              function_ref<void()> Work) {
  static std::once_flag Once;
  std::call_once(Once, [] { install_fatal_error_handler(handleFatalError); });
  CrashRecoveryContext::Enable();
  // The parser, verifier and printer recurse as deep as the input nests.
  constexpr size_t BaseStack = size_t(64) << 20, StackPerByte = 512;
  size_t StackSize = BaseStack + StackPerByte * Input.getBufferSize();
  std::string Reason;
  if (CrashRecoveryContext().RunSafelyOnThread(
          [&] {
            FatalReason = &Reason;
            Work();
          },
          std::min<size_t>(StackSize, INT_MAX)))
    return Error::success();
  return createFileError(
      Input.getBufferIdentifier(),
      createStringError(Reason.empty()
                            ? "crashed: either the input is damaged, or this "
                              "is a fault in the passes or LLVM"
                            : "LLVM cannot go on: " + Twine(Reason)));
}

//===- Guard.cpp - Give LLVM an input that may be damaged -----------------===//

#include "Driver/Guard.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/TargetSelect.h"
#include <climits>
#include <mutex>

using namespace llvm;

static thread_local std::string *FatalReason = nullptr;

static void prepare() {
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
  // LLVM gives up on some inputs by ending the process.
  install_fatal_error_handler([](void *, const char *Reason, bool) {
    if (FatalReason)
      *FatalReason = Reason;
    if (CrashRecoveryContext *Guard = CrashRecoveryContext::GetCurrent())
      Guard->HandleExit(1);
    errs() << "LLVM cannot go on: " << Reason << '\n';
  });
}

Error sqtt::runGuarded(size_t Bytes, function_ref<void()> Work) {
  static std::once_flag Once;
  std::call_once(Once, prepare);
  CrashRecoveryContext::Enable();
  // The parser, verifier and printer recurse as deep as the input nests.
  constexpr size_t BaseStack = size_t(64) << 20, StackForByte = 512;
  std::string Reason;
  if (CrashRecoveryContext().RunSafelyOnThread(
          [&] {
            FatalReason = &Reason;
            Work();
          },
          std::min<size_t>(BaseStack + StackForByte * Bytes, INT_MAX)))
    return Error::success();
  return createStringError(Reason.empty()
                               ? "crashed: either the input is damaged, or "
                                 "this is a fault in the passes or LLVM"
                               : "LLVM cannot go on: " + Twine(Reason));
}

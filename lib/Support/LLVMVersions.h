//===- LLVMVersions.h - What differs from LLVM 19 to 23 ---------*- C++ -*-===//
//
// Every check of LLVM's version is here. A call that can be written in a form
// that all versions accept needs no entry.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_SUPPORT_LLVMVERSIONS_H
#define SQTT_LIB_SUPPORT_LLVMVERSIONS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/TargetParser/TargetParser.h"
#include "llvm/TargetParser/Triple.h"

// AMD's compilers are snapshots between two releases, so from here on a check
// asks for the header or the function itself where it can.
#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif
#if __has_include("llvm/Analysis/RuntimeLibcallInfo.h")
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#endif
#if __has_include("llvm/TargetParser/AMDGPUTargetParser.h")
#include "llvm/TargetParser/AMDGPUTargetParser.h"
#endif

namespace sqtt {

#if LLVM_VERSION_MAJOR >= 20
using PlainDiagnostic = llvm::DiagnosticInfoGeneric;
/// What GEPOperator::collectOffset fills.
using ScaledIndices = llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4>;
#else
// Despite its name, this one prints nothing but the message.
using PlainDiagnostic = llvm::DiagnosticInfoInlineAsm;
using ScaledIndices = llvm::MapVector<llvm::Value *, llvm::APInt>;
#endif

/// `llvm.fake.use`, which LLVM 19 lacks.
#if LLVM_VERSION_MAJOR >= 20
constexpr llvm::Intrinsic::ID FakeUse = llvm::Intrinsic::fake_use;
#else
constexpr llvm::Intrinsic::ID FakeUse = llvm::Intrinsic::not_intrinsic;
#endif

inline llvm::Intrinsic::ID lookupIntrinsic(llvm::StringRef Name) {
#if LLVM_VERSION_MAJOR >= 20
  return llvm::Intrinsic::lookupIntrinsicID(Name);
#else
  return llvm::Function::lookupIntrinsicID(Name);
#endif
}

#if LLVM_VERSION_MAJOR >= 21
inline llvm::Triple tripleOf(const llvm::Module &M) {
  return M.getTargetTriple();
}
/// \p TT as a module and the registry of targets take it.
inline llvm::Triple tripleArgument(const llvm::Triple &TT) { return TT; }
#else
inline llvm::Triple tripleOf(const llvm::Module &M) {
  return llvm::Triple(M.getTargetTriple());
}
inline std::string tripleArgument(const llvm::Triple &TT) { return TT.str(); }
#endif

/// \p TT as a target's factories of MC objects take it.
#if LLVM_VERSION_MAJOR >= 22
inline llvm::Triple mcTripleArgument(const llvm::Triple &TT) { return TT; }
#else
inline std::string mcTripleArgument(const llvm::Triple &TT) { return TT.str(); }
#endif

/// Tells the back end which runtime functions \p TT has, if it needs telling.
inline void
addRuntimeLibraryInfo([[maybe_unused]] llvm::legacy::PassManagerBase &Passes,
                      [[maybe_unused]] const llvm::Triple &TT) {
#if __has_include("llvm/Analysis/RuntimeLibcallInfo.h")
  Passes.add(new llvm::RuntimeLibraryInfoWrapper(TT));
#endif
}

// LLVM 23 renamed the questions of the uniformity analysis. Of each pair of
// overloads, the one that takes an int is chosen if it compiles.
namespace detail {
template <typename Info>
auto isDivergent(const Info &Uniformity, const llvm::Value *V, int)
    -> decltype(Uniformity.isDivergentAtDef(V)) {
  return Uniformity.isDivergentAtDef(V);
}
template <typename Info>
bool isDivergent(const Info &Uniformity, const llvm::Value *V, long) {
  return Uniformity.isDivergent(V);
}
template <typename Info>
auto isDivergent(const Info &Uniformity, const llvm::Use &U, int)
    -> decltype(Uniformity.isDivergentAtUse(U)) {
  return Uniformity.isDivergentAtUse(U);
}
template <typename Info>
bool isDivergent(const Info &Uniformity, const llvm::Use &U, long) {
  return Uniformity.isDivergentUse(U);
}
} // namespace detail

/// Whether \p V may differ between lanes where it is defined.
template <typename Info>
bool isDivergentAtDef(const Info &Uniformity, const llvm::Value *V) {
  return detail::isDivergent(Uniformity, V, 0);
}
/// Whether it may at \p U, which can lie after a loop that lanes leave apart.
template <typename Info>
bool isDivergentAtUse(const Info &Uniformity, const llvm::Use &U) {
  return detail::isDivergent(Uniformity, U, 0);
}

/// Lets \p Edit change the module's own assembly, which LLVM 23 keeps in
/// pieces.
template <typename ModuleType>
void editModuleAssembly(ModuleType &M,
                        llvm::function_ref<void(std::string &)> Edit) {
  if constexpr (std::is_convertible_v<decltype(M.getModuleInlineAsm()),
                                      std::string>) {
    std::string Text = M.getModuleInlineAsm();
    Edit(Text);
    M.setModuleInlineAsm(Text);
  } else {
    for (auto &Piece : M.getModuleInlineAsm())
      Edit(Piece.Asm);
  }
}

/// LLVM 20's scheduler may never end where the location of a variable stands
/// beside a scheduling barrier.
constexpr bool SchedulerHangsOnVariables = LLVM_VERSION_MAJOR == 20;

inline bool llvmHasProcessor(llvm::StringRef Name) {
  return llvm::AMDGPU::parseArchAMDGCN(Name) != llvm::AMDGPU::GK_NONE;
}

/// The complaint about a processor that findGpu() knows and LLVM does not.
inline std::string needsNewerLLVM(llvm::StringRef Processor) {
  return "processor \"" + Processor.str() +
         "\" needs a newer LLVM than " LLVM_VERSION_STRING;
}

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_LLVMVERSIONS_H

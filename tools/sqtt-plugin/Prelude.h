//===- Prelude.h - The headers that sqtt-cc precompiles ---------*- C++ -*-===//
//
// Reading LLVM's headers is most of the work of compiling a pass. sqtt-cc reads
// these once, and puts them before every source of the plugin.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_TOOLS_SQTT_PLUGIN_PRELUDE_H
#define SQTT_TOOLS_SQTT_PLUGIN_PRELUDE_H

#include "llvm/Config/abi-breaking.h"

// With assertions, LLVM's headers call functions that only such a build has.
#if !LLVM_ENABLE_ABI_BREAKING_CHECKS && !defined(NDEBUG)
#define NDEBUG
#endif

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Transforms/Utils/Cloning.h"

#endif // SQTT_TOOLS_SQTT_PLUGIN_PRELUDE_H

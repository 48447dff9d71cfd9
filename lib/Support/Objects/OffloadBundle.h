//===- OffloadBundle.h - Read clang's offload bundles -----------*- C++ -*-===//
//
// LLVM's own reader is missing from 19 and 20, and finds the end of a bundle by
// searching for the next one's magic, which compressed data may hold.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_SUPPORT_OBJECTS_OFFLOADBUNDLE_H
#define SQTT_LIB_SUPPORT_OBJECTS_OFFLOADBUNDLE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace sqtt {

/// This text begins a bundle, and also the name of a section that holds one
/// entry of a bundle.
constexpr llvm::StringLiteral BundleMagic = "__CLANG_OFFLOAD_BUNDLE__";

/// Whether \p Bytes begin with a bundle, compressed or not.
bool isOffloadBundle(llvm::StringRef Bytes);

/// Takes an entry's id, such as `hipv4-amdgcn-amd-amdhsa--gfx942`, and its
/// bytes, which last only for the call.
using BundleEntryVisitor =
    llvm::function_ref<llvm::Error(llvm::StringRef Id, llvm::StringRef Bytes)>;

/// Visits the entries of the bundles in \p Bytes, which a linker may have laid
/// end to end with zeros between them.
llvm::Error forEachBundleEntry(llvm::StringRef Bytes, BundleEntryVisitor Visit);

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_OBJECTS_OFFLOADBUNDLE_H

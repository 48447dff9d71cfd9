//===- Defer.h - A unit whose late passes wait for the link -----*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_INSTRUMENT_DEFER_H
#define SQTT_LIB_TRANSFORMS_INSTRUMENT_DEFER_H

namespace llvm {
class Module;
} // namespace llvm

namespace sqtt {

/// Removes what `sqtt-defer` added to each of the units linked into \p M.
void removeLinkGuard(llvm::Module &M);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_INSTRUMENT_DEFER_H

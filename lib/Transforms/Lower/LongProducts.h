//===- LongProducts.h - The last wait state of a long MFMA ------*- C++ -*-===//
//
// On gfx950, the result of an MFMA of 16 passes in the XDL pipe may be used
// only after 20 wait states. LLVM's search for that MFMA ends after 19, so it
// adds none if exactly 19 happen to lie before the use. Markers change the
// schedule, and so can bring that about.
//
// LLVM counts assembly as no wait state. So one `s_nop` in assembly between the
// MFMA and its use turns LLVM's 19 into 20.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRANSFORMS_LOWER_LONGPRODUCTS_H
#define SQTT_LIB_TRANSFORMS_LOWER_LONGPRODUCTS_H

namespace llvm {
class Function;
} // namespace llvm

namespace sqtt {

/// Adds a wait state that LLVM does not count between each long MFMA of \p F
/// and the uses of its result. Returns whether \p F has changed.
bool waitAfterLongProducts(llvm::Function &F);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_LOWER_LONGPRODUCTS_H

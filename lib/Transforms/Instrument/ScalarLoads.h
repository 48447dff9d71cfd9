//===- ScalarLoads.h - Keep uniform loads on the scalar unit ----*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_INSTRUMENT_SCALARLOADS_H
#define SQTT_LIB_TRANSFORMS_INSTRUMENT_SCALARLOADS_H

namespace llvm {
class Function;
} // namespace llvm

namespace sqtt {

class PassContext;

/// Tags the uniform loads of the kernel \p F that nothing in it can have
/// written, as the back end would. They then stay scalar whatever code is put
/// before them.
void keepScalarLoads(PassContext &Ctx, llvm::Function &F);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_INSTRUMENT_SCALARLOADS_H

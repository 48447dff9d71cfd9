//===- GpuCode.h - Which operations run on a GPU ----------------*- C++ -*-===//

#ifndef SQTT_LIB_DIALECT_GPUCODE_H
#define SQTT_LIB_DIALECT_GPUCODE_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace sqtt {

bool isKernel(mlir::Operation *Function);

} // namespace sqtt

#endif // SQTT_LIB_DIALECT_GPUCODE_H

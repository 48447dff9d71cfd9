//===- Gpu.h - The table of GPUs, for users of Format -----------*- C++ -*-===//

#ifndef SQTT_FORMAT_GPU_H
#define SQTT_FORMAT_GPU_H

#include "sqtt/Target/Gpu.h" // IWYU pragma: export

#endif // SQTT_FORMAT_GPU_H

// What HIP's header adds for a unit with device code.

#ifndef SQTT_TEST_HIP_RUNTIME_H
#define SQTT_TEST_HIP_RUNTIME_H

#include "../../../tools/sqtt-plugin/Inputs/runtime.h"
#include "hip_runtime_api.h"
#include <cstdlib>

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define HIP_SYMBOL(Variable) Variable

// Clang's wrapper of <new> calls these on the device.
extern "C" __device__ void *malloc(size_t);
extern "C" __device__ void free(void *);

#endif // SQTT_TEST_HIP_RUNTIME_H

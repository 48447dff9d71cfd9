// The calls of HIP that sqtt/profile.h makes. mock-hip.cc stands in for them.

#ifndef SQTT_TEST_HIP_RUNTIME_API_H
#define SQTT_TEST_HIP_RUNTIME_API_H

#include <cstddef>

enum hipError_t { hipSuccess = 0, hipErrorNotFound = 500 };
enum hipMemcpyKind { hipMemcpyDeviceToHost = 2 };
using hipModule_t = struct MockModule *;
using hipDeviceptr_t = void *;

extern "C" {
const char *hipGetErrorString(hipError_t Status);
hipError_t hipDeviceSynchronize();
hipError_t hipModuleLoadData(hipModule_t *Module, const void *Image);
hipError_t hipModuleGetGlobal(hipDeviceptr_t *Address, size_t *Size,
                              hipModule_t Module, const char *Name);
hipError_t hipMemcpy(void *To, const void *From, size_t Size, hipMemcpyKind);
hipError_t hipMemcpyFromSymbol(void *To, const void *Symbol, size_t Size,
                               size_t Offset, hipMemcpyKind);
}

template <typename T>
hipError_t hipMemcpyFromSymbol(void *To, const T &Symbol, size_t Size,
                               size_t Offset, hipMemcpyKind Kind) {
  return hipMemcpyFromSymbol(To, static_cast<const void *>(&Symbol), Size,
                             Offset, Kind);
}

#endif // SQTT_TEST_HIP_RUNTIME_API_H

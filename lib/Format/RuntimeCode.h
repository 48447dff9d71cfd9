//===- RuntimeCode.h - Source that only spells a builtin --------*- C++ -*-===//
//
// To a user, `__syncthreads()` and `atomicAdd` are part of the language. The
// lines inside their headers are the same for every call, so both the passes
// and the reports name the line of the call instead.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_FORMAT_RUNTIMECODE_H
#define SQTT_LIB_FORMAT_RUNTIMECODE_H

#include <algorithm>
#include <string_view>

namespace sqtt {

/// Whether \p Function, defined in \p File, belongs to HIP or to clang, or is
/// the barrier of one of ROCm's libraries. The name may be mangled.
inline bool isRuntimeCode(std::string_view File, std::string_view Function) {
  constexpr std::string_view Headers[] = {"hip/amd_detail/",
                                          "hip/hip_runtime.h",
                                          "__clang_hip_",
                                          "__clang_cuda_",
                                          "gpuintrin.h",
                                          "rocprim/intrinsics/",
                                          "rocwmma/internal/flow_control.hpp"};
  constexpr std::string_view Barriers[] = {"block_sync_lds",
                                           "synchronize_workgroup"};
  auto HasAny = [](std::string_view Text, const auto &Patterns) {
    return std::any_of(std::begin(Patterns), std::end(Patterns),
                       [&](auto Pattern) {
                         return Text.find(Pattern) != std::string_view::npos;
                       });
  };
  return HasAny(File, Headers) || HasAny(Function, Barriers);
}

} // namespace sqtt

#endif // SQTT_LIB_FORMAT_RUNTIMECODE_H

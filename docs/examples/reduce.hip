// Sums 256 numbers in each work-group, with its two phases marked. It needs no
// HIP headers, so clang alone compiles it.
#include <sqtt/markers.h>

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))

constexpr unsigned Threads = 256;

static __device__ void syncThreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

extern "C" __global__ void reduce(const float *input, float *totals) {
  __shared__ float values[Threads];
  unsigned thread = __builtin_amdgcn_workitem_id_x();
  unsigned group = __builtin_amdgcn_workgroup_id_x();
  {
    SQTT_SCOPE("fetch");
    values[thread] = input[group * Threads + thread];
  }
  {
    SQTT_SCOPE("fold");
#pragma nounroll
    for (unsigned width = Threads / 2; width; width /= 2) {
      sqtt_marker_data("width", width);
      syncThreads();
      if (thread < width)
        values[thread] += values[thread + width];
    }
  }
  if (thread == 0)
    totals[group] = values[0];
}

// Sums 256 numbers in each work-group, with its two phases marked.
#include <hip/hip_runtime.h>
#include <sqtt/markers.h>

constexpr unsigned Threads = 256;

extern "C" __global__ void reduce(const float *input, float *totals) {
  __shared__ float values[Threads];
  unsigned thread = threadIdx.x;
  unsigned group = blockIdx.x;
  {
    SQTT_SCOPE("fetch");
    values[thread] = input[group * Threads + thread];
  }
  {
    SQTT_SCOPE("fold");
#pragma nounroll
    for (unsigned width = Threads / 2; width; width /= 2) {
      sqtt_marker_data("width", width);
      __syncthreads();
      if (thread < width)
        values[thread] += values[thread + width];
    }
  }
  if (thread == 0)
    totals[group] = values[0];
}

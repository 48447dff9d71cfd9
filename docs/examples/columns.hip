// Each thread adds up a column of a matrix, BATCH rows at a time.
#include <hip/hip_runtime.h>

#ifndef BATCH
#define BATCH 1
#endif

extern "C" __global__ void columns(const float *matrix, float *sums, int rows) {
  int x = threadIdx.x;
  float sum = 0;
#pragma nounroll
  for (int row = 0; row < rows; row += BATCH) {
    float values[BATCH];
    for (int each = 0; each < BATCH; ++each)
      values[each] = matrix[(row + each) * 256 + x];
    for (float value : values)
      sum += value;
  }
  sums[x] = sum;
}

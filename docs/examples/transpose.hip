// Transposes a square matrix through tiles in LDS, in work-groups of 32 x 8.
#include <hip/hip_runtime.h>
#include <sqtt/markers.h>

// With 1, a column of the tile is spread over all banks.
#ifndef PADDING
#define PADDING 0
#endif

constexpr unsigned Side = 32, Rows = 8;

extern "C" __global__ void transpose(const float *from, float *to, int width) {
  __shared__ float tile[Side][Side + PADDING];
  int x = threadIdx.x, y = threadIdx.y;
  int across = blockIdx.x * Side, down = blockIdx.y * Side;
  {
    SQTT_SCOPE("read");
    for (int step = 0; step < Side; step += Rows) {
      float value = from[(down + y + step) * width + across + x];
      tile[y + step][x] = value;
    }
  }
  {
    SQTT_SCOPE("wait");
    __syncthreads();
  }
  SQTT_SCOPE("write");
  for (int step = 0; step < Side; step += Rows) {
    float value = tile[x][y + step];
    to[(across + y + step) * width + down + x] = value;
  }
}

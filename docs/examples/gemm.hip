// Multiplies two square matrices in tiles of LDS, with each phase named.
#include <hip/hip_runtime.h>
#include <sqtt/markers.h>

constexpr unsigned Tile = 16;

extern "C" __global__ void gemm(const float *a, const float *b, float *c,
                                unsigned size) {
  __shared__ float left[Tile][Tile], right[Tile][Tile];
  unsigned x = threadIdx.x, y = threadIdx.y;
  unsigned row = blockIdx.y * Tile + y, column = blockIdx.x * Tile + x;
  float sum = 0;
  for (unsigned step = 0; step < size; step += Tile) {
    {
      SQTT_SCOPE("load");
      left[y][x] = a[row * size + step + x];
      right[y][x] = b[(step + y) * size + column];
      __syncthreads();
    }
    SQTT_SCOPE("multiply");
    for (unsigned k = 0; k < Tile; ++k)
      sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * size + column] = sum;
}

// Transposes a square matrix through tiles in LDS, in work-groups of 32 x 8.
// It needs no HIP headers, so clang alone compiles it.
#include <sqtt/markers.h>

#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))

// With 1, a column of the tile is spread over all banks.
#ifndef PADDING
#define PADDING 0
#endif

constexpr unsigned Side = 32, Rows = 8;

extern "C" __global__ void transpose(const float *from, float *to, int width) {
  __shared__ float tile[Side][Side + PADDING];
  int x = __builtin_amdgcn_workitem_id_x(),
      y = __builtin_amdgcn_workitem_id_y();
  int across = __builtin_amdgcn_workgroup_id_x() * Side;
  int down = __builtin_amdgcn_workgroup_id_y() * Side;
  {
    SQTT_SCOPE("read");
    for (int step = 0; step < Side; step += Rows) {
      float value = from[(down + y + step) * width + across + x];
      tile[y + step][x] = value;
    }
  }
  {
    SQTT_SCOPE("wait");
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  }
  SQTT_SCOPE("write");
  for (int step = 0; step < Side; step += Rows) {
    float value = tile[x][y + step];
    to[(across + y + step) * width + down + x] = value;
  }
}

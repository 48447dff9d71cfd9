// A loop with more live values than registers. Which of them should stay in
// memory? One lane of every wave takes the first arm, and whole waves take the
// second in one round of 8.
#include <hip/hip_runtime.h>

extern "C" __global__ __attribute__((amdgpu_num_vgpr(32))) void
spills(const unsigned *In, unsigned *Out, unsigned Rounds) {
  unsigned Thread = threadIdx.x;
  unsigned Values[40];
#pragma unroll
  for (unsigned I = 0; I < 40; ++I)
    Values[I] = In[Thread + 64 * I];

  unsigned Sum = Thread;
#pragma nounroll
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    if (Thread % 32 == Round % 32) {
#pragma unroll
      for (unsigned I = 0; I < 20; ++I)
        Sum = (Sum >> 1) * Values[I] + Round;
    }
    if (Round % 8 == 0) {
#pragma unroll
      for (unsigned I = 20; I < 40; ++I)
        Sum = (Sum >> 1) * Values[I] + Round;
    }
  }
  Out[Thread] = Sum;
}

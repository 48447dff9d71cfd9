#include <sqtt/markers.h>

// The least that clang needs to compile HIP for the host without HIP's headers.
struct dim3 {
  unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

#ifdef ALONE
#include "weigh.hip"
#else
__attribute__((device)) int weigh(int value);
#endif

// Thread N stores the sum of the weights of the first N + 1 inputs.
extern "C" __attribute__((global)) void sum(const int *in, int *out) {
  __attribute__((shared)) int weights[64];
  unsigned thread = __builtin_amdgcn_workitem_id_x();
  {
    SQTT_SCOPE("load");
    weights[thread] = weigh(in[thread]);
  }
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  __builtin_amdgcn_s_barrier();
  SQTT_SCOPE("add");
  int total = 0;
  for (unsigned i = 0; i <= thread; ++i)
    total += weights[i];
  out[thread] = total;
}

#include <sqtt/markers.h>

// The least that clang needs to compile HIP for the host without HIP's headers.
struct dim3 {
  unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

__attribute__((device)) void helper(int *out);

extern "C" __attribute__((global)) void kernel(int *out) {
  SQTT_SCOPE("in_kernel");
  *out = 1;
  __builtin_amdgcn_s_barrier();
#ifdef __CLANG_RDC__
  helper(out);
#endif
}

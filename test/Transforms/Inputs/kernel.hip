// A kernel with something for every pass to do.
#include <sqtt/markers.h>

static __attribute__((device, noinline)) float scale(float x, unsigned n) {
  if (n == 0)
    return x;
  for (unsigned i = 0; i < n; ++i)
    x = x * x + 1;
  return x;
}

static __attribute__((device)) unsigned mirror(unsigned t) {
  unsigned folded = 0;
  for (unsigned i = 0; i < 4; ++i)
    folded += i;
  return (69 - folded - t) % 64;
}

extern "C" __attribute__((global)) void k(float *p, unsigned n) {
  __attribute__((shared)) float staged[64];
  unsigned t = __builtin_amdgcn_workitem_id_x();
  sqtt_marker_enter("stage");
  staged[t] = p[t];
  __builtin_amdgcn_s_barrier();
  sqtt_marker_exit("stage");
  sqtt_marker_enter(n & 1 ? "odd" : "even");
  sqtt_marker_data("n", n);
  p[t] = scale(staged[mirror(t)], n);
  sqtt_marker_exit("");
}

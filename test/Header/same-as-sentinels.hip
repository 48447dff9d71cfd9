// The passes leave nothing of the header's own assembly: the code is that of calls to the sentinels.
// DEFINE: %{build} = %hip %device -DSQTT_ENABLED=1 -cuid=1 -fpass-plugin=%plugin -S %s
// RUN: for cpu in gfx942 gfx1201; do for barriers in 0 1; do export SQTT_SCHED_BARRIERS=$barriers; \
// RUN:   %{build} --offload-arch=$cpu -O3 -DSENTINELS -o %t.s && grep -q s_ttracedata %t.s && \
// RUN:   %{build} --offload-arch=$cpu -O3 -o - | diff %t.s - || exit 1; done; done

// It is found after the optimiser too, as in a link.
// RUN: %hip %device -DSQTT_ENABLED=1 --offload-arch=gfx942 -O3 -S -emit-llvm %s -o - \
// RUN:   | sqtt-opt -sqtt-late -sqtt-marker-sched-barriers=0 \
// RUN:   | FileCheck %s --implicit-check-not=sqtt-header --implicit-check-not='call void @llvm.amdgcn.sched.barrier'
// CHECK: U:{{[0-9]}}:all
#include <sqtt/markers.h>

#ifdef SENTINELS
#undef sqtt_marker_enter
#undef sqtt_marker_exit
#undef sqtt_marker_point
#undef sqtt_marker_data
#endif

extern "C" __attribute__((global)) void k(const float *in, float *out, unsigned n) {
  sqtt_marker_enter("all");
  unsigned t = __builtin_amdgcn_workitem_id_x();
  float sum = in[n];
  for (unsigned i = 0; i < n; ++i) {
    sqtt_marker_data("turn", i);
    sum += in[i * 64 + t];
  }
  sqtt_marker_point("summed");
  out[t] = sum;
  sqtt_marker_exit("all");
}

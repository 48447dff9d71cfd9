// Scopes that nest in each thread but not in a wave get a warning at a marker,
// and sound ones get none, also where -O0 hides that a branch is uniform.
// DEFINE: %{compile} = %hip %device --offload-arch=gfx942 -DSQTT_ENABLED=1 -gline-tables-only -S %s -o %t
// RUN: %{compile} -fpass-plugin=%plugin -O0 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %{compile} -fpass-plugin=%plugin -O3 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %{compile} -O3 -emit-llvm
// RUN: sqtt-opt -sqtt-check-scopes -disable-output - < %t 2>&1 | FileCheck %s --check-prefix=ALONE
// ALONE: warnings.hip:{{.*}}: warning: scopes may not balance per wave
#include <sqtt/markers.h>
#define __global__ __attribute__((global))

__global__ void early_return(int *p, unsigned n) {
  unsigned t = __builtin_amdgcn_workitem_id_x();
  sqtt_marker_enter("all");
  if (t >= n) {
    sqtt_marker_exit("all");
    p[0] = 0;
    return;
  }
  p[t] = 1;
  sqtt_marker_exit("all");
  // CHECK: warnings.hip:{{[0-9]+}}:{{[0-9]+}}: warning: sqtt: scopes may not balance per wave
}

__global__ void sound(int *p, unsigned n) {
  SQTT_SCOPE("all");
  unsigned t = __builtin_amdgcn_workitem_id_x();
  if (n)
    sqtt_marker_enter("some");
  else
    sqtt_marker_enter("none");
  for (unsigned i = t; i < n; i += 64) {
    sqtt::ScopedMarker turn("turn");
    if (p[i])
      p[i] = 1;
  }
  sqtt_marker_exit("");
}

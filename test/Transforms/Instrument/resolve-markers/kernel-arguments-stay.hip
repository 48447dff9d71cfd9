// An unknown callee would make the kernel ask for every hidden argument. No
// marker is left as a call, not even one whose name is found only later.
// DEFINE: %{abi} = grep -E 'kernarg_size|user_sgpr|system_.gpr|value_kind|\.offset:'
// RUN: %hip %device --offload-arch=gfx942 -O3 -S %s -o - | %{abi} > %t.plain
// RUN: %hip %device --offload-arch=gfx942 -O3 -S %s -DSQTT_ENABLED=1 -fpass-plugin=%plugin -w -o %t.s
// RUN: %{abi} %t.s | diff %t.plain -
// RUN: FileCheck %s < %t.s
// CHECK-COUNT-4: s_ttracedata
// CHECK: .amdhsa_kernarg_size 16
#include <sqtt/markers.h>

extern "C" __attribute__((global)) void k(float *p, const char *name) {
  SQTT_SCOPE("all");
  sqtt_marker_point(name);
  sqtt_marker_point_id(3);
  p[__builtin_amdgcn_workitem_id_x()] = 1;
}

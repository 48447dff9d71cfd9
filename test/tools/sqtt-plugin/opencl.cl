// RUN: for level in 0 1 2 3; do for standard in CL1.2 CL2.0; do \
// RUN:   env SQTT_TRACE_ADDRESSES=lds clang -cl-std=$standard --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -mwavefrontsize64 \
// RUN:     -nogpulib -O$level -Wall -Werror -I %root/include -DSQTT_ENABLED=1 -fpass-plugin=%plugin %s -o %t.hsaco && \
// RUN:   sqtt funcmap %t.hsaco | FileCheck %s || exit 1; done; done
// CHECK-DAG: kernel k
// CHECK-DAG: scope work
// CHECK-DAG: point 1 value
// CHECK-DAG: point 66 addr_trace_lds_store
// CHECK-DAG: Address records have 64 lanes
#include <sqtt/markers.h>

kernel void k(local int *p, int value) {
  SQTT_SCOPE("work");
  sqtt_marker_data("value", value);
  *p = value;
}

// hipRTC can load no plugin, so the header alone makes the markers.

// RUN: clang++ -std=c++17 -D__HIP_PLATFORM_AMD__ -I %rocm/include %S/Inputs/compile_with_hiprtc.cc \
// RUN:   -L %rocm/lib -lhiprtc -Wl,-rpath,%rocm/lib,--allow-shlib-undefined -o %t.compiler
// RUN: for cpu in gfx942 gfx1100; do for level in 0 3; do \
// RUN:   %t.compiler --offload-arch=$cpu -O$level -DSQTT_ENABLED=1 -I%root/include < %s > %t.hsaco && \
// RUN:   sqtt-run %t.hsaco --group-size 32 --arg zeros=128 -o %t.out && \
// RUN:   sqtt markers %t.out | FileCheck %s || exit 1; done; done
// CHECK: 1 {{.*}} store
// CHECK: 1 first store 7
#include <sqtt/markers.h>

extern "C" __global__ void fill(uint32_t *out) {
  SQTT_SCOPE("store");
  sqtt_marker_data("first", threadIdx.x + 7);
  out[threadIdx.x] = 1;
}

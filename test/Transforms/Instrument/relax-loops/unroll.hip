// A marked loop of one block still unrolls, and each copy keeps both markers.
// RUN: %hip %device --offload-arch=gfx1100 -O3 -DSQTT_ENABLED=1 -fpass-plugin=%plugin \
// RUN:   -Rpass-missed=sqtt -Wno-pass-failed -S -emit-llvm %s -o - 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=warning < %t
// RUN: %hip %device --offload-arch=gfx1100 -O3 -DSQTT_ENABLED=1 -Xclang -disable-llvm-passes -S -emit-llvm %s -o - \
// RUN:   | sqtt-opt -sqtt-early -O3 -sqtt-late | FileCheck %s
#include <sqtt/markers.h>

// CHECK-LABEL: @one_block(
// CHECK:         "; marker enter(id={{[0-9]+}}) turn{{.*}} #[[MARKER:[0-9]+]]
// CHECK-COUNT-4: store volatile
// CHECK:         "; marker exit
// CHECK:         br i1
extern "C" __attribute__((global)) void one_block(volatile int *p, int n) {
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    SQTT_SCOPE("turn");
    p[i] = i;
  }
}

extern "C" __attribute__((global)) void two_blocks(volatile int *p, int n) {
  for (int i = 0; i < n; ++i) {
    // REMARK: unroll.hip:[[@LINE+1]]:5: remark: this marker is in a loop of several blocks
    SQTT_SCOPE("turn");
    if (p[i])
      p[i] = i;
  }
}
// CHECK: attributes #[[MARKER]] = { convergent

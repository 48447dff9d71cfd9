// Ids come after optimisation, so the trace and the funcmap cannot disagree,
// whatever was hoisted, inlined or renumbered.
// RUN: env SQTT_INSTRUMENT_FUNCTIONS=1 SQTT_SCOPE_CU=-1 %hip %device --offload-arch=gfx1100 -O3 \
// RUN:   -DSQTT_ENABLED=1 -fpass-plugin=%plugin -S %s -o - | FileCheck %s
// CHECK-LABEL: {{^}}work:
// CHECK:         s_ttracedata_imm [[#WORK:]]
// CHECK-LABEL: {{^}}k:
// CHECK:         s_ttracedata_imm [[#HIT:]]
// CHECK:         s_ttracedata_imm [[#HIT]]
// CHECK:       "F:[[#div(WORK,4)]]:work\nK:k\nP:[[#div(HIT,4)]]:hit\n"
#include <sqtt/markers.h>

extern "C" __attribute__((device, noinline)) int work(int x) { return x * x + 1; }

extern "C" __attribute__((global)) void k(int *p, int c) {
  if (c) {
    sqtt_marker_point("hit");
    p[0] = work(p[1]);
  } else {
    sqtt_marker_point("hit");
    p[2] = work(p[3]) + work(c);
  }
}

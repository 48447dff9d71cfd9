// OpenCL compiles with markers switched off, and static scopes leave that code.
// DEFINE: %{compile} = clang --target=amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -Werror -I %root/include %s
// RUN: for level in -O0 -O2; do %{compile} $level -o %t.plain && \
// RUN:   env SQTT_MARKER_MODE=static %{compile} $level -DSQTT_ENABLED=1 -gline-tables-only \
// RUN:     -fpass-plugin=%plugin -o %t.static && \
// RUN:   %scopes same %t.plain %t.static | FileCheck %s || exit 1; done
// CHECK: sqtt.scope:all
// CHECK: sqtt.scope:store
#include <sqtt/markers.h>

kernel void k(global int *p, int n) {
  SQTT_SCOPE("all");
  if (n > 3)
    return;
  sqtt_marker_enter("store");
  p[n] = p[2] * n;
  sqtt_marker_exit("store");
}

// What cannot be static stays a real marker, and the passes say so.
// RUN: env SQTT_MARKER_MODE=static %hip %device --offload-arch=gfx942 -O2 -gline-tables-only \
// RUN:   -DSQTT_ENABLED=1 -fpass-plugin=%plugin -Rpass-missed=sqtt-record-scopes %s -o %t.hsaco 2> %t.err
// RUN: FileCheck %s --check-prefix=SAYS --implicit-check-not='real marker' < %t.err
// RUN: llvm-readelf -p .sqtt_funcmap %t.hsaco | FileCheck %s --check-prefix=REAL --implicit-check-not=free
// RUN: %scopes list %t.hsaco | FileCheck %s --implicit-check-not=scope:left --implicit-check-not=scope:sometimes

// The markers that are left still balance, and the passes say no more of them.
// RUN: not grep 'balance' %t.err
// REAL-DAG: :instant
// REAL-DAG: :value
// REAL-DAG: :left
// REAL-DAG: :right
// REAL-DAG: :sometimes
#include <sqtt/markers.h>
#define KERNEL extern "C" __attribute__((global)) void

KERNEL events(int *p, int n) {
  SQTT_SCOPE("free");
  sqtt_marker_point("instant");
  // SAYS: hip:[[@LINE-1]]:{{.*}} remark: point "instant" stays a real marker
  sqtt_marker_data("value", n);
  // SAYS: hip:[[@LINE-1]]:{{.*}} remark: data "value" stays a real marker
  *p = n;
  // CHECK: s_ttracedata events@{{[0-9]+}} > sqtt.scope:free@[[@LINE-5]]
}

KERNEL chosen(int *p, int n) {
  SQTT_SCOPE(n ? "left" : "right");
  // SAYS: hip:[[@LINE-1]]:{{.*}} warning: {{.*}}this scope stays a real marker, because its name is chosen at run time
  SQTT_SCOPE("free inside");
  *p = n;
  // CHECK: global_store_dword chosen@[[@LINE-2]] > sqtt.scope:free inside@[[@LINE-1]]
}

KERNEL conditional(volatile int *p, int n) {
  if (n)
    sqtt_marker_enter("sometimes");
  *p = n;
  if (n)
    sqtt_marker_exit("sometimes");
  // SAYS: hip:[[@LINE-1]]:{{.*}} warning: {{.*}}the scopes of "conditional" stay real markers, because paths reach this exit with different scopes open
}

// A way out that forgets the exit does no harm to a static scope.
KERNEL forgetful(int *p, unsigned n) {
  sqtt_marker_enter("free to return");
  if (__builtin_amdgcn_workitem_id_x() >= n)
    return;
  *p = n;
  // CHECK: global_store_dword forgetful@[[@LINE-4]] > sqtt.scope:free to return@[[@LINE-1]]
  sqtt_marker_exit("free to return");
}

// The frames of static scopes are no calls, to the funcmap or to a sample profile.
// DEFINE: %{compile} = %hip %device --offload-arch=gfx942 -O2 -gline-tables-only -Werror \
// DEFINE:   -DSQTT_ENABLED=1 -fpass-plugin=%plugin %s
// RUN: export SQTT_MARKER_MODE=static SQTT_INSTRUMENT_FUNCTIONS=1
// RUN: env SQTT_TRACE_ADDRESSES=memory %{compile} -o %t.hsaco
// RUN: llvm-readelf -p .sqtt_funcmap %t.hsaco | FileCheck %s --check-prefix=ROWS

// RUN: printf 'k:3000:1000\n 2: 1000\n 3: 10\n 5: 990\n' > %t.prof
// RUN: env SQTT_PROFILE_USE=%t.prof %{compile} -S -emit-llvm -o - | FileCheck %s --check-prefix=WEIGHTS
// WEIGHTS-DAG: !"branch_weights", i32 991, i32 11}
// WEIGHTS-DAG: !DISubprogram(name: "sqtt.scope:choice"

// Once the frames are there, it is too late.
// RUN: %{compile} -S -emit-llvm -o - | sqtt-opt -sqtt-profile-use=%t.prof -disable-output 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LATE
// LATE: warning: {{.*}}"k" gets no weights from samples once it has static scopes
#include <sqtt/markers.h>

static __attribute__((device)) void put(volatile int *p, int n) {
  SQTT_SCOPE("put");
  *p = n * n + 1;
}

extern "C" __attribute__((global)) void k(volatile int *p, int n) {
  SQTT_SCOPE("choice");
  if (n)
    put(p, n);
  else
    (void)p[1];
}
// ROWS: addr_trace_store@{{[^ ]*}}.hip:[[@LINE-10]] -> {{[^ ]*}}.hip:[[@LINE-4]].R:

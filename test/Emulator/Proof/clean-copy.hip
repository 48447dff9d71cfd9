// A copy that is made early is optimised as the plain kernel is: this loop, which the marker keeps,
// becomes one multiplication.

// DEFINE: %{compile} = %hip %device --offload-arch=gfx1100 -O3 -g -DSQTT_ENABLED=1 -fpass-plugin=%plugin
// DEFINE: %{run} = sqtt-run %t.hsaco --groups 3 --group-size 32 --arg zeros=384 --arg i32=100 -o %t && \
// DEFINE:   od -An -td4 -j380 %t/arg0.bin | cat - %t/waves.jsonl

// RUN: export SQTT_SCOPE_CU=3
// RUN: env SQTT_SCOPE_CLONE=1 %{compile} %s -o %t.hsaco
// RUN: llvm-dwarfdump --verify %t.hsaco
// RUN: llvm-nm %t.hsaco | not grep 'sum.clean'
// RUN: %{run} | FileCheck %s --check-prefixes=CHECK,EARLY

// A link has laid out each kernel's LDS by the time of the late passes, so the copy is made then.
// RUN: env SQTT_SCOPE_CLONE=1 SQTT_DEFER=1 %{compile} -fgpu-rdc -c -emit-llvm %s -o %t.bc
// RUN: ld.lld -shared --load-pass-plugin=%plugin -plugin-opt=mcpu=gfx1100 %t.bc -o %t.hsaco
// RUN: llvm-nm %t.hsaco | not grep 'sum.clean'
// RUN: %{run} | FileCheck %s --check-prefixes=CHECK,LATE

// CHECK: 3100
// EARLY-DAG: "cu":2,{{.*}}"instructions":{{[0-9][0-9]}},"trace_words":0
// LATE-DAG:  "cu":2,{{.*}}"trace_words":0
// CHECK-DAG: "cu":0,{{.*}}"trace_words":100
// CHECK-DAG: "cu":1,{{.*}}"trace_words":100

#include <sqtt/markers.h>

static __attribute__((device)) int add(int Sum, int Term) {
  sqtt_marker_point("turn");
  return Sum + Term;
}

extern "C" __attribute__((global)) void sum(int *Out, int Count) {
  __attribute__((shared)) volatile int Staged[32];
  int Thread = __builtin_amdgcn_workitem_id_x(), Sum = 0;
  for (int Turn = 0; Turn < Count; ++Turn)
    Sum = add(Sum, Thread);
  Staged[Thread] = Sum;
  Out[__builtin_amdgcn_workgroup_id_x() * 32 + Thread] = Staged[Thread];
}

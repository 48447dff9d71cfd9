// The plugin instruments device code at every level, and leaves the host alone.
// RUN: export SQTT_INSTRUMENT_BARRIERS=1 SQTT_INSTRUMENT_FUNCTIONS=1
// RUN: for level in 0 1 2 3 s; do \
// RUN:   %hip %device --offload-arch=gfx942 -O$level -Werror -DSQTT_ENABLED=1 -fpass-plugin=%plugin %s -o %t.hsaco && \
// RUN:   sqtt funcmap %t.hsaco | FileCheck %s --implicit-check-not=function || exit 1; done
// CHECK-DAG: kernel k(int*)
// CHECK-DAG: scope work
// CHECK-DAG: point barrier

// DEFINE: %{host} = %hip --offload-arch=gfx942 --offload-host-only -cuid=1 -O2 -DSQTT_ENABLED=1 -S -emit-llvm %s
// RUN: %{host} -o %t.plain.ll
// RUN: env SQTT_SCOPE_CU=bad %{host} -fpass-plugin=%plugin -o - | diff %t.plain.ll -
// RUN: %hip --offload-arch=gfx942 --offload-arch=gfx1201 -O2 -DSQTT_ENABLED=1 -fpass-plugin=%plugin -c %s -o %t.o
// RUN: grep -a -o ':work' %t.o | count 2

// AMD's flags reach the plugin, and win over the variables. An older clang reads
// its flags before it loads a pass plugin, but after it loads one of its own.
// RUN: %hip %device --offload-arch=gfx942 -O2 -fpass-plugin=%plugin %s -o %t.hsaco \
// RUN:   %if !llvm-22 %{-fplugin=%plugin%} \
// RUN:   -Xclang -mllvm -Xclang -sqtt-marker-instrument-barriers=0 -Xclang -mllvm -Xclang -sqtt-marker-instrument-memory=1:0
// RUN: sqtt funcmap %t.hsaco | FileCheck %s --check-prefix=FLAGS --implicit-check-not=barrier
// FLAGS: point vmem_store
#include "Inputs/runtime.h"
#include <sqtt/markers.h>

__attribute__((global)) void k(int *p) {
  SQTT_SCOPE("work");
  __builtin_amdgcn_s_barrier();
  *p = 1;
}

int host(int *p) {
  SQTT_SCOPE("only on the host");
  return p[0] + p[1];
}

// Linked units keep their blobs, and a function that both have is summed. Markers go on working.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{compile} = %hip %device --offload-arch=gfx1100 -O2 -fgpu-rdc -gline-tables-only -DSQTT_ENABLED=1 \
// DEFINE:   -Werror -fpass-plugin=%plugin -c -emit-llvm %s
// DEFINE: %{build} = %{compile} -DA -o a.bc && %{compile} -o b.bc && \
// DEFINE:   ld.lld -shared --no-undefined --fatal-warnings -plugin-opt=mcpu=gfx1100 --load-pass-plugin=%plugin a.bc b.bc -o k.hsaco && \
// DEFINE:   sqtt-run k.hsaco --group-size=48 --arg=zeros=192 -o
// RUN: export SQTT_DEFER=1 SQTT_TRACE_ADDRESSES=memory
// RUN: %{build} plain
// RUN: export SQTT_PROFILE_GENERATE=1 && %{build} counted && unset SQTT_PROFILE_GENERATE
// RUN: llvm-nm -D k.hsaco | grep -c __sqtt_profile_ | grep -x 2
// RUN: sqtt profile counted/profile.sqttprof -o k.profdata | FileCheck %s
// CHECK: Counters of 3 functions, from 1 dump.
// CHECK: 96 {{.*}}profile-units.hip:[[#@LINE+14]] clampToForty

// RUN: export SQTT_PROFILE_USE=k.profdata && %{build} used
// RUN: for run in counted used; do cmp plain/arg0.bin $run/arg0.bin && \
// RUN:   sqtt dump --markers $run | FileCheck %s --check-prefix=MARKERS --implicit-check-not=atomic || exit 1; done
// RUN: llvm-dis a.bc -o - | grep '"function_entry_count", i64 48'
// MARKERS-DAG: in_a
// MARKERS-DAG: in_b
// MARKERS-DAG: store
#include <sqtt/markers.h>

__attribute__((device)) unsigned other(unsigned X);

__attribute__((device)) inline unsigned clampToForty(unsigned X) {
  return X < 40 ? X : 40;
}

#ifdef A
extern "C" __attribute__((global)) void k(unsigned *Out) {
  SQTT_SCOPE("in_a");
  unsigned Id = __builtin_amdgcn_workitem_id_x();
  Out[Id] = clampToForty(Id) + other(Id);
}
#else
__attribute__((device)) unsigned other(unsigned X) {
  sqtt_marker_point("in_b");
  return clampToForty(2 * X);
}
#endif

// At -O0 no condition leaves an instrumented loop, because the back end would gather it in a lane
// mask that it can lose in a spill. That holds too if the loop is inlined only by the back end.
// DEFINE: %{ir} = %hip %device --offload-arch=gfx1201 -O0 -DSQTT_ENABLED=1 -Xclang -disable-llvm-passes -S -emit-llvm %s -o -
// RUN: %{ir} | sqtt-opt -passes=sqtt-lower-markers | llc -O0 -stop-before=amdgpu-isel | grep 'lcssa.* = phi i1'
// RUN: %{ir} | sqtt-opt -sqtt-late | llc -O0 -stop-before=amdgpu-isel | FileCheck %s
// RUN: %{ir} -DINLINE=always_inline | sqtt-opt -sqtt-late | llc -O0 -stop-before=amdgpu-isel | FileCheck %s
// CHECK-NOT: lcssa{{.*}} = phi i1
// CHECK:     call i1 @llvm.amdgcn.loop
// CHECK-NOT: lcssa{{.*}} = phi i1
#include <sqtt/markers.h>

#ifndef INLINE
#define INLINE noinline
#endif

static __attribute__((device, INLINE)) void search(unsigned *p) {
  sqtt_marker_point("search");
  for (unsigned turn = p[0]; turn; --turn) {
    if (p[turn] == 1)
      break;
    if (p[turn] == 2)
      return;
  }
  p[0] = 0;
}

extern "C" __attribute__((global)) void k(unsigned *p) { search(p + __builtin_amdgcn_workitem_id_x()); }

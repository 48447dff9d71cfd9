// At -O0 a name passes through stack slots, members, local arrays and wrappers.
// RUN: %hip %device --offload-arch=gfx1100 -O0 -Werror -DSQTT_ENABLED=1 -fpass-plugin=%plugin %s -o %t.0
// RUN: sqtt funcmap %t.0 | FileCheck %s
// RUN: %hip %device --offload-arch=gfx1100 -O3 -Werror -DSQTT_ENABLED=1 -fpass-plugin=%plugin %s -o %t.3
// RUN: sqtt funcmap %t.3 | FileCheck %s --implicit-check-not=unknown
// RUN: %hip %device --offload-arch=gfx1100 -O0 -DSQTT_ENABLED=1 -S -emit-llvm %s -o - \
// RUN:   | sqtt-opt -sqtt-late -o %t.o 2>&1 | count 0
// RUN: sqtt funcmap %t.o | FileCheck %s
#include <sqtt/markers.h>
#define __device__ __attribute__((device))

struct Guard {
  __device__ explicit Guard(const char *name) : kept(name) {
    sqtt_marker_enter(kept);
  }
  __device__ ~Guard() { sqtt_marker_exit(kept); }
  int before = 0;
  const char *kept;
};

// How AMD's first header spells a marker.
extern "C" __device__ void __sqtt_named_marker_point(const char *);
static __device__ inline __attribute__((always_inline)) void
forced(const char *name) {
  __sqtt_named_marker_point(name);
}

// Its own copy keeps a name that no literal reaches, but nothing calls that.
__device__ void exported(const char *name) { forced(name); }

extern "C" __attribute__((global)) void k(int which) {
  // CHECK-DAG: scope guarded
  Guard guard("guarded");
  // CHECK-DAG: point wrapped
  exported("wrapped");
  // CHECK-DAG: point first
  // CHECK-DAG: point second
  const char *name = "first";
  if (which)
    name = "second";
  sqtt_marker_point(name);
  // CHECK-DAG: point left
  // CHECK-DAG: point right
  const char *sides[] = {"left", "right"};
  sqtt_marker_point(sides[which & 1]);
  // CHECK-DAG: 9 point numeric_9
  sqtt_marker_point_id(9);
}

// All inserted code has the location of its cause, and the funcmap has the
// definitions of functions and the inline chains of accesses.
// RUN: cd %S && env SQTT_INSTRUMENT_FUNCTIONS=1 SQTT_INSTRUMENT_BARRIERS=1 SQTT_TRACE_ADDRESSES=memory \
// RUN:   %hip %device --offload-arch=gfx1100 -O2 -gline-tables-only -DSQTT_ENABLED=1 \
// RUN:   -fpass-plugin=%plugin -S -emit-llvm source-locations.hip -o %t.ll
// RUN: grep '!sqtt ' %t.ll > %t.inserted && not grep -v '!dbg' %t.inserted
// RUN: %llc -mcpu=gfx1100 %t.ll -o - | grep -E '\.loc|; marker|asciz.*K:' | grep -B1 -v '\.loc' | FileCheck %s
#include <sqtt/markers.h>

static __attribute__((device)) void put(int *p) { // line 10
  *p = 1;
}

extern "C" __attribute__((global)) void k(int *p) { // line 14
  // CHECK:      source-locations.hip:[[@LINE+2]]:3
  // CHECK-NEXT: ; marker point(id=1) named
  sqtt_marker_point("named");
  // CHECK:      source-locations.hip:[[@LINE+2]]:3
  // CHECK-NEXT: ; marker word
  sqtt_marker_point_id(40);
  // CHECK:      source-locations.hip:[[@LINE+2]]:3
  // CHECK-NEXT: ; marker point(builtin,id=2) barrier
  __builtin_amdgcn_s_barrier();
  // CHECK:      source-locations.hip:10
  // CHECK-NEXT: ; marker enter(function
  // CHECK:      source-locations.hip:11:6
  // CHECK-NEXT: ; marker address
  // CHECK:      source-locations.hip:12:1
  // CHECK-NEXT: ; marker exit(function
  // CHECK: "F:3:_ZL3putPi@source-locations.hip:10\nK:k@source-locations.hip:14\n
  // CHECK-SAME: P:4:addr_trace_store@source-locations.hip:11 -> source-locations.hip:[[@LINE+1]]\n
  put(p);
}

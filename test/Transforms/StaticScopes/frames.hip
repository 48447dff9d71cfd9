// A symbolizer finds each instruction in the frames of its scopes, with its own line.
// RUN: env SQTT_MARKER_MODE=static SQTT_INSTRUMENT_FUNCTIONS=3 %hip %device --offload-arch=gfx942 -O2 \
// RUN:   -Werror -gline-tables-only -DSQTT_ENABLED=1 -fpass-plugin=%plugin %s -o %t.hsaco
// RUN: %scopes list %t.hsaco | FileCheck %s --implicit-check-not=s_ttracedata
// RUN: llvm-readelf -S %t.hsaco | not grep sqtt_funcmap

// RUN: llvm-dwarfdump %t.hsaco | FileCheck %s --check-prefix=DWARF --implicit-check-not=DW_AT_linkage_name
// DWARF: DW_AT_name ("sqtt.scope:load: 50% @ \303\251")
#include <sqtt/markers.h>
#define DEVICE static __attribute__((device))

DEVICE float wave(float x) {
  SQTT_SCOPE("sine");
  return __builtin_amdgcn_sinf(x * x + 1) * x + 2;
}

DEVICE __attribute__((noinline)) float apart(float x) { return x + 1; }

// A user's own guard opens its scope in the function that declares it.
struct Phase {
  __attribute__((device)) Phase(const char *name) { sqtt_marker_enter(name); }
  __attribute__((device)) ~Phase() { sqtt_marker_exit(""); }
};

// This scope begins and ends in the wrapper, so its frame is inside the wrapper's.
DEVICE void store(const char *name, float *to, float x) {
  sqtt_marker_enter(name);
  *to = x;
  sqtt_marker_exit(name);
}

extern "C" __attribute__((global)) void k(float *p) {
  p += __builtin_amdgcn_workitem_id_x();
  sqtt_marker_enter("load: 50% @ é");
  float x = *p;
  sqtt_marker_exit("");
  // CHECK: global_load_dword k@[[@LINE-3]] > sqtt.scope:load: 50% @ é@[[@LINE-2]]{{$}}
  {
    sqtt::ScopedMarker outer("outer");
    Phase inner("inner");
    x = wave(x);
    // CHECK: v_sin_f32_e32 k@[[@LINE-3]] > sqtt.scope:outer@[[@LINE-2]] > sqtt.scope:inner@[[@LINE-1]]
    // CHECK-SAME: > wave@12 > sqtt.function:_ZL4wavef@13 > sqtt.scope:sine@14{{$}}
    x = apart(x);
    // CHECK: s_swappc_b64 k@{{[0-9]+}} > sqtt.scope:outer@{{[0-9]+}} > sqtt.scope:inner@[[@LINE-1]]{{$}}
  }
  x = __builtin_amdgcn_cosf(x);
  // CHECK: v_cos_f32_e32 k@[[@LINE-1]]{{$}}
  store("result", p, x);
  // CHECK: global_store_dword k@[[@LINE-1]] > store@27 > sqtt.scope:result@28{{$}}
}

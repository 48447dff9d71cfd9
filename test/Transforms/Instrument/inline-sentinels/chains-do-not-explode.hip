// Each function calls the next twice. Inlining all would give 2^24 markers.
// RUN: %hip %device --offload-arch=gfx1100 -O1 -DSQTT_ENABLED=1 -fpass-plugin=%plugin -S %s -o - \
// RUN:   | grep -c s_ttracedata | FileCheck %s --check-prefix=MARKED
// MARKED: {{^}}25{{$}}

// Wrappers are inlined only up to a size. The rest find the name at run time.
// RUN: %hip %device --offload-arch=gfx1100 -O1 -DSQTT_ENABLED=1 -DWRAPPERS -Xclang -disable-llvm-passes -S -emit-llvm %s -o - \
// RUN:   | %instrument 2>&1 | FileCheck %s --check-prefix=WRAPPED --implicit-check-not=warning
// WRAPPED: c"K:k\0AP:1:deep\0A\00"
#include <sqtt/markers.h>

template <int Depth>
static __attribute__((device, noinline)) void level(const char *name) {
#ifdef WRAPPERS
  sqtt_marker_point(name);
#else
  sqtt_marker_point("level");
#endif
  if constexpr (Depth > 0) {
    level<Depth - 1>(name);
    level<Depth - 1>(name);
  }
}

extern "C" __attribute__((global)) void k() { level<24>("deep"); }

// The guard closes its scope once in a wave, however its lanes leave the block.
// RUN: %hip %device --offload-arch=gfx1100 -O2 -Werror -DSQTT_ENABLED=1 -fpass-plugin=%plugin -S %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='; marker'
// CHECK: ; marker enter(id=1) guarded
// CHECK: s_or_b32 exec_lo, exec_lo
// CHECK: ; marker exit

// RUN: %hip %device --offload-arch=gfx1100 -O2 -cuid=1 -DWITHOUT_GUARD -S %s -o %t.plain
// RUN: %hip %device --offload-arch=gfx1100 -O2 -cuid=1 -S %s -o - | diff %t.plain -
#include <sqtt/markers.h>

extern "C" __attribute__((global)) void k(int *p, unsigned n) {
#ifndef WITHOUT_GUARD
  sqtt::ScopedMarker guard("guarded");
#endif
  unsigned t = __builtin_amdgcn_workitem_id_x();
  if (t >= n)
    return;
  p[t] = 1;
}

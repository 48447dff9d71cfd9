// Without the passes, units agree on an id however they are linked: as one module, as several
// that the link compiles apart, or as finished objects.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{compile} = %hip %device --offload-arch=gfx942 -fgpu-rdc -O2 -DSQTT_ENABLED=1 -c -emit-llvm %s
// DEFINE: %{link} = ld.lld -shared --no-undefined --gc-sections -plugin-opt=mcpu=gfx942 -o k.hsaco
// DEFINE: %{check} = sqtt funcmap k.hsaco | sort -k2 | FileCheck %s
// RUN: %{compile} -DA -o a.bc && %{compile} -o b.bc
// RUN: %{link} a.bc b.bc && %{check}
// RUN: %{link} a.bc b.bc --lto-partitions=2 && %{check}
// RUN: opt --thinlto-bc a.bc -o a.thin && opt --thinlto-bc b.bc -o b.thin
// RUN: %{link} a.thin b.thin && %{check}
// RUN: llc -filetype=obj a.bc -o a.o && llc -filetype=obj b.bc -o b.o
// RUN: %{link} a.o b.o && %{check}
// CHECK:      point in_a
// CHECK-NEXT: point 1 in_b
// CHECK-NEXT: scope both
// CHECK-NOT:  both
#include <sqtt/markers.h>

#ifdef A
extern "C" __attribute__((global)) void a() {
  sqtt_marker_point("in_a");
  SQTT_SCOPE("both");
}
#else
extern "C" __attribute__((global)) void b(unsigned x) {
  SQTT_SCOPE("both");
  sqtt_marker_data("in_b", x);
}
#endif

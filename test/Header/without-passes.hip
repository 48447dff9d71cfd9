// Markers with literal names need no passes: the assembler numbers them and writes the funcmap.
// DEFINE: %{build} = %hip %device -DSQTT_ENABLED=1 -Wall -Wextra -Werror -Xoffload-linker --gc-sections %s
// RUN: for cpu in gfx90a gfx942 gfx1010 gfx1030 gfx1100 gfx1201; do for level in 0 2; do \
// RUN:   %{build} --offload-arch=$cpu -O$level -o %t.hsaco && \
// RUN:   sqtt funcmap --json %t.hsaco | grep '"name"' | sort | FileCheck %s || exit 1; done; done
// CHECK:      "name": "a \"b\" \\ 5%25 @ {|} $0;\r\né "
// CHECK-NEXT: "name": "joined"
// CHECK-NEXT: "name": "kept in a constant"
// CHECK-NEXT: "name": "load"
// CHECK-NEXT: "name": "load"
// CHECK-NEXT: "name": "{{(x123456789){12}x1234567}}"
// CHECK-NOT:  "name"

// The passes give the same names.
// RUN: %{build} --offload-arch=gfx942 -O2 -fpass-plugin=%plugin -o %t.hsaco
// RUN: sqtt funcmap --json %t.hsaco | grep '"name"' | grep -v -e '"k"' -e numeric | sort | FileCheck %s

// Each word that goes through M0 has its wait, a numeric marker's too.
// RUN: %{build} --offload-arch=gfx1100 -O2 -o %t.hsaco
// RUN: llvm-objdump -d %t.hsaco | grep -B1 -w s_ttracedata | FileCheck %s --check-prefix=WAIT --implicit-check-not=s_
// WAIT-COUNT-8: s_nop 3{{.*[[:space:]]+}}s_ttracedata

// A name that is too long, or is no literal, fails to link without the passes.
// RUN: not %{build} --offload-arch=gfx942 -O2 -DLAST='"x" LONGEST' -o %t.hsaco 2>&1 | FileCheck %s --check-prefix=UNDEFINED
// RUN: not %{build} --offload-arch=gfx942 -O2 -DLAST='*p ? "a" : "b"' -o %t.hsaco 2>&1 | FileCheck %s --check-prefix=UNDEFINED
// UNDEFINED: undefined {{.*}}symbol: sqtt_marker_point
#include <sqtt/markers.h>

#define FORTY "x123456789x123456789x123456789x123456789"
#define LONGEST FORTY FORTY FORTY "x1234567"
#ifndef LAST
#define LAST LONGEST
#endif
constexpr const char *Constant = "kept in a constant";

extern "C" __attribute__((global)) void k(unsigned *p) {
  SQTT_SCOPE("load");
  sqtt_marker_point("load");
  sqtt_marker_data("a \"b\" \\ 5%25 @ {|} $0;\r\né ", p[0]);
  sqtt_marker_enter("join" "ed");
  sqtt_marker_point(Constant);
  sqtt_marker_exit("joined");
  sqtt_marker_point_id(p[1] & 7);
  sqtt_marker_point(LAST);
}

// Units linked with -fgpu-rdc need their ids given out at the link, which must keep the funcmap.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{flags} = --offload-arch=gfx942 -fgpu-rdc %device -nogpulib
// DEFINE: %{compile} = %hip %{flags} -DSQTT_ENABLED=1 -c -emit-llvm %s
// DEFINE: %{link} = ld.lld -shared --no-undefined --gc-sections -plugin-opt=mcpu=gfx942 a.bc b.bc -o k.hsaco

// RUN: for level in 0 3; do \
// RUN:   export SQTT_DEFER=1 SQTT_INSTRUMENT_BARRIERS=1 && \
// RUN:   %{compile} -O$level -fpass-plugin=%plugin -DA -o a.bc && %{compile} -O$level -fpass-plugin=%plugin -o b.bc && \
// RUN:   unset SQTT_DEFER SQTT_INSTRUMENT_BARRIERS && \
// RUN:   %{link} --lto-O$level --load-pass-plugin=%plugin --fatal-warnings && \
// RUN:   sqtt funcmap k.hsaco | FileCheck %s --check-prefixes=CHECK,STORED || exit 1; done
// CHECK-DAG: scope in_a
// CHECK-DAG: point 1 in_b
// CHECK-DAG: point passed
// STORED-DAG: point barrier

// RUN: not %{link} 2>&1 | FileCheck %s --check-prefix=FORGOTTEN
// FORGOTTEN: undefined hidden symbol: __sqtt_late_passes_missing__link_with_load_pass_plugin

// The plugin in the link alone does the whole job.
// RUN: %{compile} -O2 -DA -o a.bc && %{compile} -O2 -o b.bc
// RUN: %{link} --load-pass-plugin=%plugin
// RUN: sqtt funcmap k.hsaco | FileCheck %s

// A deferred unit is numbered round one that is finished.
// RUN: %{compile} -O2 -fpass-plugin=%plugin -DA -o a.bc
// RUN: env SQTT_DEFER=1 %{compile} -O2 -fpass-plugin=%plugin -o b.bc
// RUN: %{link} --load-pass-plugin=%plugin
// RUN: sqtt funcmap k.hsaco | FileCheck %s

// Units that were each numbered alone would clash, so their link fails.
// RUN: %{compile} -O2 -fpass-plugin=%plugin -w -o b.bc
// RUN: not %{link} --load-pass-plugin=%plugin 2>&1 | FileCheck %s --check-prefix=CLASH
// RUN: not %{link} 2>&1 | FileCheck %s --check-prefix=CLASH
// CLASH: duplicate symbol: __sqtt_marker_ids__link_several_units_with_sqtt_cc_or_SQTT_DEFER_and_full_LTO

// So does ThinLTO, which numbers each deferred unit alone.
// RUN: env SQTT_DEFER=1 %{compile} -O2 -fpass-plugin=%plugin -DA -o - | opt --thinlto-bc -o a.bc
// RUN: env SQTT_DEFER=1 %{compile} -O2 -fpass-plugin=%plugin -o - | opt --thinlto-bc -o b.bc
// RUN: not %{link} --load-pass-plugin=%plugin 2>&1 | FileCheck %s --check-prefix=CLASH

// Units without markers have no ids, and link with one that has.
// RUN: %{compile} -O2 -fpass-plugin=%plugin -DA -o a.bc
// RUN: %{compile} -O2 -fpass-plugin=%plugin -USQTT_ENABLED -o b.bc
// RUN: %{compile} -O2 -fpass-plugin=%plugin -USQTT_ENABLED -DA -Dk=other -o c.bc
// RUN: %{link} c.bc && sqtt funcmap k.hsaco | FileCheck %s --check-prefix=ONE
// ONE-DAG: scope in_a
// ONE-DAG: other
#include <sqtt/markers.h>

__attribute__((device)) void work(unsigned x, const char *name);

#ifdef A
extern "C" __attribute__((global)) void k(unsigned x) {
  SQTT_SCOPE("in_a");
  work(x, "passed");
}
#else
__attribute__((device)) void work(unsigned x, const char *name) {
  sqtt_marker_data("in_b", x);
  __builtin_amdgcn_s_barrier();
  sqtt_marker_point(name);
}
#endif

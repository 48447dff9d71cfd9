// A unit that is numbered alone may give out the id of another unit's numeric marker, so their link
// fails. Units that have only numeric markers link with each other.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{compile} = %hip %device --offload-arch=gfx942 -fgpu-rdc -O2 -DSQTT_ENABLED=1 -c -emit-llvm %s
// DEFINE: %{link} = ld.lld -shared --no-undefined --gc-sections -plugin-opt=mcpu=gfx942 -o k.hsaco
// RUN: %{compile} -Dk=named -DNAMED -fpass-plugin=%plugin -o named.bc
// RUN: for unit in a b; do %{compile} -Dk=$unit -o header-$unit.bc && \
// RUN:   %{compile} -Dk=$unit -fpass-plugin=%plugin -o passes-$unit.bc || exit 1; done

// RUN: for numeric in header-a.bc passes-a.bc; do for parts in 1 4; do \
// RUN:   not %{link} --lto-partitions=$parts named.bc $numeric 2>&1 | grep __sqtt_marker_ids || exit 1; done; done
// RUN: not %{link} --load-pass-plugin=%plugin named.bc header-a.bc 2>&1 | grep 'numeric id 1 is the id of another marker'

// RUN: for parts in 1 4; do %{link} --lto-partitions=$parts header-a.bc header-b.bc && \
// RUN:   %{link} --lto-partitions=$parts passes-a.bc passes-b.bc || exit 1; done

// A deferred unit is numbered round the numeric ids.
// RUN: env SQTT_DEFER=1 %{compile} -Dk=named -DNAMED -fpass-plugin=%plugin -o deferred.bc
// RUN: for numeric in header-a.bc passes-a.bc; do %{link} --load-pass-plugin=%plugin deferred.bc $numeric && \
// RUN:   sqtt funcmap k.hsaco | FileCheck %s || exit 1; done
// CHECK-DAG: 1 point numeric_1
// CHECK-DAG: 2 scope named
#include <sqtt/markers.h>

extern "C" __attribute__((global)) void k() {
#ifdef NAMED
  SQTT_SCOPE("named");
#else
  sqtt_marker_point_id(1);
#endif
}

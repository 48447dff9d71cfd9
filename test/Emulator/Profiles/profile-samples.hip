// A trace of 2 waves and 24 trips gives 48 runs of the loop's body, whatever became of the loop.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{hip} = %hip %device --offload-arch=gfx942 -O2 %s
// DEFINE: %{lines} = -gline-tables-only -fdebug-info-for-profiling
// DEFINE: %{run} = sqtt-run k.hsaco --group-size=128 --arg=zeros=512 --arg=u32=24 -o run
// RUN: for form in '-DUNROLL=1' '-DUNROLL=4' '-DUNROLL=24 -DTRIPS=24'; do \
// RUN:   %{hip} %{lines} $form -o k.hsaco && %{run} && sqtt profile run -o k.prof && \
// RUN:   llvm-profdata merge --sample --text k.prof | FileCheck %s || exit 1; done
// CHECK: k:{{[0-9]+}}:2{{$}}
// CHECK: {{^}} 1: _ZL4fillPVjj:
// CHECK: {{^}}  3: 48{{$}}

// Clang turns that into weights, and so does the pass, from either form of the file. LLVM adds 1 to
// each count, so they are not quite 1 to 23.
// RUN: %{hip} %{lines} -DUNROLL=1 -o k.hsaco && %{run} && sqtt profile run -o k.prof
// RUN: llvm-profdata merge --sample --text k.prof -o k.txt
// DEFINE: %{ir} = %{hip} %{lines} -DUNROLL=1 -Werror -S -emit-llvm -o -
// DEFINE: %{weighed} = awk '/branch_weights/ { r = $7 / $5 } END { exit !(r > 10 && r < 25) }'
// RUN: %{ir} -Xclang -fprofile-sample-use=k.prof | %{weighed}
// RUN: for file in k.prof k.txt; do env SQTT_PROFILE_USE=$file %{ir} -fpass-plugin=%plugin | %{weighed} || exit 1; done

// Samples of other lines are stale.
// RUN: sed -E 's/^ ([0-9])/ 7\1/' k.txt > stale.txt
// RUN: env SQTT_PROFILE_USE=stale.txt %{ir} -Wno-error -fpass-plugin=%plugin 2> said | not grep '!prof'
// RUN: grep 'warning: .*"stale.txt" is stale for "k"' said
// So are those of an inlined function in which a statement has moved the loop.
// RUN: sed 's/^#pragma unroll UNROLL/*Slot = 1;\n&/' %s > moved.hip
// RUN: env SQTT_PROFILE_USE=k.prof %hip %device --offload-arch=gfx942 -O2 %{lines} -DUNROLL=1 -fpass-plugin=%plugin \
// RUN:   moved.hip -o moved.hsaco 2>&1 | grep 'warning: .* is stale for "k"'
// RUN: env SQTT_PROFILE_USE=k.prof %{hip} -DUNROLL=1 -fpass-plugin=%plugin -o k.hsaco 2>&1 | grep 'warning: .*without debug information'

// Debug information that falls short is named, and nothing is written.
// RUN: %{run} && not sqtt profile run -o no.prof 2>&1 | FileCheck %s --check-prefixes=NONE,FLAGS
// RUN: %{hip} -DUNROLL=1 -O0 -gline-tables-only -o k.hsaco && %{run}
// RUN: not sqtt profile run -o no.prof 2>&1 | FileCheck %s --check-prefixes=TABLES,FLAGS
// RUN: test ! -e no.prof
// NONE:   error: 'run': its code has no line tables
// TABLES: error: {{.*}}code_object{{.*}}DW_AT_decl_line
// FLAGS-SAME: -gline-tables-only -fdebug-info-for-profiling
// RUN: sqtt profile run --assume-declarations -o k.prof && llvm-profdata merge --sample --text k.prof | grep -x ' 3: 48'

#ifndef TRIPS
#define TRIPS Count
#endif
static __attribute__((device)) void fill(volatile unsigned *Slot, unsigned Count) {
#pragma unroll UNROLL
  for (unsigned I = 0; I < TRIPS; ++I)
    *Slot = I;
}

extern "C" __attribute__((global)) void k(unsigned *Out, unsigned Count) {
  fill(Out + __builtin_amdgcn_workitem_id_x(), Count);
}

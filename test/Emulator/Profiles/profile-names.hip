// A local function's record does not depend on the command line, and its copies in two units add up.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s a.hip && cp %s b.hip
// DEFINE: %{hip} = %hip %device --offload-arch=gfx1100 -O2 -Werror -fpass-plugin=%plugin
// RUN: for unit in a b; do env SQTT_PROFILE_GENERATE=1 %{hip} $unit.hip -o $unit.hsaco && \
// RUN:   sqtt-run $unit.hsaco --group-size=32 --arg=zeros=128 -o $unit || exit 1; done
// RUN: sqtt profile a/profile.sqttprof b/profile.sqttprof -o k.profdata | FileCheck %s
// CHECK: Counters of 2 functions, from 2 dumps.
// CHECK: No two-way branch split a wave.
// CHECK-NEXT: Not measured: whether a switch split a wave (1 ran).
// RUN: env SQTT_PROFILE_USE=k.profdata %{hip} $PWD/a.hip -S -emit-llvm -o - | FileCheck %s --check-prefix=IR
// IR: define internal {{.*}}choose{{.*}} !prof [[COUNT:![0-9]+]]
// IR: [[COUNT]] = !{!"function_entry_count", i64 64}

// RUN: sed 's/^extern "C"/static/; $a void *use() { return (void *)k; }' a.hip > local.hip
// RUN: env SQTT_PROFILE_GENERATE=1 %{hip} -fgpu-rdc -cuid=1 local.hip -c -emit-llvm -o local.bc
// RUN: ld.lld -shared -plugin-opt=mcpu=gfx1100 local.bc -o local.hsaco
// RUN: sqtt-run local.hsaco --arg=zeros=256 -o local && sqtt profile local/profile.sqttprof -o local.profdata
// RUN: env SQTT_PROFILE_USE=local.profdata %{hip} -fgpu-rdc -cuid=2 local.hip -S -emit-llvm -o - | grep 'intern.* !prof'

// Counters are not the kernel's accesses, even when LLVM has merged two of them.
// RUN: env SQTT_PROFILE_GENERATE=1 %{hip} a.hip -S -emit-llvm -o - | sed -E 's/, !sqtt[.a-z]* ![0-9]+//' > untagged.ll
// RUN: grep atomicrmw untagged.ll && sqtt-opt -sqtt-print-memory-accesses -disable-output untagged.ll 2>&1 | not grep atomic

static __attribute__((device, noinline)) void choose(volatile unsigned *Slot, unsigned Id) {
  switch (Id & 3) {
  case 0:
    *Slot = 1;
    break;
  case 1:
    *Slot += 2;
  }
}

extern "C" __attribute__((global)) void k(unsigned *Out) {
  unsigned Id = __builtin_amdgcn_workitem_id_x();
  choose(Out + Id, Id);
}

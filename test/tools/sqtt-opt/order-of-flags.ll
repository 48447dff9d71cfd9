; Flags and -passes run in the order given, and -O3 alone plants nothing.
; RUN: export SQTT_INSTRUMENT_FUNCTIONS=1
; RUN: sqtt-opt -mcpu=gfx942 -sqtt-early -O3 -sqtt-late %s | FileCheck %s --check-prefix=BEFORE
; RUN: sqtt-opt -mcpu=gfx942 -sqtt-early -passes='default<O3>' -sqtt-late %s | FileCheck %s --check-prefix=BEFORE
; RUN: sqtt-opt -mcpu=gfx942 -O3 -sqtt-early -sqtt-late %s | FileCheck %s --check-prefix=AFTER
; RUN: sqtt-opt -mcpu=gfx942 -O3 < %s | FileCheck %s --check-prefix=PLAIN --implicit-check-not=sqtt --implicit-check-not=asm
; BEFORE: c"F:1:inlined\0AK:k\0A\00"
; AFTER:  c"K:k\0A\00"
; PLAIN:  store i32 1
define internal void @inlined(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  call void @inlined(ptr addrspace(1) %p)
  ret void
}

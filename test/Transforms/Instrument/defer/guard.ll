; A deferred unit refers to a symbol that only the late passes can remove.
; RUN: sqtt-opt -mcpu=gfx942 -sqtt-early -passes=sqtt-defer -sqtt-defer %s -o %t.bc
; RUN: llc -mcpu=gfx942 -filetype=obj %t.bc -o %t.o
; RUN: not ld.lld -shared --gc-sections %t.o -o %t.hsaco 2>&1 | FileCheck %s
; CHECK: error: undefined hidden symbol: __sqtt_late_passes_missing
; RUN: sqtt-opt -sqtt-late %t.bc -o %t.o
; RUN: ld.lld -shared %t.o -o %t.hsaco
; RUN: sqtt funcmap %t.hsaco | FileCheck %s --check-prefix=DONE
; DONE: 1 point p
define amdgpu_kernel void @k() {
  call void asm sideeffect "; sqtt.point p", ""()
  ret void
}

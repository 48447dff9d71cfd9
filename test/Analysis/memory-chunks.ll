; A chunk ends when it is full, at the other kind, after a gap, and with its block.
; RUN: sqtt-opt -sqtt-print-memory-chunks -sqtt-marker-instrument-memory=2:1 -disable-output %s 2>&1 | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK:      Memory chunks of "f":
; CHECK-NEXT:   %kinds: vmem_load of 2
; CHECK-NEXT:   %kinds: vmem_store of 1
; CHECK-NEXT:   %kinds: vmem_load of 2
; CHECK-NEXT:   %kinds: vmem_load of 1
; CHECK-NEXT:   %gaps: vmem_load of 1
; CHECK-NEXT:   %gaps: vmem_load of 2
; CHECK-NEXT:   %gaps: vmem_store of 2
; CHECK-NOT:  {{.}}
define void @f(ptr %p, ptr addrspace(3) %lds) {
kinds:
  %a = load i32, ptr %p
  %b = load i32, ptr %p
  store i32 0, ptr %p
  %c = load i32, ptr %p
  %d = load i32, ptr %p
  %e = load i32, ptr %p
  br label %gaps
gaps:
  %f = load i32, ptr %p
  %two = add i32 %f, 1
  store i32 %two, ptr addrspace(3) %lds
  %g = load i32, ptr %p
  %one = add i32 %g, 1
  call void asm sideeffect "; sqtt.point no gap", ""()
  %h = load i32, ptr %p
  %i = atomicrmw add ptr %p, i32 1 monotonic
  store i32 0, ptr %p
  ret void
}

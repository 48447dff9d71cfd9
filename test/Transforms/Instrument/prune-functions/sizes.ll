; A scope goes, with its inlined copies, if its function has shrunk.
; RUN: sqtt-opt -sqtt-mark-functions -passes='always-inline,function(instcombine)' -sqtt-marker-instrument-functions=2 %s -o %t.ll
; RUN: sqtt-opt -sqtt-prune-functions -pass-remarks-missed=sqtt %t.ll 2>&1 | FileCheck %s --implicit-check-not='function) shrinks"'
; CHECK: skipped function "shrinks": pruned, since its size is now 1, which is not above 2

; One that is gone is judged by the size that it had.
; RUN: sqtt-opt -passes='sqtt-prune-functions<instrument-functions=3>' %t.ll | FileCheck %s --check-prefix=HIGHER
; HIGHER-NOT: sideeffect

; One that has grown past the threshold is marked late.
; RUN: sqtt-opt -sqtt-late -mcpu=gfx942 %t.ll | FileCheck %s --check-prefix=LATE
; LATE: c"F:1:vanishes\0AF:2:grows\0AK:k\0A\00"
target triple = "amdgcn-amd-amdhsa"

define i32 @shrinks(i32 %x) alwaysinline {
  %a = add i32 %x, 1
  %b = sub i32 %a, 1
  ret i32 %b
}

define internal void @vanishes(ptr %p) alwaysinline {
  store volatile i32 1, ptr %p
  store volatile i32 2, ptr %p
  ret void
}

define void @grows(ptr %p) {
  call void @vanishes(ptr %p)
  ret void
}

; CHECK-LABEL: @k(
; CHECK-NEXT:    "; sqtt.enter(function,unit={{[0-9]+}}) vanishes"
; CHECK:         "; sqtt.exit(function,unit={{[0-9]+}}) vanishes"
define amdgpu_kernel void @k(ptr %p) {
  %v = call i32 @shrinks(i32 1)
  call void @vanishes(ptr %p)
  ret void
}

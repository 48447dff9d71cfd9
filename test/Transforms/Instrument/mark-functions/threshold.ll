; A function is marked if its size is above the threshold, under either model.
; RUN: sqtt-opt -sqtt-mark-functions -sqtt-marker-instrument-functions=2 %s | FileCheck %s --check-prefix=COUNT --implicit-check-not='sideeffect'
; RUN: sqtt-opt -passes='sqtt-mark-functions<instrument-functions=cost:10>' %s | FileCheck %s --check-prefix=COST --implicit-check-not='sideeffect'
; RUN: env SQTT_INSTRUMENT_FUNCTIONS=cost:11 sqtt-opt -sqtt-mark-functions -pass-remarks-missed=sqtt %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=NONE --implicit-check-not='sideeffect'
; NONE: skipped function "load": its size, 11, is not above 11
; NONE: skipped function "sum": its size, 3, is not above 11
target triple = "amdgcn-amd-amdhsa"

; COST-LABEL: @load(
; COST-NEXT:    sideeffect "; sqtt.enter(function) load"
; COST-NEXT:    load i32
; COST-NEXT:    sideeffect "; sqtt.exit(function) load"
define i32 @load(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; A call to it may no longer be merged, moved or deleted.
; COUNT:      ; Function Attrs: convergent memory(inaccessiblemem: readwrite)
; COUNT-NEXT: @sum(
; COUNT-NEXT:   alloca
; COUNT-NEXT:   sideeffect "; sqtt.enter(function) sum"
; COUNT:        sideeffect "; sqtt.exit(function) sum"
; COUNT-NEXT:   ret i32
define i32 @sum(i32 %x) speculatable memory(none) {
  %slot = alloca i32, addrspace(5)
  %y = add i32 %x, 1
  %z = add i32 %y, %x
  ret i32 %z
}

; COUNT:      ; Function Attrs: convergent memory(inaccessiblemem: readwrite)
; COUNT-NEXT: @kernel(
define amdgpu_kernel void @kernel() memory(none) {
  %a = call i32 @sum(i32 1) memory(none)
  %b = call i32 @sum(i32 1)
  ret void
}

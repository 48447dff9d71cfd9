; Processors, named values and the endings of files match in any case.

; RUN: for flags in '-sqtt-late -mcpu=GFX1100 -filetype=ASM' '-passes=sqtt-late<cpu=GFX1100;trace-addresses=Memory+LDS>' \
; RUN:   '-sqtt-late -mcpu=Gfx90A -sqtt-marker-instrument-functions=Cost:5'; do \
; RUN:   sqtt-opt %s $flags > %t && sqtt-opt %s ${flags,,} | cmp - %t || exit 1; done
; RUN: sqtt-opt %s -mcpu=GFX1100 -o %t.S && FileCheck %s < %t.S
; CHECK: .amdgcn_target "amdgcn-amd-amdhsa--gfx1100"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}

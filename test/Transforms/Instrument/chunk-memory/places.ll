; A point follows the last access of each chunk. A copy ends two.
; RUN: env SQTT_INSTRUMENT_MEMORY=2:0 sqtt-opt -sqtt-chunk-memory -pass-remarks-missed=sqtt %s 2>&1 | FileCheck %s
; RUN: sqtt-opt -passes='sqtt-chunk-memory<instrument-memory=2:0>,sqtt-chunk-memory' %s | FileCheck %s --check-prefix=IR

; CHECK: skipped llvm.amdgcn.s.buffer.load.i32: it is a scalar load
; CHECK: vmem_load
; IR-LABEL: @k(
; IR-NEXT: load
; IR-NEXT: load
; IR-NEXT: "; sqtt.point(builtin) vmem_load"
; IR-NEXT: @llvm.memcpy
; IR-NEXT: "; sqtt.point(builtin) vmem_load"
; IR-NEXT: "; sqtt.point(builtin) vmem_store"
; IR-NEXT: store i32 %a, ptr addrspace(3)
; IR-NEXT: s.buffer.load
; IR-NEXT: ret void
define amdgpu_kernel void @k(ptr %p, ptr %q, ptr addrspace(3) %lds, <4 x i32> %r) {
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  call void @llvm.memcpy.p0.p0.i32(ptr %p, ptr %q, i32 16, i1 false)
  store i32 %a, ptr addrspace(3) %lds
  %c = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %r, i32 0, i32 0)
  ret void
}

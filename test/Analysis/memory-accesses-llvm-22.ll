; The intrinsics that older versions of LLVM lack get their kinds of record too.
; REQUIRES: llvm-22
; RUN: sqtt-opt -sqtt-print-memory-accesses -disable-output %s 2>&1 | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: Memory accesses of "intrinsics":
; CHECK-NEXT: ds.bpermute.fi.b32: addr_trace_ds_bpermute
; CHECK-NEXT: global.store.async.from.lds.b32: addr_trace_lds_load
; CHECK-NEXT: global.store.async.from.lds.b32: addr_trace_store
define void @intrinsics(ptr addrspace(1) %global, ptr addrspace(3) %lds, i32 %i) {
  %a = call i32 @llvm.amdgcn.ds.bpermute.fi.b32(i32 %i, i32 1)
  call void @llvm.amdgcn.global.store.async.from.lds.b32(ptr addrspace(1) %global, ptr addrspace(3) %lds, i32 0, i32 0)
  ret void
}

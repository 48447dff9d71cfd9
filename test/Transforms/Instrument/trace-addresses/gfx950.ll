; The accesses that came with gfx950 get records.
; REQUIRES: llvm-20
; RUN: env SQTT_TRACE_ADDRESSES=memory,lds sqtt-opt -mcpu=gfx950 -sqtt-trace-addresses %s | FileCheck %s --implicit-check-not=sideeffect
; RUN: env SQTT_TRACE_ADDRESSES=memory,lds %instrument -mcpu=gfx950 %s | %llc -mcpu=gfx950 -filetype=obj -o %t.o
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @wide_to_lds(
; CHECK:         sideeffect "; sqtt.address(add=32) addr_trace_load", "v"(ptr addrspace(1) %p)
; CHECK:         [[LANE:%.*]] = call i32 @llvm.amdgcn.mbcnt.hi
; CHECK-NEXT:    [[BYTES:%.*]] = mul i32 [[LANE]], 16
; CHECK-NEXT:    [[SLOT:%.*]] = getelementptr i8, ptr addrspace(3) %lds, i32 [[BYTES]]
; CHECK-NEXT:    sideeffect "; sqtt.address(add=32) addr_trace_lds_store", "v"(ptr addrspace(3) [[SLOT]])
define amdgpu_kernel void @wide_to_lds(ptr addrspace(1) %p, ptr addrspace(3) %lds) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %p, ptr addrspace(3) %lds, i32 16, i32 32, i32 0)
  ret void
}

; CHECK-LABEL: @transposed(
; CHECK:         sideeffect "; sqtt.address addr_trace_lds_load", "v"(ptr addrspace(3) %lds)
define amdgpu_kernel void @transposed(ptr addrspace(3) %lds) {
  %v = call <4 x i16> @llvm.amdgcn.ds.read.tr16.b64.v4i16(ptr addrspace(3) %lds)
  ret void
}

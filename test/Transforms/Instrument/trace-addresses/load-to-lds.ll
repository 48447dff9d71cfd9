; load.to.lds gets a record for each side, and a narrow lane still fills 4 bytes.
; REQUIRES: llvm-21
; RUN: env SQTT_TRACE_ADDRESSES=memory,lds sqtt-opt -mcpu=gfx950 -sqtt-trace-addresses %s | FileCheck %s --implicit-check-not=sideeffect
; RUN: env SQTT_TRACE_ADDRESSES=memory,lds %instrument -mcpu=gfx950 %s | %llc -mcpu=gfx950 -filetype=obj -o %t.o
; RUN: env SQTT_INSTRUMENT_MEMORY=1:0 sqtt-opt -sqtt-chunk-memory %s | grep 'sideeffect.*vmem_' | count 1
target triple = "amdgcn-amd-amdhsa"

; CHECK: sideeffect "; sqtt.address addr_trace_load"
; CHECK: mul i32 {{.*}}, 4
; CHECK: sideeffect "; sqtt.address addr_trace_lds_store"
define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(3) %lds) {
  call void @llvm.amdgcn.load.to.lds.p1(ptr addrspace(1) %p, ptr addrspace(3) %lds, i32 2, i32 0, i32 0)
  ret void
}

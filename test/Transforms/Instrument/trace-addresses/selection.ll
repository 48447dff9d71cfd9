; `memory` and `lds` each choose their own accesses, and no block is split.
; RUN: env SQTT_TRACE_ADDRESSES=memory sqtt-opt -sqtt-trace-addresses -pass-remarks-missed=sqtt %s 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=CHECK,MEMORY --implicit-check-not=sideeffect
; RUN: sqtt-opt -passes='sqtt-trace-addresses<trace-addresses=lds>,sqtt-trace-addresses' %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,LDS --implicit-check-not=sideeffect
; RUN: env SQTT_TRACE_ADDRESSES=memory,lds %instrument -mcpu=gfx942 %s | FileCheck %s --check-prefix=LATE --implicit-check-not=' br '
; LATE: W:64\0AP:1:addr_trace_load\0AR:1:extra_payload_count=130\0AP:2:addr_trace_lds_store\0AR:2:extra_payload_count=66\0AP:3:addr_trace_ds_bpermute\0AR:3:extra_payload_count=66\0A\00"

; MEMORY: skipped store: it is in private memory
; CHECK-LABEL: @k(
; MEMORY-NEXT: sideeffect "; sqtt.address addr_trace_load", "v"(ptr addrspace(1) %p)
; CHECK-NEXT:  load i32
; LDS-NEXT:    sideeffect "; sqtt.address addr_trace_lds_store", "v"(ptr addrspace(3) %lds)
; CHECK-NEXT:  store i32
; LDS-NEXT:    sideeffect "; sqtt.address addr_trace_ds_bpermute", "v"(i32 %v)
; CHECK-NEXT:  ds.bpermute
define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(3) %lds, ptr addrspace(5) %private) {
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(3) %lds
  %w = call i32 @llvm.amdgcn.ds.bpermute(i32 %v, i32 1)
  store i32 %w, ptr addrspace(5) %private
  ret void
}

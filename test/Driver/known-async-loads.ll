; gfx1250's asynchronous loads are named like those of a newer LLVM, but ours knows them and compiles them.
; REQUIRES: llvm-22
; RUN: %instrument -mcpu=gfx1250 -sqtt-marker-trace-addresses=memory -portable-text %s | %llc -mcpu=gfx1250 | FileCheck %s
; RUN: %instrument -mcpu=gfx1250 -sqtt-marker-trace-addresses=memory -filetype=asm %s | FileCheck %s
; CHECK: s_ttracedata
; CHECK: global_load_async_to_lds_b128
; CHECK: addr_trace_load

define amdgpu_kernel void @k(ptr addrspace(1) %from, ptr addrspace(3) %to) {
  call void @llvm.amdgcn.global.load.async.to.lds.b128(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 0, i32 0)
  ret void
}

declare void @llvm.amdgcn.global.load.async.to.lds.b128(ptr addrspace(1), ptr addrspace(3), i32, i32)

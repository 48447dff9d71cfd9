; Accesses that are not a plain load or store get records too, and count in chunks.
; RUN: env SQTT_TRACE_ADDRESSES=memory,lds sqtt-opt -mcpu=gfx942 -sqtt-trace-addresses %s | FileCheck %s --implicit-check-not=sideeffect
; LLVM 19's back end crashes on the loads straight to LDS, with or without records.
; RUN: %if llvm-20 %{ env SQTT_TRACE_ADDRESSES=memory,lds %instrument -mcpu=gfx942 %s | %llc -mcpu=gfx942 -filetype=obj -o %t.o %}
; RUN: env SQTT_INSTRUMENT_MEMORY=1:0 sqtt-opt -sqtt-chunk-memory %s | grep -c 'sideeffect.*vmem_' | FileCheck %s --check-prefix=CHUNKS
; CHUNKS: {{^}}11{{$}}
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @copy(
; CHECK-NEXT:    sideeffect "; sqtt.address addr_trace_load", "v"(ptr addrspace(1) %from)
; CHECK-NEXT:    sideeffect "; sqtt.address addr_trace_store", "v"(ptr addrspace(1) %to)
; CHECK-NEXT:    @llvm.memcpy
; CHECK-NEXT:    sideeffect "; sqtt.address addr_trace_store", "v"(ptr %flat)
define void @copy(ptr addrspace(1) %to, ptr addrspace(1) %from, ptr %flat) {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 16, i1 false)
  call void @llvm.memset.p0.i64(ptr %flat, i8 0, i64 8, i1 false)
  ret void
}

; The immediate offset applies to both sides, and lanes fill LDS in turn.
; CHECK-LABEL: @straight_to_lds(
; CHECK:         sideeffect "; sqtt.address(add=32) addr_trace_load", "v"(ptr addrspace(1) %p)
; CHECK:         [[LANE:%.*]] = call i32 @llvm.amdgcn.mbcnt.hi
; CHECK-NEXT:    [[BYTES:%.*]] = mul i32 [[LANE]], 4
; CHECK-NEXT:    [[SLOT:%.*]] = getelementptr i8, ptr addrspace(3) %lds, i32 [[BYTES]]
; CHECK-NEXT:    sideeffect "; sqtt.address(add=32) addr_trace_lds_store", "v"(ptr addrspace(3) [[SLOT]])
; CHECK:         sideeffect "; sqtt.address(add=8) addr_trace_buffer_load", "v,v,v,v"(i32 %{{.*}}, i32 %{{.*}}, i32 64, i32 %offset)
; CHECK:         sideeffect "; sqtt.address(add=8) addr_trace_lds_store"
define amdgpu_kernel void @straight_to_lds(ptr addrspace(1) %p, ptr addrspace(3) %lds, ptr addrspace(8) %r, i32 %offset) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %p, ptr addrspace(3) %lds, i32 4, i32 32, i32 0)
  call void @llvm.amdgcn.s.barrier()
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %r, ptr addrspace(3) %lds, i32 4, i32 %offset, i32 64, i32 8, i32 0)
  ret void
}

; CHECK-LABEL: @address_spaces(
; CHECK:         sideeffect "; sqtt.address addr_trace_load", "v"(ptr addrspace(4) %table)
; CHECK:         ptrtoint ptr addrspace(7) %fat to i160
; CHECK:         sideeffect "; sqtt.address addr_trace_buffer_store"
define amdgpu_kernel void @address_spaces(ptr addrspace(4) %table, ptr addrspace(8) %r) {
  %v = load i32, ptr addrspace(4) %table
  %fat = addrspacecast ptr addrspace(8) %r to ptr addrspace(7)
  store i32 %v, ptr addrspace(7) %fat
  ret void
}

; An element that is switched off gets no record, and one that is on needs no flag.
; CHECK-LABEL: @masked(
; CHECK:         sideeffect "; sqtt.address addr_trace_load"
; CHECK:         sideeffect "; sqtt.address addr_trace_load"
; CHECK:         @llvm.vector.reduce.or
; CHECK:         sideeffect "; sqtt.address(masked) addr_trace_store", "v,v"(ptr addrspace(1) %p, i32 %
define void @masked(<3 x ptr addrspace(1)> %pointers, ptr addrspace(1) %p, <3 x i1> %mask) {
  %v = call <3 x i32> @llvm.masked.gather.v3i32.v3p1(<3 x ptr addrspace(1)> %pointers, i32 4, <3 x i1> <i1 1, i1 0, i1 1>, <3 x i32> zeroinitializer)
  call void @llvm.masked.store.v3i32.p1(<3 x i32> %v, ptr addrspace(1) %p, i32 4, <3 x i1> %mask)
  ret void
}
; LLVM 22 makes the alignment an attribute as it reads these.
declare <3 x i32> @llvm.masked.gather.v3i32.v3p1(<3 x ptr addrspace(1)>, i32, <3 x i1>, <3 x i32>)
declare void @llvm.masked.store.v3i32.p1(<3 x i32>, ptr addrspace(1), i32, <3 x i1>)

; CHECK-LABEL: @other_loads(
; CHECK:         sideeffect "; sqtt.address addr_trace_buffer_load", "v,v,v,v"(i32 %{{.*}}, i32 %{{.*}}, i32 4, i32 %i)
; CHECK:         sideeffect "; sqtt.address addr_trace_buffer_load", "v,v,v,v"(i32 %{{.*}}, i32 %{{.*}}, i32 8, i32 %i)
define amdgpu_kernel void @other_loads(ptr addrspace(8) %r, i32 %i) {
  %a = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) %r, i32 %i, i32 4, i32 22, i32 0)
  %b = call i32 @llvm.amdgcn.raw.ptr.atomic.buffer.load.i32(ptr addrspace(8) %r, i32 %i, i32 8, i32 0)
  ret void
}

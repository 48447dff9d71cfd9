; Records of accesses that differ by constants stand together and share a base,
; so the back end still merges the accesses.
; RUN: env SQTT_TRACE_ADDRESSES=memory,lds sqtt-opt -sqtt-trace-addresses %s | FileCheck %s
; RUN: env SQTT_TRACE_ADDRESSES=memory,lds %instrument -mcpu=gfx942 %s | %llc -mcpu=gfx942 | FileCheck %s --check-prefix=ISA
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @interleaved(
; CHECK:         %to0 = getelementptr
; CHECK-NEXT:    "; sqtt.address addr_trace_load", "v"(ptr addrspace(1) %from0)
; CHECK-NEXT:    "; sqtt.address addr_trace_lds_store", "v"(ptr addrspace(3) %to0)
; CHECK-NEXT:    "; sqtt.address(add=4) addr_trace_load", "v"(ptr addrspace(1) %from0)
; CHECK-NEXT:    "; sqtt.address(add=4) addr_trace_lds_store", "v"(ptr addrspace(3) %to0)
; CHECK-NEXT:    load i32
; ISA-LABEL: interleaved:
; ISA:         global_load_dwordx2
; ISA:         ds_write_b64
define void @interleaved(ptr addrspace(1) %p, ptr addrspace(3) %lds, i32 %t) {
  %even = shl i32 %t, 1
  %wide0 = zext i32 %even to i64
  %from0 = getelementptr i32, ptr addrspace(1) %p, i64 %wide0
  %a = load i32, ptr addrspace(1) %from0, align 8
  %to0 = getelementptr i32, ptr addrspace(3) %lds, i32 %even
  store i32 %a, ptr addrspace(3) %to0, align 8
  %odd = or disjoint i32 %even, 1
  %wide1 = zext i32 %odd to i64
  %from1 = getelementptr i32, ptr addrspace(1) %p, i64 %wide1
  %b = load i32, ptr addrspace(1) %from1
  %to1 = getelementptr i8, ptr addrspace(3) %to0, i32 4
  store i32 %b, ptr addrspace(3) %to1
  ret void
}

; A sum that may wrap before it is widened is not a constant step.
; CHECK-LABEL: @may_wrap(
; CHECK:         "; sqtt.address addr_trace_store", "v"(ptr %second)
define void @may_wrap(ptr %p, i32 %i) {
  %wide0 = zext i32 %i to i64
  %first = getelementptr i8, ptr %p, i64 %wide0
  store i8 0, ptr %first
  %next = add i32 %i, 1
  %wide1 = zext i32 %next to i64
  %second = getelementptr i8, ptr %p, i64 %wide1
  store i8 0, ptr %second
  ret void
}

; A record stays in its scope, and after the load that gives its address.
; CHECK-LABEL: @obstacles(
; CHECK:         "; sqtt.enter inner"
; CHECK-NEXT:    getelementptr
; CHECK-NEXT:    "; sqtt.address(add=8) addr_trace_load", "v"(ptr %p)
; CHECK-NEXT:    %b = load
; CHECK-NEXT:    "; sqtt.address addr_trace_store", "v"(ptr %b)
define void @obstacles(ptr %p) {
  %a = load ptr, ptr %p
  call void asm sideeffect "; sqtt.enter inner", ""()
  %p8 = getelementptr i8, ptr %p, i64 8
  %b = load ptr, ptr %p8
  store ptr %a, ptr %b
  %p16 = getelementptr i8, ptr %p, i64 16
  %c = load volatile ptr, ptr %p16
  call void asm sideeffect "; sqtt.exit", ""()
  ret void
}

; CHECK-LABEL: @atomic_between(
; CHECK:         buffer.atomic.add
; CHECK:         "; sqtt.address(add=4) addr_trace_store"
define void @atomic_between(ptr %p, ptr addrspace(8) inreg %r) {
  store i32 0, ptr %p
  %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 1, ptr addrspace(8) %r, i32 0, i32 0, i32 0)
  %p4 = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %p4
  ret void
}

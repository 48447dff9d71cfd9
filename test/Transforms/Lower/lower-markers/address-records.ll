; The words of each kind of record, found by following the machine code. The
; walker also checks the wait after each write of M0, the EXEC words' too.
; DEFINE: %{records} = %python %S/Inputs/check-records.py %root/test/Inputs %t.s %llvm-version
; DEFINE: %{cpu} =
; DEFINE: %{wave} =
; DEFINE: %{check} = env SQTT_TRACE_ADDRESSES=memory,lds %instrument -mcpu=%{cpu} -mattr=+wavefrontsize%{wave} %s -o %t.ll && \
; DEFINE:   %llc -mcpu=%{cpu} -filetype=obj %t.ll -o %t.o && %llc -mcpu=%{cpu} %t.ll -o %t.s && \
; DEFINE:   %{records} %{wave} && \
; DEFINE:   FileCheck %s -DW=%{wave} --check-prefixes=CHECK,WAVE%{wave} < %t.ll
; CHECK: c"W:[[W]]\0AP:1:addr_trace_store\0A
; WAVE32-SAME: R:1:extra_payload_count=66\0A
; WAVE64-SAME: R:1:extra_payload_count=130\0A

; REDEFINE: %{wave} = 64
; REDEFINE: %{cpu} = gfx906
; RUN: %{check}
; REDEFINE: %{cpu} = gfx942
; RUN: %{check}
; REDEFINE: %{cpu} = gfx1010
; RUN: %{check}
; REDEFINE: %{cpu} = gfx1030
; RUN: %{check}
; REDEFINE: %{cpu} = gfx1100
; RUN: %{check}
; REDEFINE: %{cpu} = gfx1201
; RUN: %{check}
; REDEFINE: %{wave} = 32
; RUN: %{check}
; REDEFINE: %{cpu} = gfx1010
; RUN: %{check}
; REDEFINE: %{cpu} = gfx11-generic
; RUN: %{check}
; REDEFINE: %{cpu} = gfx1250
; RUN: %if llvm-22 %{ %{check} %}

; Reading the clock, which here is 0, must not disturb the mask of lanes.
; RUN: for cpu in gfx1201 %if llvm-22 %{gfx1250%}; do \
; RUN:   env SQTT_TRACE_ADDRESSES=memory,lds SQTT_SHADER_CLOCK_BITS=8 %instrument -mcpu=$cpu %s -o %t.s && \
; RUN:   %{records} 32 || exit 1; done

define void @pointer(ptr addrspace(1) %p) {
  store i32 0, ptr addrspace(1) %p
  ret void
}

define void @pointer_and_constant(ptr %p) {
  %back = getelementptr i8, ptr %p, i64 -64
  store i32 0, ptr %back
  ret void
}

define void @lds(ptr addrspace(3) %p) {
  %on = getelementptr i8, ptr addrspace(3) %p, i32 1024
  store i32 0, ptr addrspace(3) %on
  ret void
}

define void @raw_buffer(ptr addrspace(8) inreg %r, i32 inreg %scalar, i32 %offset) {
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 0, ptr addrspace(8) %r, i32 %offset, i32 %scalar, i32 0)
  ret void
}

define void @struct_buffer(<4 x i32> inreg %r, i32 %index, i32 %offset) {
  %old = call i32 @llvm.amdgcn.struct.buffer.atomic.cmpswap.i32(i32 0, i32 1, <4 x i32> %r, i32 %index, i32 %offset, i32 12, i32 0)
  ret void
}

; The access itself would be a loop that the walker cannot follow.
define void @scattered(i32 %word0, i32 %word1, i32 %scalar, i32 %offset) {
  call void asm sideeffect "; sqtt.address(scattered) addr_trace_buffer_load", "v,v,v,v"(i32 %word0, i32 %word1, i32 %scalar, i32 %offset)
  ret void
}

define void @masked(ptr addrspace(3) %p, i32 %flag) {
  call void asm sideeffect "; sqtt.address(masked) addr_trace_lds_load", "v,v"(ptr addrspace(3) %p, i32 %flag)
  ret void
}

; Generic processors need this version, which is not the default in older LLVMs.
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}

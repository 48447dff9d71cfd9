; Operands that the scalar unit needs may be in VGPRs, uniform or not.
; RUN: env SQTT_TRACE_ADDRESSES=memory %instrument -mcpu=gfx942 %s -o %t.ll 2> /dev/null
; RUN: %llc -mcpu=gfx942 %t.ll -o - | FileCheck %s --implicit-check-not='s_mov_b32 m0, v{{[0-9]}}'
; RUN: %llc -mcpu=gfx942 -O0 -filetype=obj %t.ll -o %t.o
; RUN: grep -c '"=&v,0,v"' %t.ll | FileCheck %s --check-prefix=MOVES
; MOVES: {{^}}4{{$}}
; A link may optimise the code again.
; RUN: opt -O3 %t.ll | %llc -mcpu=gfx942 -filetype=obj -o %t.o

; CHECK-LABEL: lane_id:
; CHECK:         v_readfirstlane_b32
define void @lane_id(i32 %word) {
  call void @llvm.amdgcn.s.ttracedata(i32 %word)
  ret void
}

; CHECK-LABEL: uniform_float:
; CHECK:         v_readfirstlane_b32
define amdgpu_kernel void @uniform_float(float %x) {
  %y = fadd float %x, 1.0
  call void asm sideeffect "; sqtt.data y", "v"(float %y)
  ret void
}

; CHECK-LABEL: lane_descriptor:
; CHECK:         ; marker address(scattered,
define i32 @lane_descriptor(ptr addrspace(8) %r) {
  %v = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %r, i32 0, i32 0, i32 0)
  ret i32 %v
}

; CHECK-LABEL: lane_scalar_offset:
; CHECK:         ; marker address(scattered,
define i32 @lane_scalar_offset(ptr addrspace(8) inreg %r, i32 %scalar) {
  %v = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %r, i32 0, i32 %scalar, i32 0)
  ret i32 %v
}

; CHECK-LABEL: uniform_descriptor_from_lds:
; CHECK:         v_readfirstlane_b32
; CHECK:         ; marker address(id
define amdgpu_kernel void @uniform_descriptor_from_lds(ptr addrspace(3) %p) {
  %r = load <4 x i32>, ptr addrspace(3) %p
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 0, <4 x i32> %r, i32 0, i32 0, i32 0)
  ret void
}

; LLVM gives the move its wait for the matrix unit; it would give the block none.
; CHECK-LABEL: matrix_result:
; CHECK:         v_mfma
; CHECK:         s_nop {{[1-9]}}
; CHECK:         v_mov_b32
; CHECK:         ; marker data
; CHECK:         v_readfirstlane_b32
define amdgpu_kernel void @matrix_result(float %a, <4 x float> %c) #0 {
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %a, <4 x float> %c, i32 0, i32 0, i32 0)
  %first = extractelement <4 x float> %d, i32 0
  call void asm sideeffect "; sqtt.data first", "v"(float %first)
  ret void
}

; A half of a register, and a stack slot, are no instruction either.
; CHECK-LABEL: matrix_result_by_detour:
; CHECK:         v_mfma
; CHECK:         s_nop {{[1-9]}}
; CHECK:         v_mov_b32
; CHECK:         ; marker data
define amdgpu_kernel void @matrix_result_by_detour(float %a, <4 x float> %c) #0 {
  %slot = alloca i32, addrspace(5)
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %a, <4 x float> %c, i32 0, i32 0, i32 0)
  %bits = bitcast <4 x float> %d to i128
  %high = lshr i128 %bits, 32
  %second = trunc i128 %high to i32
  store i32 %second, ptr addrspace(5) %slot
  %again = load i32, ptr addrspace(5) %slot
  call void asm sideeffect "; sqtt.data direct", "v"(i32 %second)
  call void asm sideeffect "; sqtt.data stored", "v"(i32 %again)
  ret void
}

; Results stay out of AGPRs. LLVM 19 and 20 know the second name, in kernels only.
attributes #0 = { "amdgpu-agpr-alloc"="0" "amdgpu-no-agpr" }

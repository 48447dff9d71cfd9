; On gfx950, a wait state that LLVM does not count lies between an MFMA of 16 passes and its use.
; REQUIRES: llvm-20
; RUN: sqtt-opt -sqtt-late -mcpu=gfx950 %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not='after a long MFMA' < %t.ll
; A second run finds nothing to do.
; RUN: sqtt-opt -sqtt-guard-back-end %t.ll | FileCheck %s --implicit-check-not='after a long MFMA'
; RUN: %llc -mcpu=gfx950 %t.ll -o - | FileCheck %s --check-prefix=CODE
; RUN: sed '/^define.*@formats/,/^}/d' %s | sqtt-opt -sqtt-late -mcpu=gfx942 > %t.gfx942.ll
; RUN: not grep 'after a long MFMA' %t.gfx942.ll

target triple = "amdgcn-amd-amdhsa"

; LLVM sees 19 wait states here, and adds none.
; CHECK-LABEL: define amdgpu_kernel void @nineteen(
; CHECK:       @llvm.amdgcn.mfma
; CHECK-NEXT:  call void @llvm.amdgcn.sched.barrier(i32 0)
; CHECK-NEXT:  asm sideeffect "s_nop 0 ; after a long MFMA"
; CHECK-NEXT:  call void @llvm.amdgcn.sched.barrier(i32 0)
; CODE-LABEL:  nineteen:
; CODE:        v_mfma_f32_32x32x4_2b_f16
; CODE-NOT:    v_
; CODE:        s_nop 0 ; after a long MFMA
; CODE-NOT:    v_
; CODE:        s_nop 15
; CODE-NEXT:   s_nop 2
define amdgpu_kernel void @nineteen(ptr addrspace(1) %out, <4 x half> %a) {
  call void asm sideeffect "; sqtt.point p", ""()
  %sums = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x4f16(<4 x half> %a, <4 x half> %a, <32 x float> zeroinitializer, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.sched.barrier(i32 0)
  call void @llvm.amdgcn.s.nop(i16 15)
  call void @llvm.amdgcn.s.nop(i16 2)
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %first = extractelement <32 x float> %sums, i32 0
  %more = fadd float %first, 1.0
  store float %more, ptr addrspace(1) %out
  ret void
}

; The sums of a GEMM's loop share one wait, at the loop's end.
; CHECK-LABEL: define float @gemm(
; CHECK:       %steps = add
; CHECK-NEXT:  call void @llvm.amdgcn.sched.barrier(i32 0)
; CHECK-NEXT:  after a long MFMA
define float @gemm(<4 x half> %a, i1 %again) {
entry:
  call void asm sideeffect "; sqtt.point p", ""()
  br label %loop
loop:
  %step = phi i32 [ 0, %entry ], [ %steps, %loop ]
  %left = phi <32 x float> [ zeroinitializer, %entry ], [ %left.2, %loop ]
  %right = phi <32 x float> [ zeroinitializer, %entry ], [ %right.1, %loop ]
  %left.1 = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x4f16(<4 x half> %a, <4 x half> %a, <32 x float> %left, i32 0, i32 0, i32 0)
  %left.2 = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x4f16(<4 x half> %a, <4 x half> %a, <32 x float> %left.1, i32 0, i32 0, i32 0)
  %right.1 = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x4f16(<4 x half> %a, <4 x half> %a, <32 x float> %right, i32 0, i32 0, i32 0)
  %steps = add i32 %step, 1
  br i1 %again, label %loop, label %exit
exit:
  %both = fadd <32 x float> %left.2, %right.1
  %first = extractelement <32 x float> %both, i32 0
  ret float %first
}

; A scaled product is long only if an input has 8 bits, and one of floats is not in the XDL pipe.
; CHECK-LABEL: define <16 x float> @formats(
; CHECK:       %wide = call
; CHECK-NEXT:  call void @llvm.amdgcn.sched.barrier(i32 0)
; CHECK-NEXT:  after a long MFMA
define <16 x float> @formats(<8 x i32> %a, <16 x float> %c, float %x) {
  call void asm sideeffect "; sqtt.point p", ""()
  %narrow = call <16 x float> @llvm.amdgcn.mfma.scale.f32.32x32x64.f8f6f4(<8 x i32> %a, <8 x i32> %a, <16 x float> %c, i32 4, i32 2, i32 0, i32 0, i32 0, i32 0)
  %c.1 = fmul <16 x float> %narrow, %c
  %floats = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float %x, float %x, <16 x float> %c.1, i32 0, i32 0, i32 0)
  %c.2 = fmul <16 x float> %floats, %c
  %wide = call <16 x float> @llvm.amdgcn.mfma.scale.f32.32x32x64.f8f6f4(<8 x i32> %a, <8 x i32> %a, <16 x float> %c.2, i32 4, i32 1, i32 0, i32 0, i32 0, i32 0)
  %c.3 = fmul <16 x float> %wide, %c
  ret <16 x float> %c.3
}

; CHECK-LABEL: define <32 x float> @unmarked(
define <32 x float> @unmarked(<4 x half> %a, <32 x float> %c) {
  %sums = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x4f16(<4 x half> %a, <4 x half> %a, <32 x float> %c, i32 0, i32 0, i32 0)
  %scaled = fmul <32 x float> %sums, %c
  ret <32 x float> %scaled
}

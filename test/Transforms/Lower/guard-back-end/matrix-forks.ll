; Wait states pass before two paths lead on from an MFMA, in instrumented code only.
; RUN: sqtt-opt -sqtt-late -mcpu=gfx942 %s | FileCheck %s --implicit-check-not='call void @llvm.amdgcn.s.nop'
; A second run finds nothing to do.
; RUN: sqtt-opt -sqtt-late -sqtt-guard-back-end -mcpu=gfx942 %s | FileCheck %s --implicit-check-not='call void @llvm.amdgcn.s.nop'

; CHECK-LABEL: define float @branch(
; CHECK:       @llvm.amdgcn.mfma
; CHECK-NEXT:  call void @llvm.amdgcn.sched.barrier(i32 0)
; CHECK-NEXT:  call void @llvm.amdgcn.s.nop(i16 11)
; CHECK:       br i1 %marks
define float @branch(float %a, i1 %marks) {
entry:
  %sums = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %a, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  br i1 %marks, label %mark, label %join
mark:
  call void asm sideeffect "; sqtt.point p", ""()
  br label %join
join:
  %first = extractelement <4 x float> %sums, i32 0
  ret float %first
}

; The first iteration of a loop and the second are two paths. The larger shapes need more.
; CHECK-LABEL: define float @before_loop(
; CHECK:       call void @llvm.amdgcn.s.nop(i16 15)
; CHECK-NEXT:  call void @llvm.amdgcn.s.nop(i16 3)
; CHECK:       {{^}}loop:
define float @before_loop(float %a, i1 %again) {
entry:
  %sums = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x2f32(float %a, float %a, <16 x float> zeroinitializer, i32 0, i32 0, i32 0)
  br label %loop
loop:
  call void asm sideeffect "; sqtt.point p", ""()
  br i1 %again, label %loop, label %exit
exit:
  %first = extractelement <16 x float> %sums, i32 0
  ret float %first
}

; The loop of a GEMM gets nothing.
; CHECK-LABEL: define <4 x float> @main_loop(
define <4 x float> @main_loop(float %a, i1 %again) {
entry:
  br label %loop
loop:
  %old = phi <4 x float> [zeroinitializer, %entry], [%sums, %loop]
  call void asm sideeffect "; sqtt.point p", ""()
  %sums = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %a, <4 x float> %old, i32 0, i32 0, i32 0)
  br i1 %again, label %loop, label %exit
exit:
  ret <4 x float> %sums
}

; Inside another loop, it gets the wait on its way out.
; CHECK-LABEL: define void @inner_loop(
; CHECK:       br i1 %again, label %inner, label %next.wait
; CHECK:       {{^}}next.wait:
; CHECK:       call void @llvm.amdgcn.s.nop(i16 15)
; CHECK-NEXT:  call void @llvm.amdgcn.s.nop(i16 3)
define void @inner_loop(float %a, i1 %again, i1 %more, ptr addrspace(1) %out) {
entry:
  br label %outer
outer:
  call void asm sideeffect "; sqtt.point p", ""()
  br label %inner
inner:
  %old = phi <4 x float> [zeroinitializer, %outer], [%sums, %inner]
  %sums = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %a, <4 x float> %old, i32 0, i32 0, i32 0)
  br i1 %again, label %inner, label %next
next:
  store <4 x float> %sums, ptr addrspace(1) %out
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

; CHECK-LABEL: define <4 x float> @unmarked(
define <4 x float> @unmarked(float %a, i1 %stores, ptr addrspace(1) %out) {
entry:
  %sums = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %a, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  br i1 %stores, label %store, label %join
store:
  store float %a, ptr addrspace(1) %out
  br label %join
join:
  ret <4 x float> %sums
}

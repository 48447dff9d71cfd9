; Each kind of instruction under AMD's two cost models.
; RUN: sqtt-opt -sqtt-print-function-cost -disable-output %s 2>&1 | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; Only the branch and the lifetime marker count, and the second costs nothing.
; CHECK-LABEL: Size of "free":
; CHECK-NEXT:    instructions 2, cost 1
define void @free() {
entry:
  %slot = alloca i32, addrspace(5)
  call void @llvm.lifetime.start.p5(i64 4, ptr addrspace(5) %slot)
  call void asm sideeffect "; sqtt.point here", ""()
  br label %next
next:
  %phi = phi i32 [ 0, %entry ]
  unreachable
}

; 10 + 10 + 4 + 4 + 1 + 1
; CHECK-LABEL: Size of "memory":
; CHECK-NEXT:    instructions 6, cost 30
define void @memory(ptr %flat, ptr addrspace(5) %private, ptr addrspace(3) %lds) {
  %v = load i32, ptr %flat
  store i32 %v, ptr addrspace(5) %private
  store i32 %v, ptr addrspace(3) %lds
  %w = call i32 @llvm.amdgcn.ds.bpermute(i32 %v, i32 %v)
  %old = atomicrmw add ptr %flat, i32 %w monotonic
  ret void
}

; CHECK-LABEL: Size of "matrix":
; CHECK-NEXT:    instructions 2, cost 17
define <4 x float> @matrix(float %a, <4 x float> %c) {
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %a, <4 x float> %c, i32 0, i32 0, i32 0)
  ret <4 x float> %d
}

; LLVM 22 drops the size as it reads this.
declare void @llvm.lifetime.start.p5(i64, ptr addrspace(5))

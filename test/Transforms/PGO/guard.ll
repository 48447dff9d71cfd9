; Only a strong bias is limited, on a choice that may diverge, in a function with a convergent call.
; RUN: sqtt-opt -mcpu=gfx942 -sqtt-profile-guard %s | FileCheck %s
; RUN: grep -v '^!llvm.module.flags' %s | sqtt-opt -mcpu=gfx942 -sqtt-profile-guard | not grep 'i32 98'
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @k(
; CHECK: select i1 %lane, {{.*}} !prof [[RARE:![0-9]+]]
; CHECK: br i1 %lane, label %a, label %b, !prof [[LIMITED:![0-9]+]]
; CHECK: br i1 %uniform, {{.*}} !prof [[BIASED:![0-9]+]]
; CHECK: br i1 %lane, label %loop, label %done, !prof [[MILD:![0-9]+]]
; CHECK: br i1 %lane, label %loop, label %done, !prof [[BIASED]]
define amdgpu_kernel void @k(i1 %uniform) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = trunc i32 %id to i1
  %x = select i1 %lane, i32 1, i32 2, !prof !2
  %y = call i32 @llvm.amdgcn.ds.bpermute(i32 %x, i32 %x)
  br i1 %lane, label %a, label %b, !prof !1
a:
  br i1 %uniform, label %b, label %done, !prof !1
b:
  br i1 %lane, label %loop, label %done, !prof !3
loop:
  br i1 %lane, label %loop, label %done, !prof !1
done:
  ret void
}

; CHECK-LABEL: @no_convergent_call(
; CHECK: select i1 %lane, {{.*}} !prof [[BIASED]]
define i32 @no_convergent_call(i1 %lane) {
  %x = select i1 %lane, i32 1, i32 2, !prof !1
  ret i32 %x
}

; CHECK-DAG: [[RARE]] = !{!"branch_weights", i32 2, i32 98}
; CHECK-DAG: [[LIMITED]] = !{!"branch_weights", i32 98, i32 2}
; CHECK-DAG: [[BIASED]] = !{!"branch_weights", i32 999, i32 1}
; CHECK-DAG: [[MILD]] = !{!"branch_weights", i32 9, i32 1}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"ProfileSummary", !{}}
!1 = !{!"branch_weights", i32 999, i32 1}
!2 = !{!"branch_weights", i32 0, i32 500}
!3 = !{!"branch_weights", i32 9, i32 1}

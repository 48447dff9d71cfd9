; With scope-clone, a kernel tests the masks of work-groups once.
; RUN: export SQTT_SCOPE_CU=3
; RUN: env SQTT_SCOPE_CLONE=1 sqtt-opt -sqtt-late -mcpu=gfx942 %s -pass-remarks-missed=sqtt -o %t.ll 2> %t.err
; RUN: FileCheck %s < %t.ll
; RUN: FileCheck %s --check-prefix=REMARK < %t.err
; RUN: %llc -mcpu=gfx942 %t.ll -o - | FileCheck %s --check-prefix=CODE
; RUN: env SQTT_SCOPE_CLONE=1 SQTT_SCOPE_SIMD=1 sqtt-opt -sqtt-late -mcpu=gfx942 %s | FileCheck %s --check-prefix=SIMD
; A copy that was made early is dropped if it turns out to be needless.
; RUN: env -u SQTT_SCOPE_CU SQTT_SCOPE_CLONE=1 %instrument -mcpu=gfx942 %s 2> %t.err | not grep '\.clean'
; RUN: grep 'warning: scope-clone makes no clean copy' %t.err

; CHECK-LABEL: define amdgpu_kernel void @k(
; CHECK:       %slot = alloca
; CHECK:       [[CU:%[0-9]+]] = call i32 @llvm.amdgcn.s.getreg(
; CHECK-NEXT:  [[IN:%[0-9]+]] = icmp ult i32 [[CU]], 2
; CHECK-NEXT:  br i1 [[IN]], label %marked, label %clean
; CHECK:       marked:
; CHECK-NOT:   s_bitcmp
; CHECK:       marker point(id={{[0-9]}}) a
; CHECK-NOT:   s_bitcmp
; CHECK:       call void @local()
; CHECK:       clean:
; CHECK-NOT:   {{marker|fence|sched}}
; CHECK:       call void @local.clean()
; CHECK-NEXT:  call void @visible.clean()
; CHECK-NEXT:  call void @replaceable()
; CHECK-NEXT:  call void @unmarked()
; CHECK:       asm sideeffect "s_endpgm"

; Both copies load the uniform value on the scalar unit.
; CODE-LABEL: k:
; CODE-NOT:   global_load
; CODE:       .amdhsa_kernel k

; The other masks are still tested at each marker, and only by the marked copy.
; SIMD-LABEL: define amdgpu_kernel void @k(
; SIMD:       marked:
; SIMD-NEXT:  scope filter\0A\09s_getreg_b32 m0, hwreg(4, 4, 2)\0A\09s_lshr_b32 $0, 1, m0"
define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = alloca i32, addrspace(5)
  call void asm sideeffect "; sqtt.point a", ""()
  %uniform = load i32, ptr addrspace(1) %in
  store volatile i32 %uniform, ptr addrspace(5) %slot
  %some = icmp ult i32 %id, %uniform
  br i1 %some, label %work, label %end
work:
  store i32 %id, ptr addrspace(1) %out
  call void @local()
  call void @visible()
  call void @replaceable()
  call void @unmarked()
  br label %end
end:
  ret void
}

; CHECK-LABEL: define internal void @local(
; CHECK-NOT:   scope filter
define internal void @local() {
  call void asm sideeffect "; sqtt.point b", ""()
  ret void
}

; Another unit may call these, and through them the one that is local.
; CHECK-LABEL: define void @visible(
; CHECK-NEXT:  call void @behind()
define void @visible() {
  call void @behind()
  ret void
}

; CHECK-LABEL: define internal void @behind(
; CHECK-NEXT:  scope filter
define internal void @behind() {
  call void asm sideeffect "; sqtt.point c", ""()
  call void @behind()
  ret void
}

; CHECK-LABEL: define weak void @replaceable(
; CHECK-NEXT:  scope filter
; REMARK: skipped a clean copy of "replaceable"
define weak void @replaceable() {
  call void asm sideeffect "; sqtt.point d", ""()
  ret void
}

define void @unmarked() {
  ret void
}

; CHECK-LABEL: define amdgpu_kernel void @without_markers(
; CHECK-NEXT:  call void @unmarked()
define amdgpu_kernel void @without_markers() {
  call void @unmarked()
  ret void
}

; CHECK-LABEL: define internal void @behind.clean(
; CHECK-NEXT:  call void @behind.clean()

; Functions that pass a name on are inlined, through any depth; others stay.
; RUN: sqtt-opt -sqtt-inline-sentinels -pass-remarks-missed=sqtt %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t
; RUN: sqtt-opt -passes=sqtt-inline-sentinels %s | FileCheck %s
@name = constant [2 x i8] c"a\00"
@constructor = internal alias void (ptr), ptr @inner

; CHECK-NOT: @inner
define internal void @inner(ptr %name) noinline optnone {
  %slot = alloca ptr, addrspace(5)
  store ptr %name, ptr addrspace(5) %slot
  %again = load ptr, ptr addrspace(5) %slot
  call void @sqtt_marker_point(ptr %again)
  ret void
}

; Another unit may call this one.
; CHECK-LABEL: define void @outer(
; CHECK:         call void @sqtt_marker_point(
define void @outer(ptr %name) {
  call void @constructor(ptr %name)
  ret void
}

define void @marked(ptr %unrelated) noinline {
  call void @sqtt_marker_point(ptr @name)
  ret void
}

; REMARK: skipped inlining the wrapper "recursive": it is recursive
define void @recursive(ptr %name) {
  call void @sqtt_marker_point(ptr %name)
  call void @recursive(ptr %name)
  ret void
}

; REMARK: skipped inlining the wrapper "weak": the linker may replace it
define weak void @weak(ptr %name) {
  call void @sqtt_marker_point(ptr %name)
  ret void
}

; A wrapper that is an argument, even twice, is not being called.
; CHECK-LABEL: define amdgpu_kernel void @k(
; CHECK-NOT:     call void @outer
; CHECK:         call void @sqtt_marker_point(
; CHECK:         call void @marked(ptr @name)
; CHECK-NEXT:    call void @marked(ptr @name)
; CHECK-NEXT:    call void @recursive(ptr @name)
; CHECK-NEXT:    call void @both(ptr @outer, ptr @outer)
; CHECK-NEXT:    call void @both(ptr @marked, ptr @marked)
define amdgpu_kernel void @k() {
  call void @outer(ptr @name)
  call void @marked(ptr @name)
  call void @marked(ptr @name)
  call void @recursive(ptr @name)
  call void @both(ptr @outer, ptr @outer)
  call void @both(ptr @marked, ptr @marked)
  ret void
}

declare void @both(ptr, ptr)
declare void @sqtt_marker_point(ptr)

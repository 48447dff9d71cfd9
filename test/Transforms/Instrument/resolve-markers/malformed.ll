; A marker that cannot be understood is an error, not a comment in the output.
; RUN: split-file %s %t
; RUN: not %instrument -mcpu=gfx942 %t/calls.ll 2>&1 | FileCheck %s --implicit-check-not=error
; CHECK: calls.ll: error: in function "k": malformed placeholder "; sqtt.begin x": unknown operation "begin"
; CHECK: error: in function "k": malformed placeholder "; sqtt.data x": operand 0 has the wrong type
; CHECK: error: in function "k": "sqtt_marker_data" must be called with a pointer to a name and a number
; RUN: not %instrument -mcpu=gfx942 %t/address.ll 2>&1 | FileCheck %s --check-prefix=ADDRESS
; ADDRESS: error: in function "k": the address of "sqtt_marker_point" is taken

;--- calls.ll
define void @k() {
  call void asm sideeffect "; sqtt.begin x", ""()
  call void asm sideeffect "; sqtt.data x", "v"(<2 x i32> zeroinitializer)
  call void @sqtt_marker_data(i32 1)
  ret void
}
declare void @sqtt_marker_data(i32)
;--- address.ll
define ptr @k() {
  ret ptr @sqtt_marker_point
}
declare void @sqtt_marker_point(ptr)

; Markers are found in every form, and lookalikes are not.
; RUN: sqtt-opt -sqtt-print-markers -disable-output %s 2>&1 | FileCheck %s

; CHECK:      Markers of "k":
; CHECK-NEXT:   %entry: sentinel enter with a name not known yet
; CHECK-NEXT:   %entry: sentinel data with a name not known yet
; CHECK-NEXT:   %entry: intrinsic word
; CHECK-NEXT:   %entry: header exit
; CHECK-NEXT:   %entry: placeholder point "a b"
; CHECK-NEXT:   %entry: placeholder transition function "f" (id 3) with the clock
; CHECK-NEXT:   %entry: malformed placeholder "; sqtt.data x": it needs 1 operands but has 0
; CHECK-NOT:  %entry
define amdgpu_kernel void @k(ptr %name) {
entry:
  call void @sqtt_marker_enter(ptr %name)
  call void @__sqtt_named_marker_data(ptr %name, i32 1)
  call void @llvm.amdgcn.s.ttracedata(i32 4)
  %m0 = call i32 asm sideeffect "; sqtt-header exit\0A\09s_ttracedata_imm 1", "=&{m0},~{memory}"()
  %unused = call i32 asm sideeffect "; sqtt.point a b", "=s"()
  call void asm sideeffect "; sqtt.transition(function,id=3,clock=8:4) f", ""()
  call void asm sideeffect "; sqtt.data x", ""()
  call void asm sideeffect "; about sqtt.point x", ""()
  call void @sqtt_marker_point(ptr %name)
  ret void
}

; A function with a body is the user's, whatever it is called.
define void @sqtt_marker_point(ptr %name) {
  ret void
}

declare void @sqtt_marker_enter(ptr)
declare void @__sqtt_named_marker_data(ptr, i32)

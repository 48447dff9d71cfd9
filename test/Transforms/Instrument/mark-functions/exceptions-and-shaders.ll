; Unwinding closes the scope; a shader's entry point is not a function.
; RUN: env SQTT_INSTRUMENT_FUNCTIONS=1 sqtt-opt -sqtt-mark-functions -pass-remarks-missed=sqtt %s 2>&1 | FileCheck %s
; CHECK: skipped function "pixel": it is a shader's entry point
target triple = "amdgcn-amd-amdpal"

; CHECK-LABEL: @unwinds(
; CHECK:         "; sqtt.exit(function) unwinds"
; CHECK-NEXT:    ret void
; CHECK:         "; sqtt.exit(function) unwinds"
; CHECK-NEXT:    resume
define void @unwinds() personality ptr @other {
  invoke void @other() to label %fine unwind label %thrown
fine:
  ret void
thrown:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

; CHECK-LABEL: @pixel(
; CHECK-NEXT:    fadd
define amdgpu_ps float @pixel(float %x) {
  %y = fadd float %x, 1.0
  ret float %y
}

declare void @other()

; A module for another target passes through unchanged, with a word about it.
; RUN: opt -S %s -o %t.plain
; RUN: env SQTT_INSTRUMENT_FUNCTIONS=1 %instrument -mcpu=gfx942 %s -o %t.ll 2>&1 | FileCheck %s
; RUN: diff %t.plain %t.ll
; CHECK: other-target.ll: warning: the module is not for AMDGPU (its triple is "x86_64-unknown-linux-gnu"), so it passes through unchanged

; RUN: %instrument -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s | FileCheck %s --check-prefix=RETARGETED
; RETARGETED: s_ttracedata
target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %p) {
  call void asm sideeffect "; sqtt.point p", ""()
  store i32 0, ptr %p
  ret void
}

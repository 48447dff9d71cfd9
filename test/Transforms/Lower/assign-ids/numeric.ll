; Numeric markers keep their ids and get rows; named ones are numbered round them.
; RUN: split-file %s %t
; RUN: %instrument -mcpu=gfx1100 %t/constants.ll 2>&1 | FileCheck %s --implicit-check-not=warning
; CHECK: c"K:k\0AP:1:numeric_1\0AU:2:numeric_2\0AU:3:numeric_3\0AP:4:v\0AR:4:extra_payload_count=1\0A\00"
; RUN: %instrument -mcpu=gfx1100 %t/computed.ll 2>&1 | FileCheck %s --check-prefix=COMPUTED --implicit-check-not=warning
; COMPUTED: warning: in function "unbounded": the id of this numeric marker is not known until run time
; COMPUTED: P:8:named\0A

;--- constants.ll
define amdgpu_kernel void @k(i1 %c) {
  call void asm sideeffect "; sqtt.data v", "v"(i32 9)
  call void @llvm.amdgcn.s.ttracedata(i32 4)
  %enter = select i1 %c, i32 10, i32 14
  call void @llvm.amdgcn.s.ttracedata(i32 %enter)
  call void @llvm.amdgcn.s.ttracedata(i32 1)
  ret void
}
;--- computed.ll
define amdgpu_kernel void @bounded(i32 %x) {
  call void asm sideeffect "; sqtt.point named", ""()
  %word = and i32 %x, 28
  call void @llvm.amdgcn.s.ttracedata(i32 %word)
  ret void
}
define amdgpu_kernel void @unbounded(i32 %x) {
  call void @llvm.amdgcn.s.ttracedata(i32 %x)
  ret void
}

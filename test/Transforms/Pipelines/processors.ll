; The processor and wave size come from the function, the options, or its neighbours.
; RUN: split-file %s %t
; RUN: export SQTT_TRACE_ADDRESSES=lds
; RUN: %instrument %t/library.ll | FileCheck %s --check-prefix=LIBRARY
; LIBRARY: W:64\0AP:1:addr_trace_lds_store\0AR:1:extra_payload_count=66\0A
; RUN: %instrument %t/mixed.ll 2>&1 | FileCheck %s --check-prefix=MIXED
; MIXED: warning: the module has address records of both wave sizes
; MIXED: R:1:extra_payload_count=34\0A{{.*}}R:2:extra_payload_count=66\0A

; RUN: not %instrument %t/none.ll 2>&1 | FileCheck %s --check-prefix=NONE --implicit-check-not=error
; NONE: none.ll: error: in function "k": no processor is named: give -mcpu
; RUN: not %instrument -mcpu=gfx803 %t/none.ll 2>&1 | FileCheck %s --check-prefix=OLD
; OLD: error: in function "k": processor "gfx803" is unknown or unsupported
; RUN: not %instrument %t/future.ll 2>&1 | FileCheck %s --check-prefix=FUTURE
; FUTURE: error: in function "k": processor "gfx9999" is unknown or unsupported

;--- library.ll
define amdgpu_kernel void @k() "target-cpu"="gfx1100" "target-features"="+wavefrontsize64" {
  ret void
}
define void @helper(ptr addrspace(3) %p) {
  store i32 0, ptr addrspace(3) %p
  ret void
}
;--- mixed.ll
define void @narrow(ptr addrspace(3) %p) "target-cpu"="gfx1100" {
  store i32 0, ptr addrspace(3) %p
  ret void
}
define void @wide(ptr addrspace(3) %p) "target-cpu"="gfx1100" "target-features"="-wavefrontsize32,+wavefrontsize64" {
  store i32 0, ptr addrspace(3) %p
  ret void
}
;--- none.ll
define amdgpu_kernel void @k() {
  ret void
}
define amdgpu_kernel void @other() {
  ret void
}
;--- future.ll
define amdgpu_kernel void @k() "target-cpu"="gfx9999" {
  ret void
}

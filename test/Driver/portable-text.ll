; With -portable-text, the output lacks the attributes that LLVM 22.1 adds and that earlier builds reject.
; REQUIRES: llvm-22
; RUN: sqtt-opt -O1 %s | FileCheck %s --check-prefixes=CHECK,FULL
; RUN: sqtt-opt -O1 -portable-text %s | FileCheck %s --check-prefixes=CHECK,PORTABLE
; CHECK: c" nocreateundeforpoison"
; FULL-DAG: attributes {{.*}} target_mem0: none
; FULL-DAG: attributes {{.*}} nocreateundeforpoison
; PORTABLE-NOT: attributes {{.*(target_mem|nocreateundeforpoison)}}

@text = constant [22 x i8] c" nocreateundeforpoison"
@result = global float 0.0

define void @f(float %x) {
  %size = call float @llvm.fabs.f32(float %x)
  store float %size, ptr @result
  ret void
}

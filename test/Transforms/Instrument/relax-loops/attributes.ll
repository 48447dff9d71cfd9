; Only markers in loops of one block lose `convergent`, and the late passes restore it.
; RUN: sqtt-opt -sqtt-resolve-markers -sqtt-relax-loops %s | FileCheck %s
; RUN: sqtt-opt -passes=sqtt-resolve-markers,sqtt-relax-loops,sqtt-resolve-markers %s | FileCheck %s --check-prefix=RESTORED
target triple = "amdgcn-amd-amdhsa"

; CHECK:     outside", ""() #[[KEPT:[0-9]+]]
; CHECK:     inside", ""() #[[RELAXED:[0-9]+]]
; CHECK-DAG: #[[KEPT]] = { convergent nomerge
; CHECK-DAG: #[[RELAXED]] = { nomerge
; RESTORED:  outside", ""() #[[SAME:[0-9]+]]
; RESTORED:  inside", ""() #[[SAME]]
define void @f(i1 %again) {
  call void asm sideeffect "; sqtt.point outside", ""()
  br label %loop
loop:
  call void asm sideeffect "; sqtt.point inside", ""()
  br i1 %again, label %loop, label %end
end:
  ret void
}

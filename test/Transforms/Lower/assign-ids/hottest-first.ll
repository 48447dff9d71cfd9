; The smallest ids go to what runs most often, counting loops in callers.
; RUN: sqtt-opt -sqtt-assign-ids %s | FileCheck %s
; RUN: sqtt-opt -passes=sqtt-assign-ids,sqtt-assign-ids %s | FileCheck %s

define amdgpu_kernel void @k(i1 %again) {
  ; One name has an id for each way in which it is used.
  ; CHECK:      "; sqtt.point(id=4) cold"
  ; CHECK-NEXT: "; sqtt.data(id=5) cold"
  ; CHECK-NEXT: "; sqtt.enter(id=6) cold"
  ; CHECK-NEXT: "; sqtt.exit"
  ; CHECK-NEXT: "; sqtt.point(id=3) twice"
  ; CHECK-NEXT: "; sqtt.point(id=3) twice"
  call void asm sideeffect "; sqtt.point cold", ""()
  call void asm sideeffect "; sqtt.data cold", "v"(i32 0)
  call void asm sideeffect "; sqtt.enter cold", ""()
  call void asm sideeffect "; sqtt.exit", ""()
  call void asm sideeffect "; sqtt.point twice", ""()
  call void asm sideeffect "; sqtt.point twice", ""()
  br label %loop
loop:
  ; CHECK: "; sqtt.point(builtin,id=2) barrier"
  call void asm sideeffect "; sqtt.point(builtin) barrier", ""()
  call void @callee()
  call void @callee()
  br i1 %again, label %loop, label %end
end:
  ret void
}

define void @callee() {
  ; CHECK: "; sqtt.point(id=1) called"
  call void asm sideeffect "; sqtt.point called", ""()
  ret void
}

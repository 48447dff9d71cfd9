; Scopes must balance in a wave, which runs every arm that one of its lanes takes.
; RUN: sqtt-opt -mcpu=gfx942 -sqtt-print-scope-balance -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=': scopes'

; CHECK-LABEL: "divergent_enters":
; CHECK:         %{{odd|even}}: scopes may not balance per wave
define amdgpu_kernel void @divergent_enters() {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %c = trunc i32 %t to i1
  br i1 %c, label %odd, label %even
odd:
  call void asm sideeffect "; sqtt.enter odd", ""()
  br label %join
even:
  call void asm sideeffect "; sqtt.enter even", ""()
  br label %join
join:
  call void asm sideeffect "; sqtt.exit", ""()
  ret void
}

; CHECK-LABEL: "divergent_return":
; CHECK:         : scopes may not balance per wave
define amdgpu_kernel void @divergent_return() {
  call void asm sideeffect "; sqtt.enter a", ""()
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %c = trunc i32 %t to i1
  br i1 %c, label %early, label %late
early:
  call void asm sideeffect "; sqtt.exit", ""()
  ret void
late:
  call void asm sideeffect "; sqtt.exit", ""()
  ret void
}

; CHECK-LABEL: "uniform_return":
define amdgpu_kernel void @uniform_return(i1 %c) {
  call void asm sideeffect "; sqtt.enter a", ""()
  br i1 %c, label %early, label %late
early:
  call void asm sideeffect "; sqtt.exit", ""()
  ret void
late:
  call void asm sideeffect "; sqtt.exit", ""()
  ret void
}

; A wave runs both markers or neither.
; CHECK-LABEL: "same_condition":
; CHECK-NEXT:    net 0, lowest 0
define void @same_condition(i1 %c) {
  br i1 %c, label %open, label %middle
open:
  call void asm sideeffect "; sqtt.enter a", ""()
  br label %middle
middle:
  br i1 %c, label %close, label %end
close:
  call void asm sideeffect "; sqtt.exit", ""()
  br label %end
end:
  ret void
}

; CHECK-LABEL: "other_condition":
; CHECK:         : scopes may not balance: paths meet
define void @other_condition(i1 %c, i1 %d) {
  br i1 %c, label %open, label %middle
open:
  call void asm sideeffect "; sqtt.enter a", ""()
  br label %middle
middle:
  br i1 %d, label %close, label %end
close:
  call void asm sideeffect "; sqtt.exit", ""()
  br label %end
end:
  ret void
}

; Lanes may leave the loop apart, and a trap ends the whole wave.
; CHECK-LABEL: "loop_and_trap":
define void @loop_and_trap(i1 %again, i1 %bad) {
  call void asm sideeffect "; sqtt.enter outer", ""()
  br label %loop
loop:
  call void asm sideeffect "; sqtt.enter turn", ""()
  br i1 %bad, label %trap, label %latch
trap:
  call void @llvm.trap()
  unreachable
latch:
  call void asm sideeffect "; sqtt.exit", ""()
  br i1 %again, label %loop, label %end
end:
  call void asm sideeffect "; sqtt.exit", ""()
  ret void
}

; CHECK-LABEL: "exit_before_break":
; CHECK:         : scopes may not balance per wave
define void @exit_before_break(i1 %stop, i1 %again) {
  br label %loop
loop:
  call void asm sideeffect "; sqtt.enter turn", ""()
  br i1 %stop, label %break, label %latch
latch:
  call void asm sideeffect "; sqtt.exit", ""()
  br i1 %again, label %loop, label %end
break:
  call void asm sideeffect "; sqtt.exit", ""()
  br label %end
end:
  ret void
}

; CHECK-LABEL: "grows_each_turn":
; CHECK:         %loop: scopes may not balance: paths meet
define amdgpu_kernel void @grows_each_turn(i1 %again) {
  br label %loop
loop:
  call void asm sideeffect "; sqtt.enter turn", ""()
  br i1 %again, label %loop, label %end
end:
  call void asm sideeffect "; sqtt.exit", ""()
  ret void
}

; A helper may close its caller's scope; a numeric marker counts too.
; CHECK-LABEL: "close":
; CHECK-NEXT:    net -1, lowest -1
define void @close() {
  call void @llvm.amdgcn.s.ttracedata(i32 1)
  ret void
}

; CHECK-LABEL: "closed_by_callee":
; CHECK-NEXT:    net 0, lowest 0
define amdgpu_kernel void @closed_by_callee() {
  call void asm sideeffect "; sqtt.enter a", ""()
  call void @close()
  ret void
}

; CHECK-LABEL: "never_opened":
; CHECK:         : scopes do not balance: this closes a scope when none is open
define amdgpu_kernel void @never_opened() {
  call void @close()
  call void asm sideeffect "; sqtt.enter a", ""()
  ret void
}

; CHECK-LABEL: "never_closed":
; CHECK:         : scopes do not balance: one is still open when the kernel ends
define amdgpu_kernel void @never_closed() {
  call void asm sideeffect "; sqtt.enter a", ""()
  ret void
}

; Code that never returns may leave a scope open, and is checked otherwise.
; CHECK-LABEL: "ends_with_scope_open":
define amdgpu_kernel void @ends_with_scope_open() {
  call void asm sideeffect "; sqtt.enter a", ""()
  call void @llvm.amdgcn.endpgm()
  unreachable
}

; CHECK-LABEL: "persistent":
; CHECK:         %loop: scopes may not balance: paths meet
define amdgpu_kernel void @persistent(i1 %idle) {
  br i1 %idle, label %end, label %loop
loop:
  call void asm sideeffect "; sqtt.enter turn", ""()
  br label %loop
end:
  ret void
}

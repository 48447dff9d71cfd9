; An exit directly followed by an enter becomes one word, for functions too.
; RUN: sqtt-opt -sqtt-resolve-markers -sqtt-fuse-markers %s | FileCheck %s
; RUN: sqtt-opt -passes=sqtt-fuse-markers %s | FileCheck %s
; RUN: %instrument -mcpu=gfx1100 %s | %llc -mcpu=gfx1100 | %walk f | FileCheck %s --check-prefix=WORDS
; WORDS: 8 words: 6 b f 1 6 1 192 1 end
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @f(
; CHECK-NEXT: "; sqtt.enter a"
; CHECK-NEXT: @llvm.assume
; CHECK-NEXT: "; sqtt.transition b"
; CHECK-NEXT: "; sqtt.transition(function) g"
; CHECK-NEXT: "; sqtt.exit(function) g"
; CHECK-NEXT: store
; CHECK-NEXT: "; sqtt.enter a"
; CHECK-NEXT: "; sqtt.exit"
; CHECK-NEXT: "; sqtt.word"
; CHECK-NEXT: "; sqtt.exit"
define void @f(ptr addrspace(1) %p) {
  call void asm sideeffect "; sqtt.enter a", ""()
  call void asm sideeffect "; sqtt.exit", ""()
  call void @llvm.assume(i1 true)
  call void asm sideeffect "; sqtt.enter b", ""()
  call void asm sideeffect "; sqtt.exit", ""()
  call void asm sideeffect "; sqtt.enter(function) g", ""()
  call void asm sideeffect "; sqtt.exit(function) g", ""()
  store i32 0, ptr addrspace(1) %p
  call void asm sideeffect "; sqtt.enter a", ""()
  call void asm sideeffect "; sqtt.exit", ""()
  call void asm sideeffect "; sqtt.word", "v"(i32 402)
  call void asm sideeffect "; sqtt.exit", ""()
  ret void
}

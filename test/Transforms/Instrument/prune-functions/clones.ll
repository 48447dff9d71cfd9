; One copy at or below the threshold takes the markers from all.
; RUN: sqtt-opt -passes='sqtt-prune-functions<instrument-functions=1>' %s | FileCheck %s
; CHECK-NOT: sideeffect
; CHECK:     @unknown(
; CHECK-NEXT:  "; sqtt.enter(function) elsewhere"
target triple = "amdgcn-amd-amdhsa"

define void @f(ptr %p) "sqtt-scope"="enter(function) f" {
  call void asm sideeffect "; sqtt.enter(function) f", ""()
  store i32 1, ptr %p
  call void asm sideeffect "; sqtt.exit(function) f", ""()
  ret void
}

define void @f.specialized() "sqtt-scope"="enter(function) f" {
  call void asm sideeffect "; sqtt.enter(function) f", ""()
  call void asm sideeffect "; sqtt.exit(function) f", ""()
  ret void
}

; With no ledger and no body there is no reason to prune.
define void @unknown() {
  call void asm sideeffect "; sqtt.enter(function) elsewhere", ""()
  call void asm sideeffect "; sqtt.exit(function) elsewhere", ""()
  ret void
}

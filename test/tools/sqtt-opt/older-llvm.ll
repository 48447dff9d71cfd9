; A processor that this LLVM lacks is an error, wherever it is named.
; UNSUPPORTED: llvm-22
; RUN: not %instrument -mcpu=gfx1251 %s 2>&1 | FileCheck %s -DWHERE=-mcpu
; RUN: not %instrument %s 2>&1 | FileCheck %s -DWHERE='in function "k"'
; RUN: not sqtt-opt -filetype=asm %s 2>&1 | FileCheck %s -DWHERE='cannot make machine code'
; RUN: not opt -load-pass-plugin=%plugin -passes=sqtt-late -disable-output %s 2>&1 | FileCheck %s --check-prefix=PLUGIN
; CHECK: error: [[WHERE]]: processor "gfx1251" needs a newer LLVM than {{[0-9]+}}.
; PLUGIN: error: {{.*}}sqtt: processor "gfx1251" needs a newer LLVM

; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj %root/docs/examples/sum.s -o %t.o
; RUN: sqtt-as %root/docs/examples/sum.trace -o %t.att
; RUN: not sqtt hotspots %t.att --code-object %t.o,cpu=gfx1251 2>&1 | FileCheck %s -DWHERE="'%t.o'"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k() "target-cpu"="gfx1251" {
  call void asm sideeffect "; sqtt.point here", ""()
  ret void
}

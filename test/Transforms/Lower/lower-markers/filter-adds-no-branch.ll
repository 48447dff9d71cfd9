; The filter is inside the assembly, so no block is split and no register is
; held across new joins. Allocas stay at the start of the entry block.
; RUN: export SQTT_SCOPE_CU=3
; RUN: %instrument -mcpu=gfx942 %s | FileCheck %s --implicit-check-not=' br '
; RUN: %instrument -mcpu=gfx942 %s | %llc -mcpu=gfx942 -O0 | FileCheck %s --check-prefix=ISA
; CHECK-LABEL: @k(
; CHECK-NEXT:    %first = alloca
; CHECK-NEXT:    "; scope filter
; CHECK:         "; marker point{{.*}}~{scc}
; CHECK:         %second = alloca
; ISA: .uses_dynamic_stack: false
define amdgpu_kernel void @k() noinline optnone {
  %first = alloca i32, addrspace(5)
  call void asm sideeffect "; sqtt.point p", ""()
  %second = alloca i32, addrspace(5)
  store volatile ptr addrspace(5) %first, ptr addrspace(5) %second
  ret void
}

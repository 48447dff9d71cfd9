; The filter's test writes SCC, so no select after a marker may rest on a compare
; before it. The walker takes SCC from whichever instruction wrote it last.
; RUN: export SQTT_SCOPE_CU=3
; RUN: for cpu in gfx942 gfx1100 gfx1200; do \
; RUN:   %instrument -mcpu=$cpu -sqtt-marker-mem-barrier=none %s | %llc -mcpu=$cpu | FileCheck %s || exit 1; done
; CHECK:     s_cmp_lt_i32
; CHECK:     ; marker point
; CHECK:     ;;#ASMEND
; CHECK-NOT: s_cselect
; CHECK:     {{s_and_b(32|64)|s_cmp_|s_endpgm}}
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %a, i32 %b, i32 %x, i32 %y) {
  %c = icmp slt i32 %a, %b
  %first = select i1 %c, i32 %x, i32 %y
  store volatile i32 %first, ptr addrspace(1) %p
  call void asm sideeffect "; sqtt.point m", ""()
  %second = select i1 %c, i32 %a, i32 %x
  store volatile i32 %second, ptr addrspace(1) %p
  ret void
}

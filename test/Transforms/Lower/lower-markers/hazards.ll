; A block carries the waits that llc would give its instructions, which
; hazards-match-llc.mir shows.
; RUN: export SQTT_SCOPE_CU=3
; DEFINE: %{lower} = env SQTT_TRACE_ADDRESSES=memory,lds %instrument %s -filetype=asm
; RUN: %{lower} -mcpu=gfx1010 | FileCheck %s --check-prefix=GFX101
; RUN: %{lower} -mcpu=gfx1100 -mattr=+wavefrontsize64 | FileCheck %s --check-prefix=GFX11
; RUN: %{lower} -mcpu=gfx1201 | FileCheck %s --check-prefix=GFX12 --implicit-check-not='v_readlane_b32 s{{.*}}, s'
; RUN: for cpu in gfx1030 gfx1100 %if llvm-22 %{gfx1250%}; do %{lower} -mcpu=$cpu > %t.s && not grep depctr %t.s || exit 1; done

; GFX101:      ; marker address
; GFX101:      s_cbranch_scc0
; GFX101-NEXT: s_waitcnt_depctr depctr_vm_vsrc(0)
; GFX101-NEXT: s_mov_b32 null, 0
; GFX101:      .Lmarker_end{{[0-9]+}}:
; GFX101-NEXT: s_waitcnt_vscnt null, 0

; GFX11:      ; marker address
; GFX11:      s_cbranch_scc0
; GFX11-NEXT: s_mov_b32 [[VALUE:s[0-9]+]], 0
; GFX11-NEXT: s_mov_b32 {{s[0-9]+}}, 0
; GFX11-NEXT: s_waitcnt_depctr depctr_sa_sdst(0)
; GFX11:      v_readlane_b32 [[VALUE]], v0, m0

; GFX12:      ; scope filter
; GFX12:      s_lshr_b32
; GFX12-NEXT: s_wait_alu depctr_sa_sdst(0)
; GFX12:      s_mov_b32 [[LANE:s[0-9]+]], 0
; GFX12-NEXT: s_wait_alu depctr_sa_sdst(0)
; GFX12:      s_add_{{(co_)?}}u32 [[LANE]], [[LANE]], 2
; GFX12-NEXT: s_wait_alu depctr_sa_sdst(0)
; GFX12-NEXT: s_cmp_lt_u32 [[LANE]], 32
define void @f(ptr addrspace(3) %p) noinline {
  store i32 0, ptr addrspace(3) %p
  ret void
}

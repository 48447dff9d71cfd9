; A wave sends all of a marker or none of it, by its hardware ids.
; DEFINE: %{cpu} =
; DEFINE: %{build} = %instrument -mcpu=%{cpu} %s | %llc -mcpu=%{cpu} -o %t.s
; SENT: 3 words: 4 7 8 end
; SILENT: 0 words: end

; By default every wave sends, so that markers come from whichever CU is traced.
; RUN: for cpu in gfx942 gfx1030 gfx1100 gfx1201; do %instrument -mcpu=$cpu %s | %llc -mcpu=$cpu -o %t.s && \
; RUN:   %walk k hwreg4=0xf00 hwreg23=0x3f00 < %t.s | FileCheck %s --check-prefix=SENT || exit 1; done

; Only CUs 0 and 1 send. One test of two instructions serves neighbours.
; RUN: export SQTT_SCOPE_CU=3
; REDEFINE: %{cpu} = gfx942
; RUN: %{build}
; RUN: %walk k hwreg4=0xffff01ff < %t.s | FileCheck %s --check-prefix=SENT
; RUN: %walk k hwreg4=0x200 < %t.s | FileCheck %s --check-prefix=SILENT
; RUN: FileCheck %s --check-prefix=CODE < %t.s
; CODE:      s_getreg_b32
; CODE-NOT:  s_getreg_b32
; CODE:      ; marker data(id=1) v
; CODE-NEXT: s_bitcmp1_b32 s{{[0-9]+}}, 0
; CODE-NEXT: s_cbranch_scc0 [[END:.*]]
; CODE-NOT:  s_bitcmp1_b32
; CODE:      ; marker point(id=2) p
; CODE-NEXT: s_mov_b32 m0, 8
; CODE-NEXT: s_nop 0
; CODE-NEXT: s_ttracedata
; CODE-NEXT: [[END]]:

; Wave slot 3, SIMD 2, CU 5 and work-group slot 9; then each of them wrong.
; RUN: export SQTT_SCOPE_WAVE=8 SQTT_SCOPE_SIMD=4 SQTT_SCOPE_CU=0x20 SQTT_SCOPE_WG=0x200
; RUN: %{build}
; RUN: %walk k hwreg4=0x90523 < %t.s | FileCheck %s --check-prefix=SENT
; RUN: for id in 0x90522 0x90533 0x90423 0x80523; do \
; RUN:   %walk k hwreg4=$id < %t.s | FileCheck %s --check-prefix=SILENT || exit 1; done
; REDEFINE: %{cpu} = gfx1201
; RUN: %{build}
; RUN: %walk k hwreg23=0x1603 hwreg24=0x90000 < %t.s | FileCheck %s --check-prefix=SENT
; RUN: for id in 0x1613 0x1703 0x1203; do \
; RUN:   %walk k hwreg23=$id hwreg24=0x90000 < %t.s | FileCheck %s --check-prefix=SILENT || exit 1; done
; RUN: %walk k hwreg23=0x1603 hwreg24=0x190000 < %t.s | FileCheck %s --check-prefix=SILENT

; gfx9 has only 16 wave slots.
; RUN: env SQTT_SCOPE_WAVE=0x10000 not %instrument -mcpu=gfx942 %s 2>&1 | grep 'error: .*scope-wave has none of the 16 bits'

; Full masks test nothing.
; RUN: export SQTT_SCOPE_WAVE=-1 SQTT_SCOPE_SIMD=0xF SQTT_SCOPE_CU=0xFFFF SQTT_SCOPE_WG=
; RUN: %{build}
; RUN: not grep -E 's_getreg|s_cbranch' %t.s
define amdgpu_kernel void @k() {
  call void asm sideeffect "; sqtt.data v", "v"(i32 7)
  call void asm sideeffect "; sqtt.point p", ""()
  ret void
}

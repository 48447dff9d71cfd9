; On gfx12 every header carries the clock, also beside payloads, and so does a
; numeric exit. Payloads and other numeric words do not.
; RUN: env SQTT_SHADER_CLOCK_BITS=12 sqtt-opt -mcpu=gfx1201 -sqtt-pack-clock %s | FileCheck %s
; DEFINE: %{cpu} =
; DEFINE: %{words} = env SQTT_SHADER_CLOCK_BITS=12 %instrument -mcpu=%{cpu} %s \
; DEFINE:   | tee %t.ll | %llc -mcpu=%{cpu} | %walk f hwreg29=0x1234abcd v0=0x77
; REDEFINE: %{cpu} = gfx1201
; RUN: %{words} | FileCheck %s --check-prefix=PACKED
; REDEFINE: %{cpu} = gfx12-generic
; RUN: %{words} | FileCheck %s --check-prefix=PACKED
; REDEFINE: %{cpu} = gfx1250
; RUN: %if llvm-22 %{ %{words} | FileCheck %s --check-prefix=PACKED %}
; PACKED: 6 words: abc00006 abc00008 77 abc00001 26 abc00001 end
; RUN: FileCheck %s --check-prefix=MAP < %t.ll
; MAP: c"M:shader_clock_bits=12;shader_clock_shift=4\0AU:1:a\0AP:2:v\0AR:2:extra_payload_count=1\0A

; Other processors ignore the setting.
; REDEFINE: %{cpu} = gfx942
; RUN: %{words} | FileCheck %s --check-prefix=PLAIN
; PLAIN: 6 words: 6 8 77 1 26 1 end
; RUN: not grep shader_clock_bits %t.ll
; RUN: sqtt-opt -mcpu=gfx942 -passes='sqtt-pack-clock<shader-clock-bits=8>' -pass-remarks-missed=sqtt -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK
; REMARK: skipped clock packing: it needs gfx12, not gfx942

; RUN: env SQTT_SHADER_CLOCK_BITS=29 SQTT_SHADER_CLOCK_SHIFT=0 not %instrument -mcpu=gfx1201 %s 2>&1 | FileCheck %s --check-prefix=FULL
; FULL: error: in function "f": too many markers for 29 clock bits: id 2 is above 1

; CHECK:      "; sqtt.enter(clock=12:4) a"
; CHECK-NEXT: "; sqtt.data(clock=12:4) v"
; CHECK-NEXT: "; sqtt.exit(clock=12:4)"
; CHECK-NEXT: "; sqtt.word", "v"(i32 38)
; CHECK-NEXT: "; sqtt.word(clock=12:4)", "v"(i32 1)
define void @f(i32 %v) {
  call void asm sideeffect "; sqtt.enter a", ""()
  call void asm sideeffect "; sqtt.data v", "v"(i32 %v)
  call void asm sideeffect "; sqtt.exit", ""()
  call void asm sideeffect "; sqtt.word", "v"(i32 38)
  call void asm sideeffect "; sqtt.word", "v"(i32 1)
  ret void
}

; Generic processors need this version, which is not the default in older LLVMs.
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}

; RUN: sqtt-opt -mcpu=gfx942 %s -o %t.o
; RUN: sqtt funcmap %t.o 2> %t.err | FileCheck %s
; CHECK:      id kind payload name
; CHECK-NEXT:    kernel k(int*) (k.hip:7)
; CHECK-NEXT:  1 function f() (k.hip:2)
; CHECK-NEXT:  2 point 130 addr_trace_load (h:1 -> k.hip:9)
; CHECK-NEXT:  3 scope \x1B[31m
; CHECK-NEXT: Address records have 64 lanes.
; CHECK-NEXT: Headers carry 12 bits of the shader clock, from bit 4.
; RUN: FileCheck %s --check-prefix=WARN < %t.err
; WARN: warning: {{.*}}: row 8: unknown kind of row

; RUN: sqtt funcmap --json %t.o | %python -c "import json, sys; m = json.load(sys.stdin); \
; RUN:   print(m['schema_version'], m['clock'], m['wave_size'], m['markers'][1], m['problems'])" | FileCheck %s --check-prefix=JSON
; JSON: 1 {'bits': 12, 'shift': 4} 64 {'id': 2, 'kind': 'point', 'location': 'h:1 -> k.hip:9', 'name': 'addr_trace_load', 'payload_words': 130} [{'kind': 'bad_row',

; RUN: not sqtt funcmap %s 2>&1 | grep 'funcmap.ll.*no ELF file, archive or offload bundle'
; RUN: not sqtt funcmap %plugin 2>&1 | grep 'SQTTPlugin.so.*holds no code for an AMD GPU'
; RUN: not sqtt funcmap %t.missing 2>&1 | grep 'missing.*No such file'
; RUN: head -c 200 %t.o > %t.cut && not sqtt funcmap %t.cut 2>&1 | grep 'error: .*cut'
; RUN: llvm-objcopy -R .sqtt_funcmap %t.o %t.plain && not sqtt funcmap %t.plain 2>&1 | grep 'not instrumented'
; RUN: not sqtt 2>&1 | grep 'no command was given'
module asm ".section .sqtt_funcmap"
module asm ".ascii \22M:shader_clock_bits=12;shader_clock_shift=4\5CnF:1:_Z1fv@k.hip:2\5CnK:_Z1kPi@k.hip:7\5CnW:64\5Cn\22"
module asm ".asciz \22P:2:addr_trace_load@h:1 -> k.hip:9\5CnR:2:extra_payload_count=130\5CnU:3:\5C033[31m\5CnZ:new\5Cn\22"
module asm ".text"

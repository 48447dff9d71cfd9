; Names cannot forge, split or end a row, and reach the code object's section.
; RUN: %instrument -mcpu=gfx942 %s -o %t.o 2>&1 | FileCheck %s --check-prefix=WARN --implicit-check-not=warning
; RUN: ld.lld -shared %t.o -o %t.hsaco
; RUN: llvm-objcopy --dump-section .sqtt_funcmap=%t.txt %t.hsaco
; RUN: tr '\0' '#' < %t.txt | FileCheck %s --match-full-lines --strict-whitespace
; RUN: sqtt funcmap --json %t.hsaco | FileCheck %s --check-prefix=JSON
;      CHECK:K:k
; CHECK-NEXT:P:1:x%0AR:1:extra_payload_count=5
; CHECK-NEXT:P:2:load%40L2
; CHECK-NEXT:P:3:tail%20
; CHECK-NEXT:P:4:a%00b
; CHECK-NEXT:P:5:ns::$0 {é|"}
; CHECK-NEXT:P:6:addr_trace_load
; CHECK-NEXT:#
; WARN: warning: in function "k": the name "addr_trace_load" is reserved
; JSON: "name": "x\nR:1:extra_payload_count=5",
; JSON-NEXT: "payload_words": 0
; JSON: "name": "load@L2",
; JSON: "name": "tail ",
; JSON: "name": "a\u0000b",

; Alone, the pass lists the kernels, and a later run adds to its table.
; RUN: sqtt-opt -sqtt-emit-funcmap %s | FileCheck %s --check-prefix=ALONE
; ALONE: @.sqtt_func_id_map = internal addrspace(1) constant [5 x i8] c"K:k\0A\00", section ".sqtt_funcmap", align 1
; ALONE: @llvm.used = {{.*}} @.sqtt_func_id_map
; RUN: sqtt-opt -mcpu=gfx942 -passes=sqtt-emit-funcmap,sqtt-late %s 2> /dev/null | grep -c 'section ".sqtt_funcmap"' | FileCheck %s --check-prefix=ONE
; ONE: {{^}}1{{$}}
@forged = private constant [28 x i8] c"x\0AR:1:extra_payload_count=5\00"
@at = private constant [8 x i8] c"load@L2\00"
@space = private constant [6 x i8] c"tail \00"
@nul = private constant [4 x i8] c"a\00b\00"
@harmless = private constant [14 x i8] c"ns::$0 {\C3\A9|\22}\00"
@reserved = private constant [16 x i8] c"addr_trace_load\00"

define amdgpu_kernel void @k() {
  call void @sqtt_marker_point(ptr @forged)
  call void @sqtt_marker_point(ptr @at)
  call void @sqtt_marker_point(ptr @space)
  call void @sqtt_marker_point(ptr @nul)
  call void @sqtt_marker_point(ptr @harmless)
  call void @sqtt_marker_point(ptr @reserved)
  ret void
}

declare void @sqtt_marker_point(ptr)

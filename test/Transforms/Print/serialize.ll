; The state is written on demand, merged after a link, and checked when read.
; RUN: split-file %s %t && cd %t
; RUN: env SQTT_INSTRUMENT_FUNCTIONS=1 sqtt-opt -sqtt-early -sqtt-serialize-metadata < a.ll > a.once.ll
; RUN: FileCheck %s < a.once.ll
; CHECK:      !sqtt.options = !{![[OPTIONS:[0-9]+]]}
; CHECK-NEXT: !sqtt.ledger = !{![[A:[0-9]+]], ![[SHARED:[0-9]+]]}
; CHECK:      ![[OPTIONS]] = !{i32 1, !"instrument-functions", !"1", !"instrument-barriers", !"0",
; CHECK-NEXT: ![[A]] = !{!"function", !"a", !"", i32 0, i64 2, i32 0}
; CHECK-NEXT: ![[SHARED]] = !{!"point", !"x\0A\22\00y", !"", i32 1, i64 0, i32 0}
; RUN: sqtt-opt -sqtt-serialize-metadata < a.once.ll | diff a.once.ll -
; RUN: sqtt-opt -passes='sqtt-serialize-metadata<print>' -disable-output a.once.ll 2>&1 | FileCheck %s

; RUN: env SQTT_INSTRUMENT_FUNCTIONS=1 sqtt-opt -sqtt-early b.ll -o b.bc
; RUN: llvm-link a.once.ll b.bc | sqtt-opt -sqtt-serialize-metadata | FileCheck %s --check-prefix=LINKED
; LINKED:      !sqtt.options = !{!{{[0-9]+}}}
; LINKED-NEXT: !sqtt.ledger = !{!{{[0-9]+}}, !{{[0-9]+}}}

; RUN: env SQTT_INSTRUMENT_FUNCTIONS=9 sqtt-opt -sqtt-early b.ll -o other.bc
; RUN: llvm-link a.once.ll other.bc -o both.bc
; RUN: not sqtt-opt -sqtt-late -mcpu=gfx942 both.bc 2>&1 | FileCheck %s --check-prefix=CONFLICT
; CONFLICT: both.bc: error: linked modules have conflicting values of instrument-functions (SQTT_INSTRUMENT_FUNCTIONS): 1 and 9
; RUN: env SQTT_INSTRUMENT_FUNCTIONS=1 sqtt-opt -sqtt-late -mcpu=gfx942 both.bc | FileCheck %s --check-prefix=MAP

; Import into MLIR drops all named metadata. The markers do not need it.
; RUN: grep -v '^!sqtt' a.once.ll | sqtt-opt -sqtt-late -mcpu=gfx942 | FileCheck %s --check-prefix=MAP
; MAP: c"F:{{[12]}}:a\0AP:{{[12]}}:x%0A\22%00y\0A

; DEFINE: %{with} = sh -c '(cat b.ll; echo "!sqtt.$0 = !{!0}"; echo "!0 = $1") | not sqtt-opt -sqtt-late -mcpu=gfx942 2>&1'
; RUN: %{with} options '!{i32 2}' | FileCheck %s --check-prefix=VERSION
; VERSION: error: !sqtt.options has the unknown version 2
; RUN: for tuple in '!{}' '!{null}' '!{i128 -1}' '!{i32 1, !"scope-cu"}' '!{i32 1, !"scope-cu", !"x"}' '!{i32 1, !"what", !"1"}'; do \
; RUN:   %{with} options "$tuple" | grep 'error: malformed tuple in !sqtt.options' || exit 1; done
; RUN: for tuple in '!{}' '!{!"point", null, !"", i32 0, i64 0, i32 0}' '!{!"what", !"x", !"", i32 0, i64 0, i32 0}'; do \
; RUN:   %{with} ledger "$tuple" | grep 'error: malformed tuple in !sqtt.ledger' || exit 1; done
; RUN: %{with} clock '!{i32 30, i32 0}' | grep 'error: malformed tuple in !sqtt.clock'

;--- a.ll
target triple = "amdgcn-amd-amdhsa"
define void @a(ptr %p) {
  call void asm sideeffect "; sqtt.data x%0A%22%00y", "v"(i32 1)
  store i32 0, ptr %p
  ret void
}
;--- b.ll
target triple = "amdgcn-amd-amdhsa"
define void @b() {
  call void asm sideeffect "; sqtt.data x%0A%22%00y", "v"(i32 1)
  ret void
}

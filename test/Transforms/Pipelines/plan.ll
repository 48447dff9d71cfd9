; The plan lists markers and skipped sites, before or after the passes, and changes nothing.
; RUN: export SQTT_INSTRUMENT_FUNCTIONS=5 SQTT_TRACE_ADDRESSES=memory
; RUN: sqtt-opt -mcpu=gfx942 -sqtt-print-plan %s -o %t.ll 2>&1 | FileCheck %s
; RUN: sqtt-opt -mcpu=gfx942 %s | diff %t.ll -
; RUN: sqtt-opt -mcpu=gfx942 -passes='sqtt-early,sqtt-late,print<sqtt-plan>' -disable-output %s 2>&1 | FileCheck %s

; The same sites are remarks.
; RUN: %instrument -mcpu=gfx942 -pass-remarks-output=%t.yaml -disable-output %s
; RUN: FileCheck %s --check-prefix=YAML < %t.yaml
; YAML:      Pass: sqtt-trace-addresses
; YAML:      DebugLoc: { File: k.hip, Line: 4, Column: 5 }
; YAML-NEXT: Function: k
; YAML:      skipped store: it is in private memory

; CHECK:      Plan for function "small":
; CHECK-NEXT:   skipped function "small": its size, 1, is not above 5
; CHECK-NEXT: Plan for kernel "k":
; CHECK-NEXT:   %entry k.hip:2:5: enter "all" (id 1)
; CHECK-NEXT:   %entry k.hip:3:5: address "addr_trace_load" (id 2)
; CHECK-NEXT:   %entry: exit
; CHECK-NEXT:   %entry k.hip:4:5: skipped store: it is in private memory
; CHECK-NOT:  {{.}}
define void @small() {
  ret void
}

define amdgpu_kernel void @k(ptr %p, ptr addrspace(5) %private) !dbg !3 {
entry:
  call void asm sideeffect "; sqtt.enter all", ""(), !dbg !DILocation(line: 2, column: 5, scope: !3)
  %v = load i32, ptr %p, !dbg !DILocation(line: 3, column: 5, scope: !3)
  store i32 %v, ptr addrspace(5) %private, !dbg !DILocation(line: 4, column: 5, scope: !3)
  call void asm sideeffect "; sqtt.exit", ""()
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "k.hip", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 1, unit: !0, spFlags: DISPFlagDefinition)

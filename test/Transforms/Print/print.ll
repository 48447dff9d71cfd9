; The printer gives the `!` lines of opt -S, for any triple and any kind of root.
; RUN: opt -S %s | grep '^!' > %t.expected
; RUN: sqtt-opt -sqtt-print-metadata -disable-output %s 2> %t.printed
; RUN: diff %t.expected %t.printed
; RUN: opt -load-pass-plugin=%plugin -passes='print<sqtt-metadata>' -disable-output %s 2>&1 | diff %t.expected -
; RUN: FileCheck %s < %t.printed
; CHECK-DAG: !named = !{
; CHECK-DAG: !"on a global"
; CHECK-DAG: !"on a declaration"
; CHECK-DAG: !"an operand"
; CHECK-DAG: !DILocalVariable(name: "only_in_a_record"
; CHECK-DAG: !DILabel(

; RUN: %hip %device --offload-arch=gfx942 -O2 -g -S -emit-llvm %S/../Inputs/kernel.hip -o %t.real.ll
; RUN: opt -S %t.real.ll | grep '^!' > %t.expected
; RUN: sqtt-opt -sqtt-print-metadata -disable-output %t.real.ll 2>&1 | diff %t.expected -

; RUN: echo 'declare void @f()' | sqtt-opt -sqtt-print-metadata -disable-output 2>&1 | count 0
target triple = "x86_64-unknown-linux-gnu"

@g = global i32 0, !note !{!"on a global"}

declare !note !{!"on a declaration", !11} void @declared()

define void @f(i32 %x) noinline optnone !dbg !3 {
    #dbg_value(!DIArgList(i32 %x), !4, !DIExpression(DW_OP_LLVM_arg, 0), !5)
    #dbg_label(!6, !5)
  %r = call i64 @llvm.read_register.i64(metadata !{!"an operand"}), !note !10, !dbg !5
  ret void, !note !11
}

!named = !{!10, !11, !12}
!empty = !{}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "only_in_a_record", scope: !3)
!5 = !DILocation(line: 2, scope: !3)
!6 = !DILabel(scope: !3, name: "here", file: !1, line: 2)
!10 = distinct !{!10, !12}
!11 = !{!"shared\0A\00", null, ptr @g}
!12 = distinct !{!10, !11}

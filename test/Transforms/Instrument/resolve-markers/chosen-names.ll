; A name may be chosen among literals. Lanes that disagree send the first one's.
; RUN: sqtt-opt -sqtt-resolve-markers %s | FileCheck %s
; RUN: %instrument -mcpu=gfx1100 %s 2> %t.err | tee %t.ll | %llc -mcpu=gfx1100 | FileCheck %s --check-prefix=ISA
; RUN: FileCheck %s --check-prefix=LATE < %t.ll
; RUN: FileCheck %s --check-prefix=WARN --implicit-check-not=warning < %t.err
@a = private constant [2 x i8] c"a\00"
@b = private constant [2 x i8] c"b\00"
@empty = private constant [1 x i8] zeroinitializer
@table = private constant [2 x ptr] [ptr @a, ptr @b]

; CHECK-LABEL: @by_select(
; CHECK-NEXT:    [[INDEX:%.*]] = select i1 %c, i32 1, i32 0
; CHECK-NEXT:    "; sqtt.enter(choice) a|b", "v"(i32 [[INDEX]])
; ISA-LABEL: by_select:
; ISA:         v_readfirstlane_b32 [[WORD:s[0-9]+]], v
; ISA-NEXT:    s_mov_b32 m0, [[WORD]]
define void @by_select(i1 %c) {
  %name = select i1 %c, ptr @b, ptr @a
  call void @sqtt_marker_enter(ptr %name)
  call void @sqtt_marker_exit(ptr @empty)
  ret void
}

; CHECK-LABEL: @by_phi(
; CHECK:         [[INDEX:%.*]] = phi i32 [ 0, %entry ], [ 1, %loop ]
; CHECK-NEXT:    "; sqtt.data(choice) a|b", "v,v"(i32 [[INDEX]], i32 7)
define void @by_phi(i1 %again) {
entry:
  br label %loop
loop:
  %name = phi ptr [ @a, %entry ], [ @b, %loop ]
  call void @sqtt_marker_data(ptr %name, i32 7)
  br i1 %again, label %loop, label %end
end:
  ret void
}

; The optimiser may yet find this name. If it does not, pointers are compared.
; CHECK-LABEL: @by_table(
; CHECK:         "; sqtt.point(pending)"
; LATE-LABEL: @by_table(
; LATE:          icmp eq ptr %name, @a
; LATE:          "; marker point(choice,id={{[0-9]+:[0-9]+}}) a|b\0A
define void @by_table(i64 %i) {
  %entry = getelementptr ptr, ptr @table, i64 %i
  %name = load ptr, ptr %entry
  call void @sqtt_marker_point(ptr %name)
  ret void
}

; A scope without a usable name still opens and closes.
; WARN: warning: in function "not_literal": the marker's name is empty; it is shown as <empty>
; WARN: k.hip:7:3: warning: the marker's name is not a string literal{{.*}} <unknown>
; LATE-LABEL: @not_literal(
; LATE:          "; marker enter(id={{[0-9]+}}) <unknown>\0A
; LATE:          ; marker enter(id={{[0-9]+}}) <empty>\0A
; LATE-COUNT-2:  ; marker exit\0A
define amdgpu_kernel void @not_literal(ptr %name) {
  call void @located(ptr %name)
  call void @sqtt_marker_enter(ptr @empty)
  call void @sqtt_marker_exit(ptr @empty)
  call void @sqtt_marker_exit(ptr %name)
  ret void
}

define internal void @located(ptr %name) !dbg !3 {
  call void @sqtt_marker_enter(ptr %name), !dbg !4
  ret void
}

declare void @sqtt_marker_enter(ptr)
declare void @sqtt_marker_exit(ptr)
declare void @sqtt_marker_point(ptr)
declare void @sqtt_marker_data(ptr, i32)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "k.hip", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "located", file: !1, line: 6, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 7, column: 3, scope: !3)

; Every form of marker becomes a placeholder with the attributes that protect it.
; RUN: sqtt-opt -sqtt-resolve-markers %s | FileCheck %s --implicit-check-not=sqtt_ --implicit-check-not=@name
; RUN: sqtt-opt -passes=sqtt-resolve-markers,sqtt-resolve-markers %s | FileCheck %s
@name = private addrspace(4) constant [8 x i8] c"load\00\00\00\00"

; CHECK-LABEL: @k(
; CHECK-NEXT: call void asm sideeffect "; sqtt.enter load", ""() #[[SAFE:[0-9]+]]
; CHECK-NEXT: "; sqtt.exit", ""() #[[SAFE]]
; CHECK-NEXT: "; sqtt.point ad", ""() #[[SAFE]]
; CHECK-NEXT: "; sqtt.data load", "v"(i64 %wide) #[[SAFE]]
; CHECK-NEXT: "; sqtt.exit", ""() #[[SAFE]]
; CHECK-NEXT: "; sqtt.word", "v"(i32 %word) #[[SAFE]]
; CHECK-NEXT: "; sqtt.word", "v"(i32 6) #[[SAFE]]
; CHECK-NEXT: call void asm sideeffect "; sqtt.enter from Triton", ""() #[[SAFE]]
; CHECK-NEXT: "; sqtt.point(pending)", "v"(ptr %later) #[[SAFE]]
; CHECK-NEXT: ret i32 0
define i32 @k(i64 %wide, i32 %word, ptr %later) {
  call void @__sqtt_named_marker_enter(ptr addrspacecast (ptr addrspace(4) @name to ptr))
  call void @__sqtt_named_marker_exit(ptr null)
  call void @sqtt_marker_point(ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @name, i64 2))
  call void @sqtt_marker_data(ptr addrspace(4) @name, i64 %wide)
  call void @sqtt_marker_exit(ptr %later)
  call void @llvm.amdgcn.s.ttracedata(i32 %word)
  ; Only the low eight bits reach the trace.
  call void @llvm.amdgcn.s.ttracedata.imm(i16 262)
  %result = call i32 asm sideeffect "; sqtt.enter from Triton", "=s"()
  call void @__sqtt_named_marker_point(ptr %later)
  ret i32 %result
}
; CHECK: attributes #[[SAFE]] = { convergent nomerge nounwind willreturn memory(inaccessiblemem: readwrite) }

declare void @__sqtt_named_marker_enter(ptr)
declare void @__sqtt_named_marker_exit(ptr)
declare void @__sqtt_named_marker_point(ptr)
declare void @sqtt_marker_exit(ptr)
declare void @sqtt_marker_point(ptr addrspace(4))
declare void @sqtt_marker_data(ptr addrspace(4), i64)

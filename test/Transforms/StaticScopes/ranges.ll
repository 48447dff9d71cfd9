; A front end may give static scopes as ranges of lines.
; RUN: sqtt-opt -mcpu=gfx942 -sqtt-marker-mode=static -sqtt-late %s -o %t.ll 2>&1 | FileCheck %s --check-prefix=EMPTY
; RUN: not grep '^!sqtt.ranges' %t.ll
; RUN: %llc -mcpu=gfx942 -filetype=obj %t.ll -o %t.o && ld.lld -shared %t.o -o %t.hsaco
; RUN: %scopes list %t.hsaco | FileCheck %s
; CHECK: v_sin_f32_e32 k@2 > sqtt.scope:outer@3{{$}}
; CHECK: v_cos_f32_e32 k@2 > sqtt.scope:outer@4 > sqtt.scope:inner@5 > helper@3{{$}}
; CHECK: global_store_dword k@7{{$}}
; EMPTY: warning: {{.*}}the scope "idle" is left out, because no instruction has a line from 8 to 9 of "/src/k.py"

; RUN: not sqtt-opt -mcpu=gfx942 -sqtt-late %s 2>&1 | FileCheck %s --check-prefix=REAL
; REAL: error: {{.*}}the scopes in !sqtt.ranges need mode=static
; RUN: sed 's/, i32 9}/}/' %s | not sqtt-opt -mcpu=gfx942 -sqtt-marker-mode=static -sqtt-late 2>&1 \
; RUN:   | FileCheck %s --check-prefix=SHORT
; SHORT: error: {{.*}}malformed tuple in !sqtt.ranges: expected a name, a file and two lines
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %p, float %x) !dbg !4 {
  %sine = call float @llvm.amdgcn.sin.f32(float %x), !dbg !DILocation(line: 3, scope: !4)
  %cosine = call float @llvm.amdgcn.cos.f32(float %sine), !dbg !DILocation(line: 3, scope: !6, inlinedAt: !7)
  store float %cosine, ptr addrspace(1) %p, !dbg !DILocation(line: 7, scope: !4)
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!sqtt.ranges = !{!8, !9, !10}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "k.py", directory: "/src")
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "k", file: !2, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !1)
!5 = !DIFile(filename: "library.py", directory: "/src")
!6 = distinct !DISubprogram(name: "helper", file: !5, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !1)
!7 = !DILocation(line: 5, scope: !4)
!8 = !{!"inner", !"k.py", i32 4, i32 5}
!9 = !{!"outer", !"/src/k.py", i32 2, i32 6}
!10 = !{!"idle", !"/src/k.py", i32 8, i32 9}

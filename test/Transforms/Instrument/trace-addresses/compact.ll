; Accesses of one base and line share a record, which lists their offsets and widths.
; RUN: env SQTT_TRACE_ADDRESSES=memory,lds SQTT_ADDRESS_FORMAT=compact sqtt-opt -mcpu=gfx942 -sqtt-trace-addresses %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=sqtt.address < %t.ll

; Each pattern has an id and a row. The cheap ids go to the unit patterns, and the rows survive a file between the passes.
; RUN: sqtt-opt -mcpu=gfx942 -sqtt-assign-ids %t.ll | sqtt-opt -mcpu=gfx942 -sqtt-lower-markers -sqtt-emit-funcmap \
; RUN:   | sed 's/\\0A/\n/g' | FileCheck %s --check-prefix=MAP
; MAP-DAG: P:1:addr_trace_compact_load
; MAP-DAG: R:1:extra_payload_count=4;pattern=unit;site=1;lanes=64;stride=12;accesses=0:8+8:4+64:1
; MAP-DAG: R:{{[0-9][0-9]}}:extra_payload_count=4;pattern=uniform;site=1;lanes=64;accesses=0:8+8:4+64:1
; MAP-DAG: R:{{[0-9][0-9]}}:extra_payload_count=5;pattern=strided;site=1;
; MAP-DAG: R:{{[0-9][0-9]}}:extra_payload_count=7;pattern=tiled;site=1;
; MAP-DAG: R:{{[0-9][0-9]}}:extra_payload_count=67;pattern=scattered;site=1;
; MAP-DAG: R:{{[0-9][0-9]}}:extra_payload_count=130;pattern=wide;site=1;
; MAP-DAG: extra_payload_count=133;accesses=0:4

; The code assembles for processors that the emulator lacks.
; RUN: for cpu in gfx906 gfx90a gfx1010 gfx1030 gfx1151 %if llvm-22 %{gfx950 gfx1250%}; do \
; RUN:   sqtt-opt -mcpu=$cpu -sqtt-late -sqtt-marker-shader-clock-bits=8 %t.ll \
; RUN:   | %llc -mtriple=amdgcn-amd-amdhsa -mcpu=$cpu -filetype=obj -o %t.o || exit 1; done

; RUN: env SQTT_ADDRESS_FORMAT=short not sqtt-opt -sqtt-late %s 2>&1 | FileCheck %s --check-prefix=BAD
; BAD: SQTT_ADDRESS_FORMAT{{.*}} expected amd or compact

; CHECK-LABEL: @grouped(
; CHECK: "; sqtt.address(compact=12,accesses=0:8+8:4+64:1) addr_trace_load", "v"(ptr addrspace(1) %p)
; CHECK: "; sqtt.address(compact=2,accesses=16:2) addr_trace_store", "v"(ptr addrspace(1) %p)
define i64 @grouped(ptr addrspace(1) %p) {
  %p8 = getelementptr i8, ptr addrspace(1) %p, i64 8
  %on = getelementptr i8, ptr addrspace(1) %p, i64 64
  %p16 = getelementptr i8, ptr addrspace(1) %p, i64 16
  %a = load volatile i64, ptr addrspace(1) %p
  %b = load volatile i32, ptr addrspace(1) %p8
  %c = load volatile i8, ptr addrspace(1) %on
  store i16 0, ptr addrspace(1) %p16
  ret i64 %a
}

; CHECK-LABEL: @two_lines(
; CHECK: sqtt.address(compact=4,accesses=0:4) addr_trace_lds_store
; CHECK: sqtt.address(compact=4,accesses=4:4) addr_trace_lds_store
define void @two_lines(ptr addrspace(3) %p) !dbg !3 {
  %p4 = getelementptr i8, ptr addrspace(3) %p, i32 4
  store i32 0, ptr addrspace(3) %p, !dbg !DILocation(line: 1, scope: !3)
  store i32 0, ptr addrspace(3) %p4, !dbg !DILocation(line: 2, scope: !3)
  ret void
}

; CHECK-LABEL: @widths(
; CHECK: sqtt.address(compact=8,accesses=0:8) addr_trace_atomic
; CHECK: sqtt.address(compact=48,accesses=0:48) addr_trace_store
; CHECK: sqtt.address(compact=4,accesses=0:0) addr_trace_store
; CHECK: sqtt.address(compact=4,accesses=0:4) addr_trace_ds_bpermute
; CHECK: sqtt.address(compact=16,accesses=0:16) addr_trace_buffer_store
define amdgpu_kernel void @widths(ptr %p, ptr %q, ptr %r, i32 %n, ptr addrspace(8) %buffer) {
  %old = cmpxchg ptr %p, i64 0, i64 1 monotonic monotonic
  call void @llvm.memset.p0.i32(ptr %q, i8 0, i32 48, i1 false)
  call void @llvm.memset.p0.i32(ptr %r, i8 0, i32 %n, i1 false)
  %other = call i32 @llvm.amdgcn.ds.bpermute(i32 %n, i32 %n)
  call void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32> zeroinitializer, ptr addrspace(8) %buffer, i32 %other, i32 %n, i32 0)
  ret void
}

; These keep AMD's record, and gain the width.
; CHECK-LABEL: @not_compact(
; CHECK: sqtt.address(accesses=0:4) addr_trace_struct_buffer_store
; CHECK: sqtt.address(scattered,accesses=0:4) addr_trace_buffer_store
define void @not_compact(ptr addrspace(8) inreg %uniform, ptr addrspace(8) %divergent, i32 %n) {
  call void @llvm.amdgcn.struct.ptr.buffer.store.i32(i32 0, ptr addrspace(8) %uniform, i32 %n, i32 %n, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 0, ptr addrspace(8) %divergent, i32 %n, i32 0, i32 0)
  ret void
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "k.c", directory: "")
!3 = distinct !DISubprogram(name: "two_lines", file: !2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)

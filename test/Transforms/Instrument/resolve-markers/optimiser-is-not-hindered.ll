; What a placeholder's form and attributes are for, shown through -O3 and llc.
; RUN: sqtt-opt -mcpu=gfx942 -sqtt-early -O3 %s | FileCheck %s
; RUN: sqtt-opt -mcpu=gfx942 -sqtt-early -O3 -sqtt-late -sqtt-marker-mem-barrier=none %s 2> /dev/null \
; RUN:   | %llc -mcpu=gfx942 | FileCheck %s --check-prefix=ISA
target triple = "amdgcn-amd-amdhsa"
@hit = private constant [4 x i8] c"hit\00"

; Loads and stores are still merged across a marker.
; ISA-LABEL: merged:
; ISA:         s_load_dwordx4
; ISA:         global_store_dwordx4
define amdgpu_kernel void @merged(ptr addrspace(1) noalias align 16 %from, ptr addrspace(1) noalias align 16 %to) {
  %low = load <2 x i32>, ptr addrspace(1) %from, align 16
  store <2 x i32> %low, ptr addrspace(1) %to, align 16
  call void @sqtt_marker_point(ptr @hit)
  %from2 = getelementptr inbounds i8, ptr addrspace(1) %from, i64 8
  %to2 = getelementptr inbounds i8, ptr addrspace(1) %to, i64 8
  %high = load <2 x i32>, ptr addrspace(1) %from2
  store <2 x i32> %high, ptr addrspace(1) %to2
  ret void
}

; Jump threading would copy the exit into both arms, and a wave would send two.
; CHECK-LABEL: @one_exit(
; CHECK:         "; sqtt.exit"
; CHECK-NOT:     "; sqtt.exit"
; CHECK:       {{^}}}
define void @one_exit(i1 %c, ptr addrspace(1) %p) {
  call void @sqtt_marker_enter(ptr @hit)
  br i1 %c, label %first, label %middle
first:
  store volatile i32 1, ptr addrspace(1) %p
  br label %middle
middle:
  call void @sqtt_marker_exit(ptr @hit)
  br i1 %c, label %second, label %end
second:
  store volatile i32 2, ptr addrspace(1) %p
  br label %end
end:
  ret void
}

; Equal markers at the start of both arms are not hoisted into one.
; CHECK-LABEL: @not_hoisted(
; CHECK:         br i1 %c
; CHECK-COUNT-2: "; sqtt.point hit"
define void @not_hoisted(i1 %c, ptr addrspace(1) %p) {
  br i1 %c, label %yes, label %no
yes:
  call void @sqtt_marker_point(ptr @hit)
  store i32 1, ptr addrspace(1) %p
  ret void
no:
  call void @sqtt_marker_point(ptr @hit)
  store i8 2, ptr addrspace(1) %p
  ret void
}

declare void @sqtt_marker_enter(ptr)
declare void @sqtt_marker_exit(ptr)
declare void @sqtt_marker_point(ptr)

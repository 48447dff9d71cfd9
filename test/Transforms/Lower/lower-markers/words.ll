; Every processor sends the same words, and waits long enough after each write
; of M0, which the walker checks. LLVM 19 and 20 also list two prototypes of gfx942.
; RUN: llc -mtriple=amdgcn -mcpu=help 2>&1 | sed -n 's/^  \(gfx\(9[-0-9]\|1[0-2][-0-9]\)[-0-9a-z]*\) *- Select.*/\1/p' \
; RUN:   | grep -v 'gfx94[01]' | sort -u > %t.cpus
; RUN: test $(grep -c . %t.cpus) %if llvm-22 %{-eq 39%} %else %{-ge 34%}
; RUN: for cpu in $(cat %t.cpus); do \
; RUN:   sqtt-opt -passes=sqtt-lower-markers -mcpu=$cpu %s -o %t.ll && %llc -mcpu=$cpu %t.ll -o %t.s && \
; RUN:   llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=$cpu -filetype=obj %t.s -o %t.o && \
; RUN:   %walk f v0=0x100:1 v1=0x3f800000 exec=0xf0 < %t.s | FileCheck %s || exit 1; done
; CHECK: 12 words: 6 8 104 c 3f800000 10 ff 14 100 1 fa0 104 end

; A small word takes one instruction from gfx10 on, and any other three.
; RUN: sqtt-opt -sqtt-lower-markers -mcpu=gfx1100 %s 2> /dev/null | %llc -mcpu=gfx1100 | FileCheck %s --check-prefix=RDNA
; RDNA:      ; marker enter(id=1) a
; RDNA-NEXT: s_ttracedata_imm 6
; RDNA-NEXT: ; marker
; RDNA:      ; marker data(id=4) small
; RDNA-NEXT: s_ttracedata_imm 16
; RDNA-NEXT: s_ttracedata_imm 255
; RDNA:      ; marker word
; RDNA-NEXT: s_mov_b32 m0, 0xfa0
; RDNA-NEXT: s_nop 3
; RDNA-NEXT: s_ttracedata
; RDNA-NEXT: ;;#ASMEND

; A block that starts with a lane read carries the wait that a dot product needs.
; RUN: sqtt-opt -sqtt-lower-markers -mcpu=gfx942 %s 2> /dev/null | %llc -mcpu=gfx942 | FileCheck %s --check-prefix=CDNA
; CDNA:      ; marker enter(id=1) a
; CDNA-NEXT: s_mov_b32 m0, 6
; CDNA-NEXT: s_nop 0
; CDNA-NEXT: s_ttracedata
; CDNA-NEXT: ; marker
; CDNA:      ; marker word
; CDNA:      ; marker word
; CDNA-NEXT: s_nop 2
; CDNA-NEXT: v_readfirstlane_b32 [[WORD:s[0-9]+]], v0
; CDNA-NEXT: s_mov_b32 m0, [[WORD]]
define void @f(i32 %lanes, float %real) {
  call void asm sideeffect "; sqtt.enter a", ""()
  call void asm sideeffect "; sqtt.data first lane", "v"(i32 %lanes)
  call void asm sideeffect "; sqtt.data bits", "v"(float %real)
  call void asm sideeffect "; sqtt.data small", "v"(i8 -1)
  call void asm sideeffect "; sqtt.data cut", "v"(i64 4294967552)
  call void asm sideeffect "; sqtt.exit", ""()
  call void @llvm.amdgcn.s.ttracedata(i32 4000)
  store i32 0, ptr addrspace(3) null
  call void @llvm.amdgcn.s.ttracedata(i32 %lanes)
  ret void
}

; Generic processors need this version, which is not the default in older LLVMs.
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}

; A wave sends one exit however its lanes return, and none if it ends.
; RUN: env SQTT_INSTRUMENT_FUNCTIONS=1 sqtt-opt -sqtt-mark-functions -pass-remarks-missed=sqtt %s 2> %t \
; RUN:   | FileCheck %s --implicit-check-not='sideeffect "; sqtt.e{{.*}}function'
; RUN: FileCheck %s --check-prefix=REMARK < %t
; RUN: env SQTT_INSTRUMENT_FUNCTIONS=1 sqtt-opt -mcpu=gfx1100 -sqtt-early -O3 -sqtt-late %s \
; RUN:   | %llc -mcpu=gfx1100 | FileCheck %s --check-prefixes=ISA%if llvm-20 %{,SYMBOLS%}
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @two_returns(
; CHECK:         sideeffect "; sqtt.enter(function) two_returns"
; CHECK:         [[RESULT:%.*]] = phi i32 [ 1, %early ], [ %v, %late ]
; CHECK-NEXT:    sideeffect "; sqtt.exit(function) two_returns"
; CHECK-NEXT:    ret i32 [[RESULT]]
; ISA-LABEL: two_returns:
; ISA-NOT:     s_ttracedata_imm 1{{$}}
; ISA:         s_or_b32 exec_lo, exec_lo
; ISA:         s_ttracedata_imm 1{{$}}
; ISA-NOT:     s_ttracedata
; ISA:         s_setpc_b64
define i32 @two_returns(i1 %c, ptr addrspace(1) %p) {
  br i1 %c, label %early, label %late
early:
  ret i32 1
late:
  %v = load volatile i32, ptr addrspace(1) %p
  ret i32 %v
}

; CHECK-LABEL: @ends_wave(
; CHECK:         sideeffect "; sqtt.enter(function) ends_wave"
; CHECK:       fine:
; CHECK-NEXT:    sideeffect "; sqtt.exit(function) ends_wave"
define void @ends_wave(i32 inreg %how) {
  switch i32 %how, label %fine [ i32 0, label %trap
                                 i32 1, label %end ]
trap:
  call void @llvm.trap()
  unreachable
end:
  call void @llvm.amdgcn.endpgm()
  unreachable
fine:
  ret void
}

; The exit goes before a tail call, which then still is one.
; CHECK-LABEL: @tail(
; CHECK:         sideeffect "; sqtt.enter(function) tail"
; CHECK:         sideeffect "; sqtt.exit(function) tail"
; ISA-LABEL: {{^}}tail:
; ISA-NOT:     s_swappc
; ISA:         s_ttracedata_imm 1{{$}}
; ISA-NOT:     s_swappc
; ISA:         s_setpc_b64
define i32 @tail(i32 %x) {
  %y = mul i32 %x, %x
  %r = call i32 @elsewhere(i32 %y)
  ret i32 %r
}

; A tail recursion still becomes a loop, and needs no stack.
; CHECK-LABEL: @count_down(
; CHECK:         sideeffect "; sqtt.enter(function) count_down"
; CHECK:         sideeffect "; sqtt.exit(function) count_down"
; ISA-LABEL: count_down:
; ISA-NOT:     s_swappc
; ISA:         s_ttracedata_imm
; ISA-NOT:     s_swappc
; ISA:         s_ttracedata_imm
; ISA-NOT:     s_swappc
; ISA:         .Lfunc_end
; SYMBOLS:     count_down.has_recursion, 0
define void @count_down(i32 %n, ptr addrspace(1) %p) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  store volatile i32 %n, ptr addrspace(1) %p
  %less = sub i32 %n, 1
  call void @count_down(i32 %less, ptr addrspace(1) %p)
  br label %end
end:
  ret void
}

; REMARK: skipped function "must_tail": nothing can follow its musttail call
define i32 @must_tail(i32 %x) {
  %r = musttail call i32 @elsewhere(i32 %x)
  ret i32 %r
}

; REMARK: skipped function "bare": it is naked
define void @bare() naked noinline {
  call void asm sideeffect "s_nop 0", ""()
  call void asm sideeffect "s_endpgm", ""()
  unreachable
}

; Its exit would close the scope that it opens.
; REMARK: skipped function "opens": it leaves a scope open, or closes one of its caller's
define void @opens(ptr addrspace(1) %p) {
  store i32 0, ptr addrspace(1) %p
  call void asm sideeffect "; sqtt.enter phase", ""()
  ret void
}

declare i32 @elsewhere(i32)

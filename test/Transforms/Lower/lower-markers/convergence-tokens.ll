; In a function that uses convergence tokens, marker code must have them too.
; RUN: env SQTT_INSTRUMENT_FUNCTIONS=1 SQTT_INSTRUMENT_BARRIERS=1 %instrument -verify-each -mcpu=gfx1100 %s \
; RUN:   | tee %t.ll | %llc -mcpu=gfx1100 | FileCheck %s --check-prefix=ISA
; RUN: FileCheck %s < %t.ll
; CHECK-LABEL: @f(
; CHECK-NEXT:    @llvm.experimental.convergence.entry
; CHECK:         "; marker enter(function{{.*}} [ "convergencectrl"(
; ISA-COUNT-3: s_ttracedata_imm
define void @f() convergent {
  %entry = call token @llvm.experimental.convergence.entry()
  call void @llvm.amdgcn.s.barrier() [ "convergencectrl"(token %entry) ]
  ret void
}

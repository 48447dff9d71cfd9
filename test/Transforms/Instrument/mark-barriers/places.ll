; A point stands before a barrier, between its halves, after a signal or before a wait.
; RUN: env SQTT_INSTRUMENT_BARRIERS=1 sqtt-opt -sqtt-mark-barriers %s | FileCheck %s
; RUN: sqtt-opt -passes='sqtt-mark-barriers<instrument-barriers>,sqtt-mark-barriers' %s | FileCheck %s
; RUN: %instrument -sqtt-marker-instrument-barriers -mcpu=gfx1201 %s | %llc -mcpu=gfx1201 | FileCheck %s --check-prefix=ISA
; RUN: sqtt-opt -sqtt-mark-barriers %s 2>&1 | FileCheck %s --check-prefix=OFF --implicit-check-not=sideeffect
; OFF: warning: sqtt-mark-barriers plants nothing without -sqtt-marker-instrument-barriers or SQTT_INSTRUMENT_BARRIERS

; CHECK-LABEL: @k(
; CHECK-NEXT: "; sqtt.point(builtin) barrier"
; CHECK-NEXT: s.barrier()
; CHECK-NEXT: s.barrier.signal(
; CHECK-NEXT: "; sqtt.point(builtin) barrier"
; CHECK-NEXT: s.barrier.wait(
; CHECK-NEXT: s.barrier.signal(
; CHECK-NEXT: "; sqtt.point(builtin) barrier_signal"
; CHECK-NEXT: store
; CHECK-NEXT: "; sqtt.point(builtin) barrier_wait"
; CHECK-NEXT: s.barrier.wait(
; ISA: s_ttracedata_imm 4
; ISA: s_barrier_wait
; ISA: s_barrier_signal
; ISA: s_ttracedata_imm 4
; ISA: s_barrier_wait
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  call void @llvm.amdgcn.s.barrier()
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  store i32 0, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  ret void
}

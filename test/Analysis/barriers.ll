; A signal directly followed by its wait is one barrier; halves apart are two sites.
; RUN: sqtt-opt -sqtt-print-barriers -disable-output %s 2>&1 | FileCheck %s
; RUN: sqtt-opt -passes='print<sqtt-barriers>' -disable-output %s 2>&1 | FileCheck %s

; CHECK:      Barriers of "k":
; CHECK-NEXT:   %entry: barrier before llvm.amdgcn.s.barrier{{$}}
; CHECK-NEXT:   %entry: barrier before llvm.amdgcn.s.barrier.wait
; CHECK-NEXT:   %entry: barrier_signal after llvm.amdgcn.s.barrier.signal.isfirst
; CHECK-NEXT:   %entry: barrier_wait before llvm.amdgcn.s.barrier.wait
; CHECK-NEXT:   %entry: barrier_signal after llvm.amdgcn.s.barrier.signal{{$}}
; CHECK-NEXT:   %next: barrier_wait before llvm.amdgcn.s.barrier.wait
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
entry:
  call void @llvm.amdgcn.s.barrier()
  call void @llvm.amdgcn.wave.barrier()
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  %first = call i1 @llvm.amdgcn.s.barrier.signal.isfirst(i32 -1)
  store i1 %first, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  br label %next
next:
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  ret void
}

; Barriers in inline assembly count too, but not the word in a comment.
; CHECK-NEXT: Barriers of "assembly":
; CHECK-NEXT:   %whole: barrier before call
; CHECK-NEXT:   %pair: barrier before call
; CHECK-NEXT:   %halves: barrier_signal after call
; CHECK-NEXT:   %halves: barrier_wait before call
; CHECK-NOT:  {{.}}
define amdgpu_kernel void @assembly() {
whole:
  call void asm sideeffect "  s_waitcnt lgkmcnt(0) \0A  s_barrier  ", ""()
  br label %pair
pair:
  call void asm sideeffect "s_barrier_signal -1\0A\09s_barrier_wait -1", ""()
  br label %halves
halves:
  call void asm sideeffect "s_barrier_signal -1", ""()
  call void asm sideeffect "; s_barrier\0A // s_barrier\0A s_nop 0 ; s_barrier", ""()
  call void asm sideeffect "s_barrier_wait -1", ""()
  ret void
}

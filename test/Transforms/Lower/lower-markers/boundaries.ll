; Each boundary keeps accesses on their side, with no wait and no vector load.
; DEFINE: %{lower} = %instrument -mcpu=gfx942 %s
; RUN: %{lower} | FileCheck %s --check-prefixes=CHECK,SCHED,FENCE
; RUN: env SQTT_MEM_BARRIER=asm %{lower} | FileCheck %s --check-prefixes=CHECK,SCHED,ASM
; RUN: env SQTT_MEM_BARRIER=none %{lower} | FileCheck %s --check-prefixes=CHECK,SCHED
; RUN: env SQTT_SCHED_BARRIERS=0 %{lower} | FileCheck %s --check-prefixes=CHECK,FENCE
; RUN: for mode in none asm fence; do for cpu in gfx942 gfx1100 gfx1201; do for sched in 0 1; do \
; RUN:   env SQTT_MEM_BARRIER=$mode SQTT_SCHED_BARRIERS=$sched %instrument -mcpu=$cpu %s | %llc -mcpu=$cpu | FileCheck %s --check-prefix=ISA || exit 1; \
; RUN: done; done; done

; Neighbours share one pair, and a barrier that is there is not doubled.
; CHECK-LABEL: @neighbours(
; SCHED-NEXT:    sched.barrier(i32 0)
; FENCE-NEXT:    fence syncscope("wavefront") acq_rel
; ASM-NEXT:      asm sideeffect "", "~{memory}"
; CHECK-NEXT:    "; marker point(id=1) a{{.*}}; marker point(id=2) b
; FENCE-NEXT:    fence syncscope("wavefront") acq_rel
; ASM-NEXT:      asm sideeffect "", "~{memory}"
; CHECK-NEXT:    sched.barrier(i32 0){{$}}
; CHECK-NEXT:    ret void
define void @neighbours() {
  call void asm sideeffect "; sqtt.point a", ""()
  call void asm sideeffect "; sqtt.point b", ""()
  call void @llvm.amdgcn.sched.barrier(i32 0)
  ret void
}

; ISA-LABEL: in_flight:
; ISA:         {{ds_read|ds_load}}
; ISA-NOT:     s_wait{{cnt|_dscnt|_loadcnt}}
; ISA:         s_ttracedata
; ISA:         s_wait
define i32 @in_flight(ptr addrspace(3) %lds) {
  %v = load volatile i32, ptr addrspace(3) %lds
  call void asm sideeffect "; sqtt.point a", ""()
  %w = add i32 %v, 1
  ret i32 %w
}

; ISA-LABEL: scalar_load:
; ISA-NOT:     global_load
; ISA:         s_ttracedata
; ISA-NOT:     global_load
; ISA:         s_load_{{dword|b32}} s{{[0-9]+}}, s[{{.*}}], 0x40
; ISA-NOT:     global_load
; ISA:         s_endpgm
define amdgpu_kernel void @scalar_load(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  call void asm sideeffect "; sqtt.point a", ""()
  %at = getelementptr i8, ptr addrspace(1) %in, i64 64
  %v = load i32, ptr addrspace(1) %at
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; The same where paths meet, after a marker or only the filter's set-up.
; ISA-LABEL: scalar_load_in_loop:
; ISA-NOT:     global_load
; ISA:         s_endpgm
define amdgpu_kernel void @scalar_load_in_loop(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %next = load i32, ptr addrspace(1) %at
  call void asm sideeffect "; sqtt.point a", ""()
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  store i32 %next, ptr addrspace(1) %out
  ret void
}

; Each site becomes one atomic by one lane, on a cell of the module's blob.
; RUN: sqtt-opt -sqtt-lower-profile -mcpu=gfx942 %s > %t.ll
; RUN: FileCheck %s --implicit-check-not=atomicrmw --implicit-check-not=__profn_ --implicit-check-not='call void @llvm.instrprof' < %t.ll
; RUN: sqtt-opt -passes=sqtt-lower-profile,sqtt-profile-generate -mcpu=gfx942 %t.ll | diff - <(sqtt-opt -mcpu=gfx942 %t.ll)

; The back end elects no lane again.
; RUN: sqtt-opt -O3 -mcpu=gfx942 %t.ll | %llc -mcpu=gfx942 | FileCheck %s --check-prefix=ISA --implicit-check-not=global_atomic --implicit-check-not=v_mbcnt_hi
; ISA:         v_mbcnt_hi
; ISA-COUNT-3: global_atomic_add_x2
; ISA:         v_mbcnt_hi
; ISA:         global_atomic_add_x2

; Three counters of two cells, and two branches of three.
; CHECK: @__sqtt_profile_{{[0-9a-f]+}} = weak_odr protected addrspace(1) externally_initialized global
; CHECK-SAME: c"SQTTPROF\01\00\00\00\00\00\00\00{{.*}}", [12 x i64] zeroinitializer,
@__profn_k = private constant [1 x i8] c"k"

; The sites of a block share their lane. The second branch is uniform, and gets no code.
; CHECK-LABEL: define amdgpu_kernel void @k(
; CHECK:         call i64 @llvm.amdgcn.ballot.i64(i1 true)
; CHECK:         call i64 @llvm.amdgcn.ballot.i64(i1 %odd)
; CHECK:         call i32 @llvm.amdgcn.wavefrontsize()
; CHECK-COUNT-3: atomicrmw add ptr addrspace(1) {{.*}} syncscope("agent") monotonic
; CHECK:       then:
; CHECK:         atomicrmw add
define amdgpu_kernel void @k(ptr addrspace(1) %p, i1 %flag) memory(argmem: write) {
  call void @llvm.instrprof.increment(ptr @__profn_k, i64 1, i32 3, i32 0)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  %step = zext i1 %odd to i64
  call void @llvm.instrprof.increment.step(ptr @__profn_k, i64 1, i32 3, i32 1, i64 %step)
  call void @llvm.instrprof.value.profile(ptr @__profn_k, i64 1, i64 %step, i32 1, i32 0)
  br i1 %odd, label %then, label %done
then:
  call void @llvm.instrprof.increment(ptr @__profn_k, i64 1, i32 3, i32 2)
  br i1 %flag, label %write, label %done
write:
  store i32 1, ptr addrspace(1) %p
  br label %done
done:
  ret void
}
; CHECK: attributes #0 = { convergent {{(nounwind )?}}skipprofile
; CHECK-NOT: argmem

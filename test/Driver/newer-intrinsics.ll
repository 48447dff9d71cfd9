; The triple and the intrinsics of a newer LLVM come back as they were, also in a module with debug information.
; An asynchronous load is traced like the plain load that it extends.
; REQUIRES: llvm-20
; DEFINE: %{run} = sqtt-opt -mcpu=gfx950 -sqtt-marker-trace-addresses=memory %s
; DEFINE: %{check} = FileCheck %s --implicit-check-not=sqtt.opaque --implicit-check-not=sqtt.stands
; RUN: %{run} -sqtt-late | %{check}
; RUN: %{run} -sqtt-early -O3 -sqtt-late | %{check}
; RUN: %{run} -sqtt-late | grep -o 'P:[0-9]:addr_trace_[a-z_]*load' | sort -u | count 3

; RUN: not %{run} -sqtt-late -filetype=obj 2>&1 | FileCheck %s --check-prefix=OBJECT
; OBJECT: error: cannot make machine code: LLVM {{.*}} has no intrinsic "llvm.amdgcn.{{.*}}" with these operands

; CHECK: target triple = "amdgpu9.50-amd-amdhsa"
target triple = "amdgpu9.50-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %from, ptr addrspace(8) %buffer, ptr addrspace(3) %to, i32 %x) {
  ; CHECK: call void @llvm.amdgcn.global.load.async.lds(
  call void @llvm.amdgcn.global.load.async.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0)
  ; CHECK: call void @llvm.amdgcn.global.load.lds(
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0)
  ; CHECK: call void @llvm.amdgcn.raw.ptr.buffer.load.async.lds(
  call void @llvm.amdgcn.raw.ptr.buffer.load.async.lds(ptr addrspace(8) %buffer, ptr addrspace(3) %to, i32 4, i32 %x, i32 0, i32 0, i32 0)
  ; CHECK: call void @llvm.amdgcn.asyncmark()
  call void @llvm.amdgcn.asyncmark()
  ; LLVM would take this one for llvm.amdgcn.readfirstlane.i32.
  ; CHECK: call i32 @llvm.amdgcn.readfirstlane.twice.i32(
  %first = call i32 @llvm.amdgcn.readfirstlane.twice.i32(i32 %x)
  ; This one has gained an operand.
  ; CHECK: call void @llvm.amdgcn.s.sleep(i32 1, i32 %first)
  call void @llvm.amdgcn.s.sleep(i32 1, i32 %first)
  ret void
}

; CHECK-DAG: declare void @llvm.amdgcn.global.load.async.lds(
declare void @llvm.amdgcn.global.load.async.lds(ptr addrspace(1), ptr addrspace(3), i32 immarg, i32 immarg, i32 immarg)
; CHECK-DAG: declare void @llvm.amdgcn.raw.ptr.buffer.load.async.lds(
declare void @llvm.amdgcn.raw.ptr.buffer.load.async.lds(ptr addrspace(8), ptr addrspace(3), i32 immarg, i32, i32, i32 immarg, i32 immarg)
declare void @llvm.amdgcn.asyncmark()
declare i32 @llvm.amdgcn.readfirstlane.twice.i32(i32)
declare void @llvm.amdgcn.s.sleep(i32 immarg, i32)

!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}

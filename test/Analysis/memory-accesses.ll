; Every way to touch memory gets a kind of record, or a reason why it has none.
; RUN: sqtt-opt -sqtt-print-memory-accesses -disable-output %s 2>&1 | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: Memory accesses of "plain":
; CHECK-NEXT: load: addr_trace_load
; CHECK-NEXT: load: addr_trace_load
; CHECK-NEXT: store: addr_trace_store
; CHECK-NEXT: atomicrmw: addr_trace_lds_atomic
; CHECK-NEXT: cmpxchg: addr_trace_atomic
; CHECK-NEXT: store: addr_trace_buffer_store
; CHECK-NEXT: llvm.memcpy.p3.p1.i32: addr_trace_load
; CHECK-NEXT: llvm.memcpy.p3.p1.i32: addr_trace_lds_store
; CHECK-NOT:  memset
define void @plain(ptr %flat, ptr addrspace(1) %global, ptr addrspace(3) %lds, ptr addrspace(4) %constant, ptr addrspace(7) %fat) {
  %a = load i32, ptr %flat
  %b = load i32, ptr addrspace(4) %constant
  store i32 0, ptr addrspace(1) %global
  %c = atomicrmw add ptr addrspace(3) %lds, i32 1 monotonic
  %d = cmpxchg ptr addrspace(1) %global, i32 0, i32 1 monotonic monotonic
  store i32 0, ptr addrspace(7) %fat
  call void @llvm.memcpy.p3.p1.i32(ptr addrspace(3) %lds, ptr addrspace(1) %global, i32 16, i1 false)
  call void @llvm.memset.p1.i32(ptr addrspace(1) %global, i8 0, i32 0, i1 false)
  ret void
}

; CHECK-LABEL: Memory accesses of "intrinsics":
; CHECK-NEXT: raw.ptr.atomic.buffer.load.i32: addr_trace_buffer_load
; CHECK-NEXT: struct.ptr.buffer.atomic.add.i32: addr_trace_struct_buffer_atomic
; CHECK-NEXT: raw.ptr.tbuffer.store.i32: addr_trace_buffer_store
; CHECK-NEXT: ds.permute: addr_trace_ds_permute
; CHECK-NEXT: ds.bpermute: addr_trace_ds_bpermute
; CHECK-NEXT: global.load.tr.b64.v2i32: addr_trace_load
define void @intrinsics(ptr addrspace(8) %r, ptr addrspace(1) %global, ptr addrspace(3) %lds, i32 %i) {
  %a = call i32 @llvm.amdgcn.raw.ptr.atomic.buffer.load.i32(ptr addrspace(8) %r, i32 %i, i32 0, i32 0)
  %b = call i32 @llvm.amdgcn.struct.ptr.buffer.atomic.add.i32(i32 1, ptr addrspace(8) %r, i32 %i, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.tbuffer.store.i32(i32 1, ptr addrspace(8) %r, i32 %i, i32 0, i32 22, i32 0)
  %c = call i32 @llvm.amdgcn.ds.permute(i32 %i, i32 1)
  %d = call i32 @llvm.amdgcn.ds.bpermute(i32 %i, i32 1)
  %e = call <2 x i32> @llvm.amdgcn.global.load.tr.b64.v2i32(ptr addrspace(1) %global)
  ret void
}

; LLVM 22 reads these intrinsics as atomicrmw; earlier versions keep one or both.
; CHECK-LABEL: Memory accesses of "former_intrinsics":
; CHECK-NEXT: : addr_trace_lds_atomic
; CHECK-NEXT: : addr_trace_atomic
define void @former_intrinsics(ptr addrspace(1) %global, ptr addrspace(3) %lds) {
  %a = call i32 @llvm.amdgcn.atomic.cond.sub.u32.i32.p3(ptr addrspace(3) %lds, i32 1)
  %b = call float @llvm.amdgcn.global.atomic.fadd.f32.p1.f32(ptr addrspace(1) %global, float 1.0)
  ret void
}
declare i32 @llvm.amdgcn.atomic.cond.sub.u32.i32.p3(ptr addrspace(3), i32)
declare float @llvm.amdgcn.global.atomic.fadd.f32.p1.f32(ptr addrspace(1), float)

; CHECK-LABEL: Memory accesses of "without_record":
; CHECK-NEXT: load: no record, since it is in private memory
; CHECK-NEXT: load: no record, since it reads the kernel's inputs
; CHECK-NEXT: load: no record, since its address space has no address record
; CHECK-NEXT: s.buffer.load.i32: no record, since it is a scalar load
; CHECK-NEXT: image.load.1d{{.*}}: no record, since an image access has coordinates
; CHECK-NEXT: ds.append.p3: no record, since it has no address for each lane
; CHECK-NEXT: call: no record, since it is inline assembly
define void @without_record(ptr addrspace(5) %private, ptr addrspace(2) %gds, ptr addrspace(3) %lds, <4 x i32> %r, <8 x i32> %image) {
  %a = load i32, ptr addrspace(5) %private
  %inputs = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %b = load i32, ptr addrspace(4) %inputs
  %c = load i32, ptr addrspace(2) %gds
  %d = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %r, i32 0, i32 0)
  %e = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 1, i32 0, <8 x i32> %image, i32 0, i32 0)
  %f = call i32 @llvm.amdgcn.ds.append.p3(ptr addrspace(3) %lds, i1 false)
  %g = call i32 asm "ds_read_b32 $0, $1", "=v,v"(ptr addrspace(3) %lds)
  ret void
}

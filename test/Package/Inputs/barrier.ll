target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  store i64 1, ptr addrspace(1) %out
  call void @llvm.amdgcn.s.barrier()
  ret void
}

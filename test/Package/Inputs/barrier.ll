target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k() {
  call void @llvm.amdgcn.s.barrier()
  ret void
}

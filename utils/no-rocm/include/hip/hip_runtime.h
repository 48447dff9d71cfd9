// A stand-in for HIP's header, for machines without ROCm. It has only what the
// manual's examples use.

#ifndef SQTT_NO_ROCM_HIP_RUNTIME_H
#define SQTT_NO_ROCM_HIP_RUNTIME_H

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))

struct dim3 {
  unsigned x, y, z;
};

// Clang's host code for a kernel calls this.
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, __SIZE_TYPE__,
                               struct ihipStream_t *);

#define SQTT_AXES(Builtin) (dim3{Builtin##_x(), Builtin##_y(), Builtin##_z()})
#define threadIdx SQTT_AXES(__builtin_amdgcn_workitem_id)
#define blockIdx SQTT_AXES(__builtin_amdgcn_workgroup_id)
#define blockDim SQTT_AXES(__builtin_amdgcn_workgroup_size)

__device__ inline void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

#endif // SQTT_NO_ROCM_HIP_RUNTIME_H

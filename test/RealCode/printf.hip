// printf and assert work through ROCm's device library, and malloc is refused by name.

// RUN: rm -rf %t.out
// RUN: for target in gfx942:64 gfx1100:32 gfx1201:32; do for level in 0 3; do \
// RUN:   %rocm-hip %device --offload-arch=${target%:*} -D__AMDGCN_WAVEFRONT_SIZE=${target#*:} -O$level %s -o %t.hsaco && \
// RUN:   sqtt-run %t.hsaco --kernel greet --groups 2 --group-size 130 -o %t.out | sort | FileCheck %s && \
// RUN:   not sqtt-run %t.hsaco --kernel check --arg i32=7 -o %t.out 2>&1 | FileCheck %s --check-prefix=ASSERT && \
// RUN:   sqtt-run %t.hsaco --kernel check --arg i32=70 -o %t.out && \
// RUN:   not sqtt-run %t.hsaco --kernel allocate --arg zeros=8 -o %t.out 2>&1 | FileCheck %s --check-prefix=HEAP \
// RUN:   || exit 1; done; done

#include <cassert>
#include <hip/hip_runtime.h>

// CHECK:      0 0: -3 1.50 a string that is longer than the 56 bytes of one packet's slot
// CHECK-NEXT: 0 129: -3 1.50 a string
// CHECK-NEXT: 1 0: -3 1.50 a string
// CHECK-NEXT: 1 129: -3 1.50 a string
// CHECK-NEXT: Waves:
__global__ void greet() {
  if (threadIdx.x % 129 == 0)
    printf("%u %u: %d %.2f %s\n", unsigned(blockIdx.x), unsigned(threadIdx.x), -3, 1.5f,
           "a string that is longer than the 56 bytes of one packet's slot");
}

// ASSERT:      printf.hip:[[@LINE+2]]: {{.*}}check(int): {{.*}}threadIdx.x != Lane
// ASSERT-NEXT: error: {{.*}} the kernel trapped
__global__ void check(int Lane) { assert(threadIdx.x != Lane); }

// HEAP: error: {{.*}} the emulator lacks malloc and new
__global__ void allocate(void **Out) { *Out = malloc(16); }

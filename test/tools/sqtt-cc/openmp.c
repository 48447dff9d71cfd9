// OpenMP offload links its units as -fgpu-rdc does.
// RUN: %setup
// DEFINE: %{openmp} = sqtt-cc clang -fopenmp --offload-arch=gfx942 -nogpulib -nogpuinc -O2 -w
// RUN: %{openmp} -fPIC -DFIRST -c %s -o first.o && %{openmp} -fPIC -c %s -o second.o
// RUN: %{openmp} -nostdlib -shared first.o second.o -o both.so
// RUN: marker_rows both.so | FileCheck %s
// CHECK:      P:1:first
// CHECK-NEXT: P:2:second

#include <sqtt/markers.h>

#ifdef FIRST
// Stand-ins for OpenMP's device library.
#pragma omp begin declare target
int __kmpc_target_init(void *environment, void *launch) { return -1; }
void __kmpc_target_deinit(void) {}
#pragma omp end declare target

void first(void) {
#pragma omp target
  sqtt_marker_point("first");
}
#else
void second(void) {
#pragma omp target
  sqtt_marker_point("second");
}
#endif

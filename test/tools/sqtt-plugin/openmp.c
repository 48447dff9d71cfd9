// OpenMP runs the pipeline twice on one module; each marker is planted once.
// RUN: for level in 0 1 2 3; do \
// RUN:   env SQTT_INSTRUMENT_MEMORY=1:0 clang -fopenmp --offload-arch=gfx942 --offload-device-only -nogpulib -nogpuinc \
// RUN:     -O$level -Werror -I %root/include -DSQTT_ENABLED=1 -fpass-plugin=%plugin -c %s -o %t.bc && \
// RUN:   llvm-dis %t.bc -o - | FileCheck %s --implicit-check-not='section ".sqtt_funcmap"' --implicit-check-not='; marker enter' && \
// RUN:   %llc -mcpu=gfx942 -filetype=obj %t.bc -o %t.o && sqtt funcmap %t.o || exit 1; done
// CHECK: K:__omp_offloading{{.*}}:region\0A{{.*}}section ".sqtt_funcmap"
// CHECK: ; marker enter(id={{[0-9]+}}) region

// RUN: clang -fopenmp --offload-arch=gfx942 --offload-host-only -nogpulib -nogpuinc -O2 -I %root/include \
// RUN:   -DSQTT_ENABLED=1 -fpass-plugin=%plugin -S -emit-llvm %s -o - | FileCheck %s --check-prefix=HOST --implicit-check-not=sqtt_ --implicit-check-not='!sqtt'
// HOST: define {{.*}} @run(
#include <sqtt/markers.h>

void run(int *p) {
#pragma omp target map(p[0 : 1])
  {
    SQTT_SCOPE("region");
    *p += 1;
  }
}

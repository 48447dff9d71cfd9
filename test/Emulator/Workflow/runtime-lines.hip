// A barrier is reported where the user wrote it, and not inside HIP's header.

// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{compile} = env SQTT_INSTRUMENT_BARRIERS=1 %hip %device --offload-arch=gfx942 -O2 \
// DEFINE:   -gline-tables-only -fpass-plugin=%plugin %s
// RUN: %{compile} -o k.hsaco && sqtt-run k.hsaco --group-size 256 --arg zeros=1024 -o capture
// RUN: for view in barriers 'hotspots --by=line --top=50' 'hotspots --top=50'; do \
// RUN:   sqtt $view capture | FileCheck %s --implicit-check-not=hip_runtime.h || exit 1; done
// RUN: sqtt hotspots --json --top=50 capture | %python -c "import json, sys; \
// RUN:   [print('{file}:{line}'.format(**row.get('user_source', row['source'][0]))) for row in json.load(sys.stdin)['dispatches'][0]['instructions']]" \
// RUN:   | FileCheck %s --implicit-check-not=hip_runtime.h

// So is its point, for tools that read only the innermost line.
// RUN: %{compile} -S -o - | grep -e '\.loc' -e ttracedata | grep -B1 ttracedata | FileCheck %s --implicit-check-not=hip_runtime.h

#include <hip/hip_runtime.h>

extern "C" __global__ void k(int *Data) {
  Data[threadIdx.x] = 1;
  // CHECK-DAG: runtime-lines.hip:[[@LINE+1]]
  __syncthreads();
  Data[255 - threadIdx.x] += 2;
  // CHECK-DAG: runtime-lines.hip:[[@LINE+1]]
  __syncthreads();
  Data[threadIdx.x] *= 3;
}

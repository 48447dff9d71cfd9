// A register tile read from LDS keeps its wide instructions, and spills nothing.
// RUN: %hip %device --offload-arch=gfx1100 -O3 -S %s -o - | grep -o -w 'ds_load[_a-z0-9]*' | sort | uniq -c > %t.plain
// RUN: env SQTT_TRACE_ADDRESSES=lds %hip %device --offload-arch=gfx1100 -O3 -fpass-plugin=%plugin -S %s -o %t.s
// RUN: grep -o -w 'ds_load[_a-z0-9]*' %t.s | sort | uniq -c | diff %t.plain -
// RUN: FileCheck %s < %t.s
// CHECK: addr_trace_lds_load
// CHECK: ds_load_b128
// CHECK: .vgpr_spill_count: 0

extern "C" __attribute__((global)) void k(float *out, unsigned steps) {
  alignas(16) extern __attribute__((shared)) float tile[];
  unsigned t = __builtin_amdgcn_workitem_id_x();
  float sums[8] = {};
  for (unsigned step = 0; step < steps; ++step) {
    __builtin_amdgcn_s_barrier();
#pragma unroll
    for (unsigned row = 0; row < 4; ++row)
#pragma unroll
      for (unsigned i = 0; i < 8; ++i)
        sums[i] = sums[i] * sums[i] + tile[row * 512 + t * 8 + i];
  }
  for (unsigned i = 0; i < 8; ++i)
    out[i * 64 + t] = sums[i];
}

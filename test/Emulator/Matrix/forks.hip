// A marker in a branch after an MFMA makes LLVM 22 count too few wait states for the path that
// skips the branch. The passes prevent that.
// DEFINE: %{prove} = %python %S/../Inputs/prove.py %s %t gfx90a gfx942 --level=3 --filter=all --mode=user
// RUN: %{prove} | FileCheck %s
// CHECK: 2 passed, 0 failed

// RUN: not %{prove} --damage '.*call void @llvm.amdgcn.s.nop.*' '' | FileCheck %s --check-prefix=UNGUARDED
// UNGUARDED: is read too soon after a matrix instruction wrote it
#include "matrix.h"

KERNEL(fork) {
  sqtt_marker_data("thread", globalId());
  if (!inWholeWave())
    return;
  u32 Value = In[globalId()];
  Long Sums = product(Value, Value, Long(1));
  for (u32 Step = 0; Step < Count; Step += 2)
    sqtt_marker_data("sum", element(Sums, 27));
  Out[globalId()] = element(Sums, 31) + element(Sums, 2);
}

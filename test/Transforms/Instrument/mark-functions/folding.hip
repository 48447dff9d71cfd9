// Code that inlining folds away gets no scope, however large it was. Code that stays keeps its scope.

// DEFINE: %{compile} = %hip %device --offload-arch=gfx942 -O3 -fpass-plugin=%plugin %s
// RUN: env SQTT_INSTRUMENT_FUNCTIONS=20 %{compile} -o %t.hsaco -Rpass-missed=sqtt 2>&1 | FileCheck %s --check-prefix=REMARK
// REMARK: skipped function "{{.*}}pick{{.*}}": where it is inlined, its size will not be above 20
// RUN: sqtt funcmap %t.hsaco | grep ' function ' | sort -k3 | FileCheck %s --implicit-check-not=' function '
// CHECK: function{{ +}}loops(
// CHECK: function{{ +}}mix(
// CHECK: function{{ +}}sometimes(
// CHECK: function{{ +}}unrolls(

// A kernel whose helpers all fold has the code of a plain build, even if they do real work for others.
// RUN: code() { sed -n '/^folds:/,/s_endpgm/p' | grep -v '^\s*;'; }
// RUN: %{compile} -S -o - | code > %t.plain && grep global_store %t.plain
// RUN: for threshold in 20 cost:40; do \
// RUN:   env SQTT_INSTRUMENT_FUNCTIONS=$threshold %{compile} -S -o - | code | diff %t.plain - || exit 1; done

// Without optimisation nothing folds, even if it is inlined.
// RUN: env SQTT_INSTRUMENT_FUNCTIONS=20 %{compile} -O0 -o %t.hsaco && sqtt funcmap %t.hsaco | grep ' function .*pick'

#define DEVICE static __attribute__((device, always_inline))
#define KERNEL extern "C" __attribute__((global))
#define STEP(X) X = (X ^ X >> 7) * 77 + 1
#define STEPS(X) STEP(X), STEP(X), STEP(X), STEP(X), STEP(X), STEP(X), STEP(X), STEP(X)

// Like __ockl_get_local_size, it is large until its argument is known.
DEVICE unsigned pick(unsigned Axis, unsigned X) {
  if (Axis)
    STEPS(X);
  return X * 3 ^ 5;
}

DEVICE unsigned sometimes(bool Works, unsigned X) {
  if (Works)
    STEPS(X);
  return X;
}
DEVICE unsigned wrapper(bool Works, unsigned X) { return sometimes(Works, X); }

DEVICE unsigned mix(unsigned X) { return STEPS(X); }

// Little of its code is left, but that runs many times.
DEVICE unsigned loops(bool Works, unsigned X, unsigned Rounds) {
  if (Works)
    STEPS(X);
#pragma nounroll
  while (Rounds--)
    STEP(X);
  return X;
}
DEVICE unsigned unrolls(bool Works, unsigned X) {
  if (Works)
    STEPS(X);
#pragma unroll
  for (unsigned Round = 0; Round < 16; ++Round)
    STEP(X);
  return X;
}

KERNEL void folds(unsigned *Data) {
  unsigned X = Data[__builtin_amdgcn_workitem_id_x()];
  // Together the 32 copies are above the threshold.
#pragma unroll
  for (unsigned Round = 0; Round < 32; ++Round)
    X = pick(0, X);
  *Data = sometimes(false, X) + wrapper(false, X + 1);
}

KERNEL void works(unsigned *Data, unsigned Rounds) {
  unsigned X = Data[__builtin_amdgcn_workitem_id_x()];
  *Data = unrolls(false, loops(false, mix(wrapper(true, X)), Rounds));
}

// A library's helpers without a choice get no counters, which would outlive their code.

// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{compile} = %hip %device --offload-arch=gfx942 -O3 -gline-tables-only -fpass-plugin=%plugin %s -o k.hsaco
// RUN: env SQTT_PROFILE_GENERATE=1 %{compile} && sqtt-run k.hsaco --arg zeros=256 -o counted
// RUN: sqtt profile counted/profile.sqttprof -o k.profdata
// RUN: llvm-profdata show --all-functions k.profdata | FileCheck %s --implicit-check-not=skipped
// CHECK-DAG: plain
// CHECK-DAG: chooses
// CHECK-DAG: called

// Their records are not missed either.
// RUN: env SQTT_PROFILE_USE=k.profdata %{compile} 2>&1 | count 0

#define DEVICE __attribute__((device))

template <int N> DEVICE int skippedTemplate(int X) { return X + N; }
struct Vector {
  DEVICE int skippedMember(int X) { return X * 3; }
  DEVICE int chooses(int X) { return X > 9 ? 100 / X : X; }
  DEVICE __attribute__((noinline)) int called(int X) { return X ^ 5; }
};
DEVICE int plain(int X) { return X - 7; }

extern "C" __attribute__((global)) void k(int *Data) {
  int &X = Data[__builtin_amdgcn_workitem_id_x()];
  Vector V;
  X = plain(V.called(V.chooses(V.skippedMember(skippedTemplate<1>(X)))));
}

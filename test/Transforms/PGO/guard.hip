// With a profile, -O3 copies the code between two biased branches. Lanes in different copies of a
// permute would read from lanes that are not there.
// REQUIRES: emulator, llvm-22
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{hip} = %hip %device --offload-arch=gfx1100 -O3 -gline-tables-only -fdebug-info-for-profiling %s
// DEFINE: %{run} = sqtt-run k.hsaco --group-size=32 --groups=2000 --compute-units=1 --arg=zeros=256000 -o
// DEFINE: %{copies} = grep -c 'call.*ds.bpermute' | grep -x
// RUN: env SQTT_PROFILE_GENERATE=1 %{hip} -fpass-plugin=%plugin -o k.hsaco && %{run} counted
// RUN: sqtt profile counted/profile.sqttprof -o k.profdata
// RUN: %{hip} -o k.hsaco && %{run} plain && sqtt profile plain -o k.prof

// Without the guard, each kind of profile has the fault.
// RUN: %{hip} -Xclang -fprofile-sample-use=k.prof -S -emit-llvm -o - | %{copies} 2
// RUN: %{hip} -Xclang -disable-llvm-passes -S -emit-llvm -o k.ll
// RUN: env SQTT_PROFILE_GENERATE=1 sqtt-opt -O3 k.ll -o k.o && ld.lld -shared k.o -o k.hsaco && %{run} counted
// RUN: sqtt profile counted/profile.sqttprof -o first.profdata
// RUN: sqtt-opt -sqtt-profile-use=first.profdata k.ll | opt -O3 -S | %{copies} 2

// RUN: %{hip} -Xclang -fprofile-sample-use=k.prof -fpass-plugin=%plugin -S -emit-llvm -o - | %{copies} 1
// RUN: sqtt-opt -sqtt-profile-use=first.profdata -O3 k.ll | %{copies} 1
// RUN: for profile in k.prof k.profdata; do for policy in waves drop lanes; do \
// RUN:   export SQTT_PROFILE_USE=$profile SQTT_PROFILE_DIVERGENT=$policy && \
// RUN:   %{hip} -Werror -fpass-plugin=%plugin -S -emit-llvm -o - | %{copies} 1 && \
// RUN:   %{hip} -fpass-plugin=%plugin -o k.hsaco && %{run} guarded && cmp plain/arg0.bin guarded/arg0.bin \
// RUN:   || exit 1; done; done

extern "C" __attribute__((global)) void k(volatile unsigned *Out) {
  unsigned Id =
      __builtin_amdgcn_workgroup_id_x() * 32 + __builtin_amdgcn_workitem_id_x();
  unsigned X = Id + 1;
  if (Id > 40)
    Out[Id] = 1;
  unsigned Other = __builtin_amdgcn_ds_bpermute((Id ^ 31) * 4, X);
  if (Id > 35)
    Out[Id] = 2;
  Out[Id] += Other;
}

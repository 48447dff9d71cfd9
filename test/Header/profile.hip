// sqtt/profile.h writes the counters of a linked program, and of a loaded module. The runtime is a
// mock that loads the real code objects, and leaves 7 in the first cell of each blob.
// REQUIRES: llvm-22
// RUN: rm -rf %t && mkdir %t && cd %t && clang++ -c %S/Inputs/mock-hip.cc -o mock.o
// DEFINE: %{hip} = %hip -I %S/Inputs --offload-arch=gfx942 -Wall -Wextra -Werror -O1 -fpass-plugin=%plugin -c %s
// DEFINE: %{counts} = -o p.profdata && llvm-profdata show --all-functions --counts p.profdata

// RUN: export SQTT_PROFILE_GENERATE=1
// RUN: %{hip} -DMAIN -o a.o && %{hip} -o b.o && clang++ a.o b.o mock.o -o linked
// RUN: ./linked 'all café.sqttprof' && sqtt profile 'all café.sqttprof' %{counts} | FileCheck %s
// CHECK-DAG: first:
// CHECK-DAG: second:
// CHECK:     Total count: 14

// RUN: %{hip} -fgpu-rdc -DMAIN -o c.o && %{hip} -fgpu-rdc -o d.o
// RUN: clang++ --hip-link -fgpu-rdc --offload-arch=gfx942 -nogpulib -no-hip-rt c.o d.o mock.o -o rdc
// RUN: ./rdc rdc.sqttprof && sqtt profile rdc.sqttprof %{counts} | FileCheck %s

// A program that only loads modules needs no HIP compiler.
// RUN: %{hip} %device -o k.hsaco
// RUN: clang++ -x c++ -std=c++11 -Wall -Wextra -Werror -I %S/Inputs -I %root/include -c %s -o e.o
// RUN: clang++ e.o mock.o -o loader && ./loader module.sqttprof < k.hsaco
// RUN: sqtt profile module.sqttprof %{counts} | FileCheck %s --check-prefix=MODULE
// MODULE: second:
// MODULE: Block counts: [7]

// A second dump keeps the mode of the first.
// RUN: chmod 600 module.sqttprof && ./loader module.sqttprof < k.hsaco && stat -c %%a module.sqttprof | grep -x 600

// A failure says why, and leaves the file as it was.
// RUN: echo old > kept
// RUN: env MOCK_LACKS_SYMBOLS=1 not ./linked kept | grep -x 'hipMemcpyFromSymbol failed: named symbol not found'
// RUN: env MOCK_LACKS_SYMBOLS=1 not ./loader kept < k.hsaco | grep '^__sqtt_profile_.*: hipModuleGetGlobal failed'
// RUN: not ./linked missing/file | grep -x "cannot write 'missing/file': No such file or directory"
// RUN: unset SQTT_PROFILE_GENERATE && %{hip} -DMAIN -o a.o && clang++ a.o mock.o -o plain
// RUN: not ./plain kept | grep 'there are no counters: .*SQTT_PROFILE_GENERATE=1'
// RUN: grep -x old kept && not ls *.partial
#include <sqtt/profile.h>

inline int finish(const std::string &Problem) {
  std::puts(Problem.c_str());
  return !Problem.empty();
}

#ifndef __HIP__
int main(int, char **Arguments) {
  std::string Image;
  for (int Byte; (Byte = std::getchar()) != EOF;)
    Image += char(Byte);
  hipModule_t Module;
  hipModuleLoadData(&Module, Image.data());
  return finish(
      sqtt::writeProfile(Arguments[1], Module, Image.data(), Image.size()));
}
#elif defined(MAIN)
extern "C" __global__ void first(int *Out) { *Out = 1; }
int main(int, char **Arguments) {
  return finish(sqtt::writeProfile(Arguments[1]));
}
#else
extern "C" __global__ void second(int *Out) { *Out = 2; }
#endif

// One header serves C, C++ and HIP, under either switch and at AMD's paths.
// DEFINE: %{gpu} = --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -I %root/include
// DEFINE: %{strict} = -Wall -Wextra -Werror -fpass-plugin=%plugin -O2 -S %s -o -
// RUN: clang %{gpu} -std=c99 -DSQTT_ENABLED=1 %{strict} | %walk f | FileCheck %s --check-prefix=C
// RUN: clang %{gpu} -x c++ -std=c++11 -DAMD_SQTT_MARKER_ENABLE=1 %{strict} | %walk f | FileCheck %s --check-prefix=CXX
// RUN: %hip %device --offload-arch=gfx1100 -DSQTT_ENABLED=1 %{strict} | %walk f | FileCheck %s --check-prefix=CXX
// C:   20 words: 6 8 c ? 1 192 194 1 6 8 c 5 1 192 194 1 12 12 1 1 end
// CXX: 23 words: 6 8 c ? 1 192 194 1 6 8 c 5 1 192 194 1 192 194 1 12 12 1 1 end

// Switched off it changes no code, even at -O0, and in host code it is always off.
// RUN: for level in 0 2; do for language in c c++; do \
// RUN:   clang %{gpu} -x $language -O$level -DWITHOUT_MARKERS -S -emit-llvm %s -o %t.plain && \
// RUN:   clang %{gpu} -x $language -O$level -Wall -Wextra -Werror -S -emit-llvm %s -o - | diff %t.plain - && \
// RUN:   clang -I %root/include -x $language -O$level -DWITHOUT_MARKERS -S -emit-llvm %s -o %t.plain && \
// RUN:   clang -I %root/include -x $language -O$level -DSQTT_ENABLED=1 -S -emit-llvm %s -o - | diff %t.plain - \
// RUN:   || exit 1; done; done

// Every call also works without the passes, in OpenCL too, and leaves no call of a sentinel.
// RUN: for level in 0 2; do for language in c c++ cl; do \
// RUN:   clang %{gpu} -x $language -O$level -DSQTT_ENABLED=1 -Wall -Wextra -Werror -Wl,--no-undefined %s -o %t.hsaco && \
// RUN:   sqtt funcmap %t.hsaco | sort -k2 | FileCheck %s --check-prefix=ALONE || exit 1; done; done
// ALONE-DAG: point 1 data
// ALONE-DAG: point point
// ALONE-DAG: scope guard
// ALONE-DAG: scope scope
#ifndef WITHOUT_MARKERS
#include <amd_sqtt_marker/sqtt_marker.h>
#include <rocprof_trace_decoder/cxx/markers.hpp>
_Static_assert(SQTT_FLAG_EXIT_PREV == 1 && AMD_SQTT_MARKER_FLAG_ENTER == 2, "");
#endif

#ifdef __cplusplus
extern "C"
#endif
#ifdef __HIP__
__attribute__((device))
#endif
__attribute__((used, visibility("default"))) void f(unsigned x) {
#ifndef WITHOUT_MARKERS
#include "Inputs/every-call.h"
#endif
}

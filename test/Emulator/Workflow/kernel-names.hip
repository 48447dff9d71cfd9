// --kernel takes a kernel's name as its source spells it.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %hip %device --offload-arch=gfx942 -O1 %s -o k.hsaco
// RUN: value() { sqtt-run k.hsaco --kernel "$1" --arg zeros=4 -o out > /dev/null && od -An -td4 out/arg0.bin; }
// RUN: for name in k_sort K_SORT lib::k_sort 'k_sort<int,1>' 'void lib::k_sort<int, 1>(int*)' \
// RUN:   'fill<2>' 'Fill< 3 >' gemm Gemm _Z4gemmPi hidden; do value "$name"; done | xargs | FileCheck %s --check-prefix=VALUES
// VALUES: 1 1 1 1 1 2 3 4 5 4 6

// RUN: not sqtt-run k.hsaco --kernel fill -o no 2>&1 | FileCheck %s --check-prefix=SEVERAL
// SEVERAL: several kernels are called 'fill'; give --kernel one of void fill<2>(int*), void fill<3>(int*)

// RUN: not sqtt-run k.hsaco --kernel zz -o no 2>&1 | FileCheck %s --check-prefix=NONE
// NONE:      there is no kernel 'zz'; it has:
// NONE-NEXT:   (anonymous namespace)::hidden(int*)
// NONE-NEXT:   Gemm(int*)
// NONE-NEXT:   gemm(int*)
// NONE-NEXT:   red\x1B[31m
// NONE-NEXT:   void fill<2>(int*)

#define KERNEL __attribute__((global))

namespace lib {
template <typename T, int Value> KERNEL void k_sort(T *Out) { *Out = Value; }
template KERNEL void k_sort<int, 1>(int *);
} // namespace lib

template <int Value> KERNEL void fill(int *Out) { *Out = Value; }
template KERNEL void fill<2>(int *);
template KERNEL void fill<3>(int *);

KERNEL void gemm(int *Out) { *Out = 4; }
KERNEL void Gemm(int *Out) { *Out = 5; }

namespace {
KERNEL __attribute__((used)) void hidden(int *Out) { *Out = 6; }
} // namespace

KERNEL void escaped() asm("red\033[31m");
KERNEL void escaped() {}

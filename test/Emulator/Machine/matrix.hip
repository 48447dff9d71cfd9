// A product of matrices by one instruction equals that of three loops. The kernels place the
// elements as AMD's manuals do; the tests of the wheel also let rocWMMA place them.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: for processor in gfx942 gfx950 gfx1100 gfx1201; do \
// RUN:   %hip %device --offload-arch=$processor -O2 %s -o k.hsaco && \
// RUN:   %python %S/../Inputs/matrix_products.py k.hsaco $processor || exit 1; done | FileCheck %s
// CHECK: gfx942: 9 products are right
// CHECK: gfx950: 11 products are right
// CHECK: gfx1100: 3 products are right
// CHECK: gfx1201: 3 products are right

// Other forms are refused.
// RUN: %hip %device --offload-arch=gfx1201 -mwavefrontsize64 -DWAVE64 -O2 %s -o k.hsaco
// RUN: not sqtt-run k.hsaco --arg zeros=4096 -o out 2>&1 | grep 'v_wmma.*unknown to the emulator'

#define KERNEL extern "C" __attribute__((global)) void
template <typename T, int N> using Vector = T __attribute__((ext_vector_type(N)));

#ifdef WAVE64
KERNEL wide(Vector<float, 4> *d) {
  Vector<_Float16, 4> ones = 1;
  *d = __builtin_amdgcn_wmma_f32_16x16x16_f16_w64_gfx12(ones, ones, *d);
}
#else

#if defined(__GFX9__)
constexpr int Lanes = 64;
#define ROW(Sum) (sizeof(Sum) == 8 ? 4 * i + group : i / 4 * 4 * Groups + 4 * group + i % 4)
#elif defined(__GFX11__)
constexpr int Lanes = 32;
#define ROW(Sum) (2 * i + group)
#else
constexpr int Lanes = 32;
#define ROW(Sum) (8 * group + i)
#endif

// A has Side rows of Depth elements, B is given transposed, and D holds C at first.
#define PRODUCT(Name, Sum, Factor, Packed, Side, Depth, Call)                                      \
  KERNEL Name##_##Side##x##Depth(const Factor *left, const Factor *right, Sum *d) {                \
    constexpr int Groups = Lanes / Side, InLane = sizeof(Packed) / sizeof(Factor);                 \
    int lane = __builtin_amdgcn_workitem_id_x(), group = lane / Side, line = lane % Side;          \
    Packed a, b;                                                                                   \
    __builtin_memcpy(&a, left + line * Depth + group * InLane % Depth, sizeof a);                  \
    __builtin_memcpy(&b, right + line * Depth + group * InLane % Depth, sizeof b);                 \
    Vector<Sum, Side / Groups> c;                                                                  \
    for (int i = 0; i < Side / Groups; ++i)                                                        \
      c[i] = d[ROW(Sum) * Side + line];                                                            \
    c = __builtin_amdgcn_##Call;                                                                   \
    for (int i = 0; i < Side / Groups; ++i)                                                        \
      d[ROW(Sum) * Side + line] = c[i];                                                            \
  }
template <int N> using Halves = Vector<_Float16, N>;
template <int N> using Shorts = Vector<short, N>;
template <int N> using Words = Vector<int, N>;

#if defined(__GFX9__)
PRODUCT(f16, float, _Float16, Halves<4>, 16, 16, mfma_f32_16x16x16f16(a, b, c, 0, 0, 0))
PRODUCT(f16, float, _Float16, Halves<4>, 32, 8, mfma_f32_32x32x8f16(a, b, c, 0, 0, 0))
PRODUCT(bf16, float, short, Shorts<4>, 16, 16, mfma_f32_16x16x16bf16_1k(a, b, c, 0, 0, 0))
PRODUCT(bf16, float, short, Shorts<4>, 32, 8, mfma_f32_32x32x8bf16_1k(a, b, c, 0, 0, 0))
PRODUCT(f32, float, float, float, 16, 4, mfma_f32_16x16x4f32(a, b, c, 0, 0, 0))
PRODUCT(f32, float, float, float, 32, 2, mfma_f32_32x32x2f32(a, b, c, 0, 0, 0))
PRODUCT(f64, double, double, double, 16, 4, mfma_f64_16x16x4f64(a, b, c, 0, 0, 0))
PRODUCT(i8, int, char, long, 16, 32, mfma_i32_16x16x32_i8(a, b, c, 0, 0, 0))
PRODUCT(i8, int, char, long, 32, 16, mfma_i32_32x32x16_i8(a, b, c, 0, 0, 0))
#ifdef __gfx950__
PRODUCT(f16, float, _Float16, Halves<8>, 16, 32, mfma_f32_16x16x32_f16(a, b, c, 0, 0, 0))
PRODUCT(i8, int, char, Words<4>, 32, 32, mfma_i32_32x32x32_i8(a, b, c, 0, 0, 0))
#endif
#elif defined(__GFX11__)
PRODUCT(f16, float, _Float16, Halves<16>, 16, 16, wmma_f32_16x16x16_f16_w32(a, b, c))
PRODUCT(bf16, float, short, Shorts<16>, 16, 16, wmma_f32_16x16x16_bf16_w32(a, b, c))
PRODUCT(i8, int, char, Words<4>, 16, 16, wmma_i32_16x16x16_iu8_w32(1, a, 1, b, c, 0))
#else
PRODUCT(f16, float, _Float16, Halves<8>, 16, 16, wmma_f32_16x16x16_f16_w32_gfx12(a, b, c))
PRODUCT(bf16, float, short, Shorts<8>, 16, 16, wmma_f32_16x16x16_bf16_w32_gfx12(a, b, c))
PRODUCT(i8, int, char, Words<2>, 16, 16, wmma_i32_16x16x16_iu8_w32_gfx12(1, a, 1, b, c, 1))
#endif
#endif

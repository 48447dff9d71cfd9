// Matrix instructions on bytes for every target, for kernels that are written
// with kernel.h. Their sums are integers, and so can serve as addresses.

#ifndef SQTT_TEST_EXECUTION_MATRIX_H
#define SQTT_TEST_EXECUTION_MATRIX_H

#include "kernel.h"

template <typename T, int N>
using Vector = T __attribute__((ext_vector_type(N)));

/// A matrix instruction reads all lanes, and the last wave of a work-group may
/// lack some.
INLINE bool inWholeWave() { return localId() < 64; }

#ifdef __GFX9__
// These take 2, 8 and 16 passes.
using Short = Vector<int, 4>;
using Medium = Vector<int, 16>;
using Long = Vector<int, 32>;
INLINE Short product(u32 A, u32 B, Short C) {
  return __builtin_amdgcn_mfma_i32_4x4x4i8(A, B, C, 0, 0, 0);
}
INLINE Medium product(u32 A, u32 B, Medium C) {
  return __builtin_amdgcn_mfma_i32_16x16x4i8(A, B, C, 1, 1, 0);
}
INLINE Long product(u32 A, u32 B, Long C) {
  return __builtin_amdgcn_mfma_i32_32x32x4i8(A, B, C, 0, 0, 3);
}
#else
using Short = Vector<int, WAVE_SIZE == 32 ? 8 : 4>;
using Medium = Short;
using Long = Short;
INLINE Short product(u32 A, u32 B, Short C) {
#if defined(__GFX11__) && WAVE_SIZE == 32
  return __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(1, Vector<int, 4>(A), 0,
                                                    Vector<int, 4>(B), C, 0);
#elif defined(__GFX11__)
  return __builtin_amdgcn_wmma_i32_16x16x16_iu8_w64(1, Vector<int, 4>(A), 0,
                                                    Vector<int, 4>(B), C, 0);
#elif WAVE_SIZE == 32
  return __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12(
      1, Vector<int, 2>(A), 0, Vector<int, 2>(B), C, 0);
#else
  return __builtin_amdgcn_wmma_i32_16x16x16_iu8_w64_gfx12(1, A, 0, B, C, 0);
#endif
}
#endif

/// The element of \p Sums at \p Index, which wraps round.
template <typename T> INLINE u32 element(T Sums, u32 Index) {
  return Sums[Index % (sizeof Sums / sizeof(int))];
}

#endif // SQTT_TEST_EXECUTION_MATRIX_H

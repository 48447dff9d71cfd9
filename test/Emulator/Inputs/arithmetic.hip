// As many opcodes as plain C reaches, on the vector unit and on the scalar one.
#include "kernel.h"

INLINE void integers(u32 U, u32 V, u32 *To) {
  int X = U, Y = int(V) >> (U & 15) | 2;
  Y += Y == -1 ? 3 : 0;
  u32 W = V >> (U & 31) | 1;
  const u32 Results[] = {u32(X / Y), u32(X % Y), U / W, U % W, u32(X / 7), U % 13, U * V, U * 5 + V,
      u32(X < Y ? X : Y), U > V ? U : V, u32(X < 3 ? 3 : X > 99 ? 99 : X), X < 0 ? -U : U,
      u32(__builtin_popcount(U)), u32(__builtin_clz(W)), u32(__builtin_ctz(U | 1 << 20)),
      u32(__builtin_clrsb(Y)), __builtin_bitreverse32(U), __builtin_bswap32(U),
      __builtin_rotateleft32(U, V), U >> 5 & 0xFF, u32(int(U << 9) >> 20), (U & V) | (~U & W),
      ~(U ^ V), ~(U & V), U | ~V, (U ^ V) + W, U << 3 | V, (U + V) << 2, (U & W) | V,
      (1U << (V & 31)) - 1, u32(i64(X) * Y >> 32), u32(u64(U) * V >> 32),
      (U & 0xFFFFFF) * (V & 0xFFFFFF) + W, u32(short(X) * short(Y)), u32((signed char)X + u8(V >> 8)),
      __builtin_elementwise_add_sat(U, V), u32(__builtin_elementwise_sub_sat(X, int(V))),
      U >> (V & 31) & 1 ? W : V, u32(X > Y) + (U <= V) * 2 + (X >= -300) * 4 + (W != 1000) * 8};
  for (u32 Result : Results)
    *To++ = Result;
}

INLINE void longs(u64 U, u64 V, u64 *To) {
  i64 X = U, Y = i64(V) >> (U & 63) & ~3 | 2;
  const u64 Results[] = {u64(X / Y), U % u64(Y), U * V, U - V, U + V * 8, u64(X >> (V & 63)), U >> (V & 63),
      U << (V & 63), u64(X < Y ? X : Y), U > V ? U : ~V, U / 10,
      u64(__builtin_popcountll(U) + __builtin_clzll(Y) * 64 + __builtin_ctzll(Y) * 4096),
      bitsOf(X), u64(float(U >> 3)), __builtin_bitreverse64(U)};
  for (u64 Result : Results)
    *To++ = Result;
}

INLINE void reals(u32 U, u32 V, u32 *To) {
  float X = int(U) / 65536.0F, Y = float(V >> (U & 15)) / 1048576 + 0.25F, Any = __builtin_bit_cast(float, U);
  int Exponent = 0;
  const float Results[] = {X + Y, X - Y, X * Y, X / Y, Any / Y, Y / Any, __builtin_sqrtf(Y), __builtin_fmaf(X, Y, 3.7F),
      __builtin_fmaf(X, 1.3F, -Y), __builtin_fabsf(X) - Y, __builtin_fminf(X, Y), __builtin_fmaxf(__builtin_fmaxf(X, Y), 5),
      __builtin_fminf(__builtin_fmaxf(X / 32768, 0.001F), 1), __builtin_floorf(X), __builtin_ceilf(X), __builtin_truncf(X),
      __builtin_rintf(X), __builtin_roundf(X), float(int(X)), float(u32(Y)), float(u8(U >> 8)), __builtin_copysignf(Y, X),
      __builtin_ldexpf(X, V & 15), __builtin_frexpf(Y, &Exponent), float(Exponent), X > Y ? X : -Y, !(Any < Y) ? X : Y,
      float(__builtin_isnan(Any) + 2 * __builtin_isnormal(Any) + 4 * __builtin_isinf(Any)), Any * Any,
      float(X * 0.1 + 1.0 / Y), float(int(double(X) * 3)), float(_Float16(Y))};
  for (float Result : Results)
    *To++ = bitsOf(Result);
}

KERNEL(vector_integers) { integers(In[globalId()], In[globalId() + Threads], Out + globalId() * 40); }
KERNEL(vector_reals) { reals(In[globalId()], In[globalId() + Threads], Out + globalId() * 32); }
KERNEL(vector_longs) {
  const u64 *Pairs = reinterpret_cast<const u64 *>(In);
  longs(Pairs[globalId()], Pairs[globalId() + Threads], reinterpret_cast<u64 *>(Out) + globalId() * 16);
}

KERNEL(scalars) {
  for (u32 Round = 0; Round < Count; ++Round) {
    u32 U = (Round + groupId() * 9 + 1) * 0x9E3779B9, V = U * U ^ U >> 13, *To = Out + (groupId() * Count + Round) * 104;
    integers(U, V, To);
    reals(U, V, To + 40);
    longs(u64(U) << 32 | V, u64(V) * U, reinterpret_cast<u64 *>(To + 72));
  }
}

KERNEL(halves) {
  using Halves = _Float16 __attribute__((ext_vector_type(2)));
  u32 U = In[globalId()], *To = Out + globalId() * 4;
  Halves H = __builtin_bit_cast(Halves, U & 0xBFFFBFFF);
  float X = int(In[globalId() + 1]) / 1e9F;
  To[0] = bitsOf(__builtin_fmaf(H.y, X, -float(H.x)));
  To[1] = __builtin_bit_cast(u32, Halves{_Float16(X), _Float16(__builtin_fmaf(H.x, H.y, X))});
  To[2] = __builtin_bit_cast(u32, Halves{_Float16(X), _Float16(-X)});
  To[3] = (U & In[1]) ^ ~In[globalId() + 2];
}

KERNEL(narrow) {
  using Bytes = u8 __attribute__((ext_vector_type(4)));
  using Shorts = short __attribute__((ext_vector_type(2)));
  using Floats = float __attribute__((ext_vector_type(2)));
  SHARED signed char Chars[GroupSize];
  SHARED u16 Halves[GroupSize];
  const u8 *A = reinterpret_cast<const u8 *>(In) + globalId();
  const short *B = reinterpret_cast<const short *>(In) + globalId();
  u32 *To = Out + globalId() * 12;
  Chars[localId()] = A[0] * A[1] + Count;
  Halves[localId()] = B[0] > B[1] ? B[0] - Count : (B[0] >> 2) + (u16(B[1]) << 3);
  barrier();
  reinterpret_cast<u8 *>(To)[1] = Chars[localId() ^ 1] / 3;
  reinterpret_cast<u16 *>(To)[1] = Halves[localId() ^ 2] % (A[2] | 1);
  To[1] = Chars[3] + B[2] + reinterpret_cast<const signed char *>(A)[5];
  Bytes C = __builtin_bit_cast(Bytes, In[globalId()]);
  Shorts D = __builtin_bit_cast(Shorts, In[globalId() + 1]), E = {B[7], B[3]};
  To[2] = __builtin_bit_cast(u32, Bytes(C + C.wzyx * C.yyxx));
  To[3] = __builtin_bit_cast(u32, Shorts(D * E.yx + 1));
  To[4] = __builtin_bit_cast(u32, Shorts(__builtin_elementwise_max(D, E) - (D >> 3)));
  Floats F = {float(B[0]), float(B[1])};
  F = F * F.yx - F.xx;
  To[5] = bitsOf(F.x), To[6] = bitsOf(F.y);
}

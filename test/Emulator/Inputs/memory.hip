// Each kind of memory, atomics, and calls.
#include "kernel.h"

KERNEL(atomics) {
  SHARED u32 Cells[8];
  SHARED float Sum;
  if (localId() < 8)
    Cells[localId()] = Sum = 0;
  barrier();
  u32 Value = In[globalId()], Expected = 0, *Slot = Out + 16 + globalId() * 4;
  u32 *const Places[] = {Out, Cells};
  for (u32 *At : Places) {
    __atomic_fetch_add(At, Value, __ATOMIC_RELAXED);
    __atomic_fetch_sub(At + 1, Value, __ATOMIC_RELAXED);
    __atomic_fetch_max(At + 2, Value, __ATOMIC_RELAXED);
    __atomic_fetch_min(reinterpret_cast<int *>(At) + 3, Value, __ATOMIC_RELAXED);
    __atomic_fetch_xor(At + 4 + Value % 2, Value, __ATOMIC_SEQ_CST);
    __atomic_fetch_or(At + 6, 1 << Value % 29, __ATOMIC_RELAXED);
  }
  __atomic_compare_exchange_n(Cells + 7, &Expected, 5, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  __atomic_fetch_add(&Sum, float(Value % 8), __ATOMIC_RELAXED);
  __atomic_fetch_add(reinterpret_cast<float *>(Out + 8), float(Value % 8), __ATOMIC_RELAXED);
  __atomic_fetch_add(reinterpret_cast<u64 *>(Out + 10), Value, __ATOMIC_RELAXED);
  Slot[1] = __atomic_exchange_n(Slot, Value % 2, __ATOMIC_RELAXED);
  Expected = 1;
  Slot[2] = __atomic_compare_exchange_n(Slot, &Expected, Count, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED) + 2 * Expected;
  barrier();
  Slot[3] = Cells[localId() % 8] + bitsOf(Sum);
}

static DEVICE const u32 Primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
OUT_OF_LINE u32 next(const u32 *From) { return *From + 1; }
OUT_OF_LINE u32 twice(const u32 *From) { return *From * 2; }
OUT_OF_LINE u32 descend(u32 Depth, u32 Value) {
  return Depth ? descend(Depth - 1, Value + 1) << 1 ^ descend(Depth / 2, Value * 3) : Value;
}

KERNEL(stack) {
  SHARED u32 Shared[GroupSize];
  u32 Value = In[globalId()], Large[40], Small[8];
  for (u32 Index = 0; Index < 40; ++Index)
    Large[Index] = In[Index] * Value;
  for (u32 Index = 0; Index < 8; ++Index)
    Small[Index] = In[Index] + Value;
  Small[Count % 8] = Shared[localId()] = Value >> 4;
  const u32 *Anywhere = Value & 2 ? Large + 3 : Value & 4 ? Shared + localId() : In + 5;
  Out[globalId()] = Large[Value % 40] + Small[Value % 8] + Small[(Count + 1) % 8] + Primes[Value >> 29] +
                    (Value & 1 ? next : twice)(Anywhere) + descend(Value % 5, Value);
}

KERNEL(wide) {
  struct alignas(16) Wide { u32 Words[7]; };
  SHARED Wide Staged[GroupSize];
  SHARED u64 Pairs[2][GroupSize];
  Staged[localId()] = reinterpret_cast<const Wide *>(In)[globalId()];
  Pairs[0][localId()] = u64(In[localId()]) * Count;
  Pairs[1][localId()] = u64(In[localId()]) << 9;
  barrier();
  for (u32 Word = 0; Word < 7; ++Word)
    Out[globalId() * 8 + Word] = Staged[localId() ^ 5].Words[Word] + (Pairs[0][localId() ^ 1] + Pairs[1][localId() ^ 1] >> Word);
}

// Lanes past the buffer's end read 0 and write nothing.
KERNEL(buffers) {
  u32 Id = globalId();
#ifdef __HIP__
  auto From = __builtin_amdgcn_make_buffer_rsrc(const_cast<u32 *>(In), 0, 400, 0x31027000);
  auto To = __builtin_amdgcn_make_buffer_rsrc(Out, 0, 800, 0x31027000);
  u32 Value = __builtin_amdgcn_raw_buffer_load_b32(From, Id * 4, 0, 0) + __builtin_amdgcn_raw_buffer_load_b8(From, Id, Count, 0);
  __builtin_amdgcn_raw_buffer_store_b32(Value, To, Id * 4 + 8, 0, 0);
#else
  if (Id + 2 < 200)
    Out[Id + 2] = (Id < 100 ? In[Id] : 0) + reinterpret_cast<const u8 *>(In)[Id + Count];
#endif
}

// Only lanes of one row of 16 exchange values, so the wave's size does not matter.
KERNEL(lanes) {
  u32 Id = globalId(), Value = In[Id], *To = Out + Id * 8;
#ifdef __HIP__
  u32 Lane = __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0));
  To[0] = __builtin_amdgcn_ds_bpermute((Lane ^ 3) * 4, Value);
  To[1] = __builtin_amdgcn_ds_permute((Lane & ~15 | (Lane + 1 & 15)) * 4, Value);
  To[2] = __builtin_amdgcn_ds_swizzle(Value, 2 << 10 | 31);
  To[3] = __builtin_amdgcn_update_dpp(9U, Value, 0x112, 15, 15, false);
  To[4] = Value + __builtin_amdgcn_update_dpp(0U, Value, 0x1B, 15, 15, true);
  To[5] = __builtin_amdgcn_ballot_w64(Value & 1) >> (Lane & ~15) & 0xFFFF;
  To[6] = __builtin_amdgcn_readfirstlane(Value) == In[Id - Lane] && __builtin_amdgcn_readlane(Value, Count) == In[Id - Lane + Count];
  To[7] = __builtin_amdgcn_workgroup_size_x() + __builtin_amdgcn_grid_size_x();
#else
  To[0] = In[Id ^ 3];
  To[1] = In[Id & ~15 | (Id - 1 & 15)];
  To[2] = In[Id ^ 2];
  To[3] = Id % 16 < 2 ? 9 : In[Id - 2];
  To[4] = Value + In[Id ^ 3];
  for (u32 Lane = 0; Lane < 16; ++Lane)
    To[5] |= (In[Id / 16 * 16 + Lane] & 1) << Lane;
  To[6] = 1;
  To[7] = GroupSize + Threads;
#endif
}

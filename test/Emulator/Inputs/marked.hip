// Kernels with markers. They access whole words only, because AMD's records have no width.
#include "kernel.h"

OUT_OF_LINE u32 leaf(const u32 *From, u32 Value) {
  SQTT_SCOPE("leaf");
  if (Value % 3 == 0)
    return Value >> 1;
  return From[Value % 64] + Value;
}

OUT_OF_LINE u32 descend(const u32 *From, u32 Depth, u32 Value) {
  if (!Depth)
    return leaf(From, Value);
  sqtt_marker_point("deeper");
  return descend(From, Depth - 1, Value * 5) << 1 ^ Value;
}

// Uniform conditions and carries stay in SCC, with markers in their way.
KERNEL(phases) {
  SHARED u32 Tile[GroupSize];
  sqtt_marker_data("thread", globalId());
  u32 Sum = 0;
  u64 Wide = u64(Count) << 31;
  for (u32 Turn = 0; Turn < Count; ++Turn) {
    SQTT_SCOPE("turn");
    bool IsOdd = (Turn + groupId()) & 1;
    sqtt_marker_enter("fetch");
    Tile[localId()] = In[globalId() + Turn];
    Sum += IsOdd ? Turn * 3 : Count + 9;
    sqtt_marker_exit("fetch");
    sqtt_marker_enter("mix");
    Wide += IsOdd ? 0xFFFFFFF0 : Turn;
    barrier();
    Sum = Sum * 3 + Tile[(localId() + Turn) % GroupSize] + (Wide >> 32);
    barrier();
    sqtt_marker_exit("mix");
  }
  Out[globalId()] = Sum;
}

KERNEL(divergent) {
  sqtt_marker_data("thread", globalId());
  u32 Value = In[globalId()];
  if (Value % 7 == 0)
    return;
  SQTT_SCOPE("search");
  for (u32 Turn = 0; Turn < Value % 4; ++Turn) {
    SQTT_SCOPE("step");
    if (In[Turn + Value % 100] % 5 == 0)
      break;
    Out[Threads + globalId()] += Value & 8 ? leaf(In, Value + Turn) : Turn;
  }
  sqtt_marker_point_id(9);
  __atomic_fetch_add(Out + 2 * Threads + Value % 8, Value, __ATOMIC_RELAXED);
  Out[globalId()] = descend(In, Value % 3, Value);
}

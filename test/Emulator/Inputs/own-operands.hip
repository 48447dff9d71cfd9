// Loops that lanes leave at different times. Each has a value that is uniform inside the loop and
// is used after it, and that the loop's own vector instructions take too.
#include "kernel.h"

template <typename T> INLINE T leave(const u32 *In, u32 *Slot, u32 Count) {
  sqtt_marker_data("thread", globalId());
  T Uniform = T(Count + groupId());
  u32 Own = In[globalId()];
  for (u32 Value = localId() % 32; Value > 1; Value = Value & 1 ? Value - 1 : Value / 2) {
    Uniform = T(Uniform * 5 + (u32(Uniform) % 3 ? Count : 6));
    Slot[1] ^= Own % 4 < 1 ? 377U : u32(Uniform);
    Own = Own * 3 + 1;
  }
  return Uniform;
}

KERNEL(word) { Out[globalId() * 4] = leave<u32>(In, Out + globalId() * 4, Count) ^ localId(); }

KERNEL(byte) {
  Out[globalId() * 4] = leave<unsigned char>(In, Out + globalId() * 4, Count) ^ localId();
}

KERNEL(two_words) {
  u64 Last = leave<u64>(In, Out + globalId() * 4, Count * 0x1234567);
  Out[globalId() * 4] = u32(Last >> 32) ^ u32(Last) ^ localId();
}

KERNEL(pointer) {
  sqtt_marker_data("thread", globalId());
  const u32 *Next = In;
  u32 Sum = 0;
  for (u32 Value = localId() % 32; Value > 1; Value = Value & 1 ? Value - 1 : Value / 2) {
    Next += *Next % 7 + Count;
    Sum += Next[localId()];
  }
  Out[globalId()] = Sum + Next[localId() % 3];
}

// Kernels with markers between matrix instructions. They access whole words only, because AMD's
// records have no width.
#include "matrix.h"

// The loop of a GEMM: tiles go through LDS, and several products add to the same sums.
KERNEL(tiles) {
  SHARED u32 Left[GroupSize], Right[GroupSize];
  sqtt_marker_data("thread", globalId());
  Medium Sums = 0;
  for (u32 Step = 0; Step < Count; Step += 2) {
    sqtt_marker_enter("fetch");
    Left[localId()] = In[globalId() + Step];
    Right[localId()] = In[localId() * 3 + Step];
    barrier();
    sqtt_marker_exit("fetch");
    if (inWholeWave())
      for (u32 Part = 0; Part < 2; ++Part) {
        SQTT_SCOPE("multiply");
        Sums = product(Left[localId() + Part], Right[localId() ^ Part], Sums);
      }
    barrier();
  }
  for (u32 Index = 0; Index < 4; ++Index)
    Out[Index * Threads + globalId()] = element(Sums, Index * 5);
}

// As in attention, one product's result is the next one's factor. Each result is at once a
// marker's payload, an address, or what is stored.
KERNEL(chain) {
  SHARED u32 Table[GroupSize];
  sqtt_marker_data("thread", globalId());
  u32 Query = In[globalId()];
  Table[localId()] = Query * 7;
  barrier();
  if (!inWholeWave())
    return;
  Long Blend = 1;
  for (u32 Step = 0; Step < Count; Step += 3) {
    SQTT_SCOPE("step");
    Short Scores = product(Query, In[localId() + Step], Short(Step));
    sqtt_marker_data("score", element(Scores, 3));
    Blend = product(element(Scores, 0), Table[element(Scores, 1) % GroupSize], Blend);
    sqtt_marker_point("blended");
    Blend = product(element(Blend, 2), Query, Blend);
    sqtt_marker_data("blend", element(Blend, 31));
    Out[Threads + globalId()] += element(Blend, 6);
    Query ^= In[element(Blend, 9) % InWords];
  }
  Out[globalId()] = Query;
}

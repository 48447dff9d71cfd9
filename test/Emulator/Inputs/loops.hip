// Loops that lanes leave at different times. Each has a value that is uniform inside the loop and
// is used after it, and that a marker or an address record takes too.
#include "kernel.h"

INLINE u32 next(u32 Value) { return Value & 1 ? Value - 1 : Value / 2; }

KERNEL(payload) {
  sqtt_marker_data("thread", globalId());
  u32 Steps = 0;
  for (u32 Value = In[globalId()] % 200; Value > 1 && Steps < 4 * Count; Value = next(Value)) {
    ++Steps;
    sqtt_marker_data("step", Steps);
  }
  Out[globalId()] = Steps;
}

KERNEL(complement) {
  sqtt_marker_data("thread", globalId());
  u32 Steps = 0, Last = 0;
  for (u32 Value = In[globalId()] % 200; Value > 1; Value = next(Value)) {
    Steps = Steps * 3 + Count;
    Last = ~Steps;
    sqtt_marker_data("step", Steps);
    sqtt_marker_data("complement", Last);
  }
  Out[globalId()] = Steps;
  Out[Threads + globalId()] = Last;
}

KERNEL(buffer_offset) {
  sqtt_marker_data("thread", globalId());
  auto Buffer = __builtin_amdgcn_make_buffer_rsrc((void *)In, 0, 4 * InWords, 0x20000);
  u32 Value = In[globalId()] % 200, Offset = 0, Sum = 0;
  do {
    Value = next(Value);
    Offset = (Offset * 5 + 4 * Count) % 1024;
    Sum += __builtin_amdgcn_raw_buffer_load_b32(Buffer, 4 * localId(), Offset, 0);
  } while (Value > 1);
  Out[globalId()] = Sum;
  Out[Threads + globalId()] = Offset;
}

KERNEL(nested) {
  sqtt_marker_data("thread", globalId());
  u32 Steps = 0;
  for (u32 Turn = 0; Turn < Count; ++Turn) {
    Steps = Turn;
    for (u32 Value = In[globalId() + Turn] % 50; Value > 1; Value = next(Value)) {
      ++Steps;
      sqtt_marker_data("inner", Steps);
    }
    sqtt_marker_data("outer", Steps);
    Out[Threads * Turn + globalId()] = Steps;
  }
}

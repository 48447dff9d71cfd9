// The plain kernel is right. Markers keep its arms apart, and one of them takes no instruction.
#include "kernel.h"

KERNEL(fall_through) {
  sqtt_marker_data("thread", globalId());
  u32 Value = localId();
  u64 Wide = u64(In[globalId()]) * In[localId()];
  switch (localId() % 5) {
  case 0:
    sqtt_marker_point("square");
    Value *= Value;
    break;
  case 1:
    sqtt_marker_data("falls", Value);
  case 2:
    sqtt_marker_point("low");
    Value = u32(Wide);
    break;
  case 3:
    sqtt_marker_point("middle");
    Value = u32(Wide * Wide >> 20);
  }
  Out[globalId()] = Value;
  Out[Threads + globalId()] = Wide + 1 >> 3;
}

// One kernel for each way in which lanes can lie, with all lanes active and with some.
#include "kernel.h"

#define START sqtt_marker_data("thread", globalId())
#define PATTERN(Active, Index)                                                 \
  START;                                                                       \
  u32 Id = localId();                                                          \
  (Active) ? Out[globalId()] = In[Index] : 0

KERNEL(unit) { PATTERN(true, Id + Count); }
KERNEL(unit_with_holes) { PATTERN(Id * 0x9E3779B9 >> 31, Id - 1); }
KERNEL(unit_of_one_lane) { PATTERN(Id % 64 == 7, Id * Id % 1021); }
KERNEL(uniform) { PATTERN(Id % 3, Id / 64); }
KERNEL(strided) { PATTERN(true, Id * Count); }
KERNEL(strided_down) { PATTERN(Id % 5, 1000 - Id * 3); }
KERNEL(strided_apart) { PATTERN(Id % 4 == 1, Id * 7); }
KERNEL(tiled) { PATTERN(true, Id / 8 * 100 + Id % 8); }
KERNEL(tiled_columns) { PATTERN(true, Id % 16 * 100 + Id / 16); }
KERNEL(tiled_broadcast) { PATTERN(true, Id / 4 * Count); }
KERNEL(tiled_interior) { PATTERN(Id % 8 && Id % 8 < 6 && Id >= 8, Id / 8 * 100 + Id % 8); }
KERNEL(scattered) { PATTERN(true, Id * Id % 1021); }
KERNEL(scattered_by_one) { PATTERN(true, Id % 32 == 30 ? 0 : Id); }
KERNEL(wide) { START; Out[globalId()] = (localId() % 2 ? In : Out + Threads)[localId()] + 1; }

KERNEL(unit_in_pieces) {
  START;
  const u32 *From = In + 4 * globalId();
  Out[globalId()] = From[0] + From[1] * 3 + From[2] * 5 + From[3] * 7 + From[2000];
}

KERNEL(tiled_in_lds) {
  START;
  SHARED u32 Tile[12][9];
  u32 Id = localId();
  Tile[Id / 8][Id % 8] = Id;
  barrier();
  Out[globalId()] = Tile[11 - Id / 8][Id % 8];
}

KERNEL(strided_in_buffer) {
  START;
  auto From = __builtin_amdgcn_make_buffer_rsrc(const_cast<u32 *>(In), 0, 4 * InWords, 0x31027000);
  Out[globalId()] = __builtin_amdgcn_raw_buffer_load_b32(From, localId() * 12 + 8, Count * 4, 0);
}

// Linked, it takes 0x4000 bytes of memory.
.text
.globl loop
.type loop,@function
loop:
  s_mov_b32 s0, 2                   // 0x1000
.Lagain:
  global_load_dword v1, v0, s[2:3]  // 0x1004
  s_waitcnt vmcnt(0)                // 0x100c
  v_add_f32 v2, v1, v2              // 0x1010
  s_cbranch_scc1 .Lagain            // 0x1014
  s_endpgm                          // 0x1018
.Lend:
.size loop, .Lend - loop

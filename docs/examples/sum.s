// A loop that waits for each load. docs/examples/sum.trace is a trace of it.
  .text
  .globl sum
  .type sum, @function
sum:
  s_mov_b32 s2, 100
.Lloop:
  global_load_dword v1, v0, s[0:1]
  v_add_u32 v0, 0x100, v0
  s_add_i32 s2, s2, -1
  s_waitcnt vmcnt(0)
  v_add_f32 v2, v1, v2
  s_cmp_lg_u32 s2, 0
  s_cbranch_scc1 .Lloop
  s_endpgm
  .size sum, . - sum

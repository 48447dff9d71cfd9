// A code object with two functions, and instructions of several lengths.
  .text
  .globl kernel
  .type kernel, @function
kernel:
  s_getpc_b64 s[4:5]
  s_add_u32 s4, s4, 0x1234
  s_load_b32 s0, s[0:1], 0
.Lloop:
  v_fma_f32 v0, v1, v2, 0x12345678
  global_load_b32 v0, v[0:1], off
  s_waitcnt vmcnt(0)
  s_cbranch_scc1 .Lloop
  s_swappc_b64 s[30:31], s[4:5]
  s_endpgm
  .size kernel, . - kernel

  .globl helper
helper:
  ds_load_b32 v0, v1
  s_setpc_b64 s[30:31]

// A loop that loads the next tile straight to LDS, with arithmetic before and after the load.
.Lagain:
  s_waitcnt vmcnt(0)
  s_barrier
  ds_read_b32 v3, v0
  .rept 49
  v_add_f32 v2, v2, v2
  .endr
  buffer_load_dword v1, s[8:11], 0 offen lds
  .rept 24
  v_add_f32 v2, v2, v2
  .endr
  s_cbranch_scc1 .Lagain
  s_endpgm

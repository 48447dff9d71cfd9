// Two waves of a SIMD take turns: one reads its operands while the other has the matrix pipe.
.Lagain:
  global_load_dword v9, v0, s[0:1]
  ds_read_b64 v[0:1], v8
  ds_read_b64 v[2:3], v8
  s_waitcnt lgkmcnt(0)
  s_barrier
  s_setprio 1
  .rept 8
  v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], a[0:3]
  .endr
  s_setprio 0
  s_barrier
  s_cbranch_scc1 .Lagain
  s_endpgm

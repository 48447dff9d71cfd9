# shellcheck shell=bash disable=SC2034
# Writes captures that fill every page between them, and gives the flags of check_reports.py for
# them: a few in `reports`, and the rest, with selectors, in `others`. It needs fixtures.sh.

process lines/100 && listing lines/ui_output_agent_50_dispatch_3
process longer/100 && listing longer/ui_output_agent_50_dispatch_3
trace longer/100_50_shader_engine_0_3.att 's/1 # taken branches/7/; s/wait 100/wait 48/'
pipelined pipelined
marked marked
random_waves gfx9 gfx942 1
random_waves gfx12 gfx1201 2

# Four lanes load from one bank, add to one word of LDS, and store to two cache lines.
printf '%s\n' P:1:addr_trace_lds_load@k.hip:3 R:1:extra_payload_count=66 \
  P:2:addr_trace_lds_atomic@k.hip:3 R:2:extra_payload_count=66 \
  P:3:addr_trace_store@k.hip:3 R:3:extra_payload_count=130 >sites
read -ra idle < <(printf '0 %.0s' {1..60} && echo)
sent lanes gfx942 sites 4 15 0 0 128 256 384 "${idle[@]}" 8 15 0 8 8 8 8 "${idle[@]}" \
  12 3 0 0x7c 1 0x80 1 "${idle[@]}" "${idle[@]}" 0 0 0 0

# These strided accesses give their width, and a hardware counter is sampled meanwhile.
printf '%s\n' P:1:addr_trace_compact_load@k.hip:3 P:2:addr_trace_compact_lds_load@k.hip:4 \
  'R:1:extra_payload_count=5;pattern=strided;site=1;lanes=64;accesses=0:4' \
  'R:2:extra_payload_count=4;pattern=strided;site=2;lanes=64;accesses=0:4' >strides
printf '%s\n' s_endpgm '.pushsection .sqtt_funcmap' '.incbin "strides"' .popsection >strided.s
{
  printf '%s\n' 'wave_start count=64' 'perf counter0=80'
  printf 'shader_data delta=1 data=%s\n' 4 15 0 7 0 64 8 15 0 0 128
  printf '%s\n' 'perf counter0=20' '.run message' wave_end
} >strided.sqtt
written strided gfx942

# A load meets a full queue, a wave runs where nothing is traced, and the launch's needs are known.
printf '%s\n' 'global_load_dword v1, v0, s[0:1]' s_endpgm >queue.s
{
  printf 'reg_cs me=1 address=%s data=%s\n' 7 64 8 1 9 1 18 15 19 0 0 1
  printf '%s\n' 'wave_start count=64' 'wave_start count=64 cu=2' 'issue delta=1 slot0=stall' \
    '.wait 76' '.run flat_rd message' wave_end 'wave_end cu=2'
} >queue.sqtt
written queue gfx942
trace no-code/100_50_shader_engine_0_3.att

reports=(--report=lines --report=marked --report=gfx9 --report=strided '--diff=lines longer')
others=(
  --report=queue --report=no-code --report=gfx12 --report=lanes '--report=lanes --assume-width=4'
  '--report=pipelined --from=700 --to=1400' '--report=marked --scope=load' '--report=gfx9 --simd=1'
  '--report=gfx9 --scope=tile' '--report=gfx12 --wave=1' '--report=gfx12 --from=300 --to=900'
  '--report=gfx9 --region=part=0x1060,0x10c0 --scope=part'
  '--diff=strided strided' '--diff=gfx9 gfx12' '--diff=lines longer --to=200'
)

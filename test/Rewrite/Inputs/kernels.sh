# shellcheck shell=bash
# Builds, rewrites and runs the hand-written kernels of these tests.

# kernel NAME PROCESSOR [DIRECTIVE...]: NAME.hsaco, of the code in NAME.s. s[2:3] points to a buffer
# of 256 bytes, and v0 is four times the lane. VGPRS, SGPRS and THREADS override the usual counts.
kernel() {
  local vgprs=${VGPRS:-16} sgprs=${SGPRS:-16} lanes=32 wait="s_waitcnt lgkmcnt(0)"
  local own=".amdhsa_wavefront_size32 1"
  case $2 in
  gfx9*) lanes=64 own=".amdhsa_accum_offset $((vgprs - ${AGPRS:-0}))" ;;
  gfx12*) wait="s_wait_kmcnt 0" ;;
  esac
  clang --target=amdgcn-amd-amdhsa -mcpu="$2" -x assembler - -o "$1.hsaco" <<CODE
.protected k
.globl k
.p2align 8
.type k,@function
k:
  s_load_dwordx2 s[2:3], s[0:1], 0
  v_lshlrev_b32 v0, 2, v0
  $wait
$(cat "${1%.*}.s")
  s_endpgm
.size k, . - k
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 8
  .amdhsa_group_segment_fixed_size 512
  .amdhsa_next_free_vgpr $vgprs
  .amdhsa_next_free_sgpr $sgprs
  $own
$(printf '%s\n' "${@:3}")
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - {.name: k, .symbol: k.kd, .kernarg_segment_size: 8, .kernarg_segment_align: 8,
     .group_segment_fixed_size: 512, .private_segment_fixed_size: 0, .wavefront_size: $lanes,
     .sgpr_count: $sgprs, .vgpr_count: $vgprs, .agpr_count: ${AGPRS:-0},
     .max_flat_workgroup_size: ${THREADS:-64},
     .args: [{.offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}]}
.end_amdgpu_metadata
CODE
}

# rewrite NAME [FLAG...]: NAME.new, which must pass the static check. The default is all addresses.
rewrite() {
  local flags=("${@:2}")
  (($# > 1)) || flags=("--addresses=memory,lds")
  sqtt instrument "$1.hsaco" "${flags[@]}" -o "$1.new" && sqtt-check-rewrite "$1.hsaco" "$1.new" >&2
}

# same NAME: runs both objects, into NAME.plain and NAME.marked. If they agree, prints two words.
same() {
  sqtt-run "$1.hsaco" --group-size=32 --arg zeros=256 -o "$1.plain" >/dev/null &&
    sqtt-run "$1.new" --group-size=32 --arg zeros=256 -o "$1.marked" >/dev/null &&
    cmp "$1.plain/arg0.bin" "$1.marked/arg0.bin" && od -An -td4 -N8 "$1.marked/arg0.bin" | xargs
}

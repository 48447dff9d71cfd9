# shellcheck shell=bash
# Usage: run-code.sh STEM PROCESSOR 'INSTRUCTION; ...' [FLAG...]
# Runs one wave of the code. s[2:3] points to a buffer of 256 bytes, v0 is four times the lane,
# and there are 16 VGPRs, 8 AGPRs on CDNA, 256 bytes of LDS and 16 of scratch memory. Prints the
# first four words.
set -euo pipefail
stem=$1 processor=$2 code=${3//;/$'\n'}
shift 3
lanes=32 vgprs=16 wait="s_waitcnt lgkmcnt(0)" own=".amdhsa_wavefront_size32 1"
case $processor in
gfx9*) lanes=64 own=".amdhsa_accum_offset 16" vgprs=24 ;;
gfx12*) wait="s_wait_kmcnt 0" ;;
esac
clang --target=amdgcn-amd-amdhsa -mcpu="$processor" -x assembler - -o "$stem.hsaco" <<CODE
.protected k
.globl k
.p2align 8
.type k,@function
k:
  s_load_dwordx2 s[2:3], s[0:1], 0
  v_lshlrev_b32 v0, 2, v0
  $wait
.p2align 8
  $code
  s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 8
  .amdhsa_group_segment_fixed_size 256
  .amdhsa_private_segment_fixed_size 16
  .amdhsa_next_free_vgpr $vgprs
  .amdhsa_next_free_sgpr 16
  $own
.end_amdhsa_kernel
CODE
rm -rf "$stem.out"
sqtt-run "$stem.hsaco" --group-size=$lanes --arg zeros=256 -o "$stem.out" "$@" 2>&1
od -An -td4 -N16 "$stem.out/arg0.bin"

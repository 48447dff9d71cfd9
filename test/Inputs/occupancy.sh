# shellcheck shell=bash
# Makes kernels and launches for the tests of sqtt occupancy. It needs fixtures.sh.

# kernel PROCESSOR LAST_REGISTERS [LDS_BYTES [FEATURES]]: k.out, with a descriptor and metadata.
# The registers are as in "~{v9},~{s20}".
kernel() {
  local lds=''
  ((${3:-0})) && lds='store volatile i8 0, ptr addrspace(3) @lds'
  llc -mtriple=amdgcn-amd-amdhsa -mcpu="$1" -mattr="${4:-}" -o k.s <<END && assemble "$1" k.out <k.s
@lds = addrspace(3) global [${3:-0} x i8] poison
define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="1,64" {
  $lds
  call void asm sideeffect "", "$2"()
  ret void
}
END
}

# reserve PROCESSOR VGPRS: makes the descriptor of k.out ask for that many, and 16 SGPRs.
reserve() {
  sed "s/next_free_vgpr .*/next_free_vgpr $2/; s/next_free_sgpr .*/next_free_sgpr 8/" k.s |
    assemble "$1" k.out
}

# launch PROCESSOR THREADS RSRC1 LDS_BLOCKS [WAVE_SIZE]: the text of a trace, up to its first wave.
launch() {
  local write='reg compute=1' start='reg_init type=2'
  [[ $1 == gfx9* ]] && write='reg_cs me=1' start='reg_cs me=1 address=0'
  printf '%s\n' ".format $1" header '.kernel 0x11000' "$write address=7 data=$2" \
    "$write address=8 data=1" "$write address=9 data=1" "$write address=18 data=$(($3))" \
    "$write address=19 data=$(($4 << 15))" "$start data=$((${5:-64} == 32 ? 0x8001 : 1))"
}

# waves COUNT: that many waves, one after another, in one slot.
waves() { printf '%s\n' ".repeat $1" 'wave_start count=64' '.wait 100' wave_end .end .pad; }

# occupancy [FLAG...] < TEXT: the report on that trace, with k.out as its code if there is one.
occupancy() {
  sqtt-as - -o se0.att || return
  [[ -f k.out ]] && set -- --code-object=k.out,base=0x10000 "$@"
  sqtt occupancy se0.att "$@"
}

# limit < TEXT: the limit, what sets it, and the next step.
limit() {
  occupancy --json | python3 "${inputs:?}/query.py" \
    '[d.limit.waves_per_simd, d.limit.limited_by, d.limit.next_step]'
}

# shellcheck shell=bash
# Makes the code objects and traces of the tests of the trace half.

inputs=$(dirname "${BASH_SOURCE[0]}")

# begin TEST FOLDER: goes to a new folder that holds the parts of the test, if it has any.
begin() {
  rm -rf "$2" && mkdir -p "$2" && cd "$2" || return
  if grep -q '^#--- ' "$1"; then split-file "$1" parts && mv parts/* . && rmdir parts; fi
}

# assemble PROCESSOR OUTPUT < SOURCE: a code object whose code begins at 0x1000.
assemble() {
  mkdir -p "$(dirname "$2")" &&
    llvm-mc -triple=amdgcn-amd-amdhsa -mcpu="$1" -filetype=obj -o .object &&
    ld.lld -shared --section-start=.text=0x1000 .object -o "$2"
}

# object OUTPUT [EDIT]: the code object of loop.s, after the sed script EDIT.
object() { sed "${2:-}" "$inputs/loop.s" | assemble gfx942 "$1"; }

# trace OUTPUT [EDIT]: the trace of loop.sqtt, after the sed script EDIT.
trace() {
  mkdir -p "$(dirname "$1")" && sed "${2:-}" "$inputs/loop.sqtt" | sqtt-as - -o "$1"
}

# listing FOLDER [EDIT]: rocprofv3's code.json for loop.s, after the sed script EDIT.
listing() { mkdir -p "$1" && sed "${2:-}" "$inputs/loop.json" >"$1/code.json"; }

# process PREFIX [KERNEL]: what rocprofv3 writes for dispatch 3 on agent 50.
process() {
  object "$1_gfx942_code_object_id_7.out" "s/\bloop\b/${2:-loop}/g" &&
    trace "$1_50_shader_engine_0_3.att"
}

# random_waves FOLDER PROCESSOR SEED [TRAIT...]: a capture of two engines; see random_waves.py.
random_waves() {
  python3 "$inputs/random_waves.py" "$2" "$3" "$1" "${@:4}" >.kernel &&
    assemble "$2" "$1/1_$2_code_object_id_7.out" <.kernel
}

# fits COLUMNS < TEXT: copies the text, and fails if a line is longer.
fits() { awk -v most="$1" '{ print } length > most { wide = 1 } END { exit wide }'; }

# marked FOLDER [EDIT [EDIT]]: a capture of marked.s and marked.sqtt, each after its sed script.
marked() {
  sed "${2:-}" "$inputs/marked.s" | assemble gfx942 "$1/1_gfx942_code_object_id_7.out" &&
    sed "${3:-}" "$inputs/marked.sqtt" | sqtt-as - -o "$1/1_50_shader_engine_0_3.att"
}

# sent FOLDER PROCESSOR FUNCMAP WORD...: a capture of one wave that sends the words. FUNCMAP is a
# file of rows.
sent() {
  printf '.type k,@function\nk: s_endpgm\n.size k, 4\n.section .sqtt_funcmap\n.incbin "%s"\n' "$3" |
    assemble "$2" "$1/1_$2_code_object_id_7.out" || return
  {
    printf '%s\n' ".format $2" header .enable '.load id=7 address=0x10000 size=0x4000' \
      '.kernel 0x11000' 'wave_start count=64'
    printf 'shader_data delta=1 data=%s\n' "${@:4}"
    printf '%s\n' wave_end .pad
  } | sqtt-as - -o "$1/1_50_shader_engine_0_3.att"
}

# written NAME PROCESSOR [EDIT [EDIT]]: the capture NAME, of the function in NAME.s and the waves in
# NAME.sqtt, each after its sed script. What follows a dot in NAME is not part of those files' names.
written() {
  { printf '.type k,@function\nk:\n' && sed "${3:-}" "${1%.*}.s" && echo '.size k, . - k'; } |
    assemble "$2" "$1/1_$2_code_object_id_7.out" || return
  {
    printf '%s\n' ".format $2" header .enable '.load id=7 address=0x10000 size=0x4000' \
      '.kernel 0x11000'
    sed "${4:-}" "${1%.*}.sqtt" && echo .pad
  } | sqtt-as - -o "$1/1_50_shader_engine_0_3.att"
}

# with_lines FILE: gives the function in FILE, which `written` reads, the line table of its `.loc`s.
with_lines() { cat "$inputs/compile-unit.s" >>"$1"; }

# pipelined NAME [EDIT [EDIT]]: a capture of pipelined.s and pipelined.sqtt, as `written` makes it.
pipelined() { cp "$inputs"/pipelined.{s,sqtt} . && written "$1" gfx942 "${@:2}"; }

# shellcheck shell=bash
# Usage: classes.sh PROCESSOR CODE...
#
# Each line of the code has, after `;`, the tokens that it gives, or nothing if
# it is silent. Runs a wave through all lines, and compares the instruction of
# each record with its line. `short` is the vector token that has no opcode.
set -euo pipefail
cpu=$1
shift
cat "$@" | grep ';' > code.s
{
  printf '%s\n' header '.kernel 0x1000' wave_start
  sed 's/.*;//; s/ end$//' code.s | tr -s ' ' '\n' | sed '/^$/d; s/^/.run /; s/.run short/valu/'
  printf '%s\n' '.wait 64' wave_end
} > trace
bash "$(dirname "$0")/stitch.sh" "$cpu" code.s trace > dump
awk -F ';' '$2 ~ /[a-z0-9]/ { split($1, words, " "); print words[1] }' code.s > expected
sed -n 's/^  inst .* # \([a-z0-9_]*\).*/\1/p' dump | diff expected - >&2
cat dump

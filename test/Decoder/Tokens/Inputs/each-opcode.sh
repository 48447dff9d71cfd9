# shellcheck shell=bash
# Usage: each-opcode.sh FORMAT LAST LEFT-OUT...
#
# Decodes a wave that issues opcode N in cycle N. Prints a line for each run of
# opcodes of one category, with the cycles of each, and counts the others.
set -euo pipefail
format=$1 last=$2
shift 2
derate=derate=2
[ "$format" != gfx1250 ] || derate=

echo "$format"
{
  printf '%s\n' ".format $format" "header dp=6 $derate" wave_start
  for op in $(seq 0 "$last"); do
    [[ " $* " == *" $op "* ]] || echo "inst op=$op"
    echo .wait 1
  done
} | sqtt-as | sqtt dump --instructions --records - | awk -F '[ =]+' '
  function flush() {
    if (cycles != "")
      print (first == last ? first : first "-" last), kind cycles
    cycles = ""
  }
  function add(op, category, count) {
    if (op != last + 1 || category != kind)
      flush()
    if (cycles == "")
      first = op
    last = op; kind = category; cycles = cycles " " count
  }
  { sub(/^ +/, "") }
  $1 == "inst" { add($3, $5, $11) }
  $1 == "other_simd" { add($3, "other-" $7, $9) }
  $3 ~ /^(unknown_opcode|dropped_record)$/ { flush(); print $3, $5 }'

# shellcheck shell=bash
# Usage: stitch.sh PROCESSOR CODE TRACE [FLAG...]
#
# Assembles both in the current folder, and dumps the trace with the code loaded
# at 0x1000. A new pc counts words, so offset N of the code is 0x400 + N / 4.
set -euo pipefail
llvm-mc -triple=amdgcn-amd-amdhsa -mcpu="$1" -filetype=obj "$2" -o code.o
(echo ".format $1"; cat "$3") | sqtt-as -o trace.att
sqtt dump --instructions --records --code-object code.o,base=0x1000 "${@:4}" trace.att

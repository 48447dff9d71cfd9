#!/usr/bin/env bash
# Builds the toolkit, then takes a HIP kernel with markers to a code object, and reads a trace.
set -euo pipefail
# shellcheck source=utils/setup.sh
source "$(dirname "$0")/setup.sh"

if (($# > 1)) || [[ ${1:-gfx} != gfx* ]]; then
  die "usage: utils/demo.sh [PROCESSOR]   (default: gfx942)"
fi
processor=${1:-gfx942}

# shellcheck disable=SC2119 # The demo needs only what a build needs.
need
configure -DSQTT_WERROR=OFF
cmake --build "$build" >&2

mkdir -p "$build/demo"
cd "$build/demo"
cp "$root/docs/examples/reduce.hip" .
PATH=$build/bin:$PATH

run() {
  printf '\n$ %s\n' "$*"
  "$@" 2>&1
}

run clang++ -x hip --offload-arch="$processor" --offload-device-only -nogpuinc -nogpulib \
  -I "$root/include" -DSQTT_ENABLED=1 -O3 -gline-tables-only \
  -Xclang -disable-llvm-passes -S -emit-llvm reduce.hip -o reduce.ll
run sqtt-opt -sqtt-early -O3 -sqtt-print-plan -sqtt-late -sqtt-marker-instrument-barriers \
  reduce.ll -o reduce.o
run ld.lld -shared reduce.o -o reduce.hsaco
run sqtt funcmap reduce.hsaco

printf '\n%s holds %s trace instructions.\n' "$PWD/reduce.hsaco" \
  "$(llvm-objdump -d reduce.hsaco | grep -c s_ttracedata)"

printf '\nThis trace of a small loop is written as text, and its times are made up.\n'
cp "$root"/docs/examples/sum.{s,trace} .
run clang --target=amdgcn-amd-amdhsa -mcpu=gfx942 -g -c sum.s -o sum.o
run sqtt-as sum.trace -o sum.att
run sqtt hotspots sum.att --code-object sum.o --by=category,instruction

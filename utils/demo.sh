#!/usr/bin/env bash
# Builds the toolkit, compiles a HIP kernel with markers, runs it on the CPU, and reads its trace.
set -euo pipefail
# shellcheck source=utils/setup.sh
source "$(dirname "$0")/setup.sh"

if (($# > 1)) || [[ ${1:-gfx} != gfx* ]]; then
  die "usage: utils/demo.sh [PROCESSOR]   (default: gfx942)"
fi
processor=${1:-gfx942}

need "clang-tools-$llvm_version"
configure -DSQTT_WERROR=OFF
cmake --build "$build" >&2

mkdir -p "$build/demo"
cd "$build/demo"
cp "$root/docs/examples/transpose.hip" .
PATH=$build/bin:$PATH

run() {
  printf '\n$ %s\n' "$*"
  "$@" 2>&1
}

# Without the default filter, every wave sends markers.
export SQTT_SCOPE_CU=-1
compile() {
  run sqtt-cc "${HIPCC:-$root/utils/no-rocm/hip-clang}" --offload-arch="$processor" -O3 -c transpose.hip
}
execute() {
  run sqtt-run transpose.o --groups 2,2 --group-size 32,8 \
    --arg zeros=16384 --arg zeros=16384 --arg i32=64 -o "$1"
}

printf '\nThe phases of %s, run on the CPU.\n' "$PWD/transpose.hip"
compile
run sqtt funcmap transpose.o
execute phases
run sqtt markers phases

printf '\nIts memory accesses, with SQTT_TRACE_ADDRESSES=memory,lds SQTT_ADDRESS_FORMAT=compact.\n'
SQTT_TRACE_ADDRESSES=memory,lds SQTT_ADDRESS_FORMAT=compact compile
execute addresses
run sqtt memory addresses
run sqtt report phases -o phases.html
printf '\nOpen %s in a browser.\n' "$PWD/phases.html"

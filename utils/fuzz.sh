#!/usr/bin/env bash
# Runs the fuzz targets under the address and undefined-behaviour sanitizers.
set -euo pipefail
# shellcheck source=utils/setup.sh
source "$(dirname "$0")/setup.sh"

known=(trace text elf funcmap rgp profile)
usage="usage: utils/fuzz.sh [SECONDS] [TARGET...]
  SECONDS  how long to run each target (default 600)
  TARGET   any of: ${known[*]} (default all)"
if [[ ${1:-} == -h || ${1:-} == --help ]]; then
  echo "$usage"
  exit
fi
seconds=600
if [[ ${1:-} =~ ^[1-9][0-9]*$ ]]; then
  seconds=$1
  shift
fi
(($#)) || set -- "${known[@]}"
for target; do
  [[ $target =~ ^[a-z]+$ && " ${known[*]} " == *" $target "* ]] || die "$usage"
done

need python3 "libclang-rt-$llvm_version-dev"
build=$build/fuzz
configure -DSQTT_BUILD_TESTS=ON -DSQTT_FUZZ=ON -DSQTT_WITH_MLIR=OFF
cmake --build "$build" --target sqtt-as "${@/#/sqtt-fuzz-}"
PATH=$build/bin:$PATH
python3 "$root/test/Fuzz/Inputs/make_seeds.py" "$build/seeds"

# The corpus stays, so each run goes on from the last.
status=0
for target; do
  log=$build/$target.log
  mkdir -p "$build/corpus/$target" "$build/findings"
  say "Fuzzing $target for $seconds seconds; the log is $log"
  if "sqtt-fuzz-$target" -max_total_time="$seconds" -max_len=16384 -timeout=20 \
    -artifact_prefix="$build/findings/$target-" \
    "$build/corpus/$target" "$build/seeds/$target" 2>"$log"; then
    echo "$target: $(tail -n 1 "$log")"
  else
    tail -n 40 "$log" >&2
    echo "$target: failed. To repeat it: $build/bin/sqtt-fuzz-$target $build/findings/$target-*"
    status=1
  fi
done
exit $status

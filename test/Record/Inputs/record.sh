# shellcheck shell=bash
# A machine for `sqtt record`: a mock of rocprofv3, and a list of GPUs. It needs fixtures.sh.

mkdir -p bin nodes/0 && ln -sf "$(dirname "${BASH_SOURCE[0]}")/mock_rocprofv3.py" bin/rocprofv3
echo 'simd_count 0' >nodes/0/properties
export PATH=$PWD/bin:$PATH AMD_KFD_TOPOLOGY=$PWD/nodes FIXTURES=${inputs:?}/fixtures.sh
unset ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES

# gpu NODE VERSION SIMDS ENGINES: a GPU, as the driver describes it.
gpu() {
  mkdir -p "nodes/$1" &&
    printf '%s\n' "gfx_target_version $2" "simd_count $3" "array_count $((2 * $4))" \
      'simd_arrays_per_engine 2' >"nodes/$1/properties"
}

# application NAME < SCRIPT: a program that may use the functions of fixtures.sh.
application() {
  # shellcheck disable=SC2016 # The program expands it.
  { echo '#!/bin/bash' && echo 'source "$FIXTURES"' && cat; } >"$1" && chmod +x "$1"
}

# runs COUNT: fails unless rocprofv3 has run so often since this was last called.
runs() {
  touch runs.jsonl && mv runs.jsonl last.jsonl && test "$(wc -l <last.jsonl)" = "$1"
}

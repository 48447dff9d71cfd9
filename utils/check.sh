#!/usr/bin/env bash
# Builds the toolkit and runs its tests. The last line counts them.
set -euo pipefail
# shellcheck source=utils/setup.sh
source "$(dirname "$0")/setup.sh"

usage="usage: utils/check.sh [--lint] [--data FOLDER [--captures FOLDER] [--peer FILE]] [--filter REGEX]
  --lint              also run the formatters and linters; warnings become errors
  --data FOLDER       also run the suites on the outside data in FOLDER
  --captures FOLDER   take the real captures from FOLDER, not from the data's captures/
  --peer FILE         also have AMD's decoder 0.1.6, in FILE, read the emulator's traces
  --filter REGEX      run only the tests whose names match"
packages=()
has_captures=0
lint=OFF
lit_arguments=()
while (($#)); do
  case $1 in
  --lint) lint=ON ;;
  --data | --captures)
    [[ -d ${2:-} ]] || die "$1 needs a folder, and '${2:-}' is none"
    lit_arguments+=(--param "${1#--}=$(cd "$2" && pwd)")
    if [[ $1 == --data ]]; then packages=(zstd); else has_captures=1; fi
    shift
    ;;
  --peer)
    [[ -f ${2:-} ]] || die "--peer needs a file, and '${2:-}' is none"
    lit_arguments+=(--param "peer=$(realpath "$2")")
    shift
    ;;
  --filter)
    lit_arguments+=(--filter "${2:?--filter needs a pattern}")
    shift
    ;;
  -h | --help)
    echo "$usage"
    exit
    ;;
  *) die "$usage" ;;
  esac
  shift
done
((${#packages[@]} || !has_captures)) || die "--captures needs --data too"

need git python3 python3-venv chromium libgtest-dev "llvm-$llvm_version-tools" "clang-tools-$llvm_version" \
  "${mlir_packages[@]}" "${packages[@]}"
configure -DSQTT_BUILD_TESTS=ON -DSQTT_WITH_MLIR=ON -DSQTT_WERROR=$lint
cmake --build "$build" --target all test-depends
python_tools test

status=0
lint_failed=0
if [[ $lint == ON ]]; then
  "$root/utils/lint.sh" || lint_failed=1
fi
results=$build/test/results.json
rm -f "$results"
lit -sv --no-progress-bar -o "$results" "${lit_arguments[@]}" "$build/test" || status=1

python3 - "$results" "$lint_failed" <<'PYTHON'
import json, sys
codes = [test["code"] for test in json.load(open(sys.argv[1]))["tests"]]
passed, skipped = codes.count("PASS"), codes.count("UNSUPPORTED")
failed = len(codes) - passed - skipped - codes.count("EXCLUDED") + int(sys.argv[2])
print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
PYTHON
exit $((status || lint_failed))

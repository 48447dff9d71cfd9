#!/usr/bin/env bash
# Builds the toolkit and runs its tests. The last line counts them.
set -euo pipefail
# shellcheck source=utils/setup.sh
source "$(dirname "$0")/setup.sh"

usage="usage: utils/check.sh [--lint] [--large] [--data FOLDER [--captures FOLDER] [--peer FILE]] [--rocm FOLDER] [--aiter FOLDER] [--rocprofv3 FOLDER] [--trace-processor FILE] [--filter REGEX]
  --lint              also run the formatters and linters; warnings become errors
  --large             also run the Python tests that need Triton, Dask and the data frame packages,
                      and give the tests of the wheel's sqtt-cc the clang of LLVM 19
  --data FOLDER       also run the suites on the outside data in FOLDER
  --captures FOLDER   take the real captures from FOLDER, not from the data's captures/
  --peer FILE         also have AMD's decoder 0.1.6, in FILE, read the emulator's traces
  --rocm FOLDER       also instrument ROCm's libraries, from FOLDER (see docs/contributing.md)
  --aiter FOLDER      also run and rewrite the code objects of aiter, whose repository is FOLDER
  --rocprofv3 FOLDER  also check sqtt record's flags with each version of rocprofv3.py in FOLDER
  --trace-processor FILE
                      also have Perfetto's trace processor, in FILE, import the timelines
  --filter REGEX      run only the tests whose names match"
packages=()
has_captures=0
lint=OFF
large=0
lit_arguments=()
pytest_arguments=()
other_llvm=19
filter=
while (($#)); do
  case $1 in
  --lint) lint=ON ;;
  --large) large=1 ;;
  --data | --captures)
    [[ -d ${2:-} ]] || die "$1 needs a folder, and '${2:-}' is none"
    lit_arguments+=(--param "${1#--}=$(cd "$2" && pwd)")
    if [[ $1 == --data ]]; then packages=(zstd); else has_captures=1; fi
    shift
    ;;
  --rocm)
    [[ -f ${2:-}/include/hip/hip_runtime.h ]] || die "--rocm needs a folder with include/hip, and '${2:-}' is none"
    lit_arguments+=(--param "rocm=$(cd "$2" && pwd)")
    pytest_arguments+=("--rocm=$(cd "$2" && pwd)")
    shift
    ;;
  --aiter)
    [[ -d ${2:-}/hsa/gfx942 ]] || die "--aiter needs a folder with hsa/gfx942, and '${2:-}' is none"
    lit_arguments+=(--param "aiter=$(realpath "$2")")
    shift
    ;;
  --peer | --trace-processor)
    [[ -f ${2:-} ]] || die "$1 needs a file, and '${2:-}' is none"
    lit_arguments+=(--param "${1#--}=$(realpath "$2")")
    shift
    ;;
  --rocprofv3)
    [[ -d ${2:-} ]] || die "--rocprofv3 needs a folder, and '${2:-}' is none"
    lit_arguments+=(--param "rocprofv3=$(realpath "$2")")
    shift
    ;;
  --filter)
    filter=${2:?--filter needs a pattern}
    lit_arguments+=(--filter "$filter" --allow-empty-runs)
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
if ((large)); then
  need {clang,clang-tools,lld}-$other_llvm llvm-$other_llvm-dev firefox-esr
  pytest_arguments+=("--clang=$(llvm_bin $other_llvm)/clang++")
fi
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

# run_pytest TOOLS FILE...: runs those tests on the wheel, installed among those tools.
run_pytest() {
  python_tools "$1"
  "$build/$1-tools/bin/pip" install --quiet --disable-pip-version-check --no-deps --force-reinstall "$wheel"
  "$build/$1-tools/bin/pytest" -q -p no:cacheprovider --junitxml="$build/test/pytest-$1.xml" \
    "${pytest_arguments[@]}" "${@:2}" || status=1
}
rm -rf "$build"/test/pytest-*.xml "$build/dist"
mapfile -t python_tests < <(cd "$root" && printf '%s\n' test/Python/test_*.py | grep -E -e "$filter" | sed "s|^|$root/|")
if ((${#python_tests[@]})); then
  if command -v micromamba >/dev/null && [[ $(uname -m) == x86_64 ]]; then
    wheel=$("$root/utils/wheel.sh" "$build/dist")
    pytest_arguments+=("--glibc=$old_glibc")
  else
    say "The manylinux wheel needs micromamba and x86-64, so the tests take one for this machine's glibc"
    wheel=$("$root/utils/wheel.sh" --this-glibc "$build/dist")
  fi
  if ((large)); then
    run_pytest large "${python_tests[@]}"
    [[ ${python_tests[*]} != *test_triton.py* ]] || run_pytest old-triton "$root/test/Python/test_triton.py"
  else
    run_pytest test "${python_tests[@]}"
  fi
fi

python3 "$root/utils/count_results.py" "$build/test" "$lint_failed" || status=1
exit $status

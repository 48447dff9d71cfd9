#!/usr/bin/env bash
# Builds the compiler's half against other versions of LLVM, and runs its tests.
# The last lines count them, one for each version.
set -euo pipefail
# shellcheck source=utils/setup.sh
source "$(dirname "$0")/setup.sh"

usage="usage: utils/matrix.sh [--llvm VERSION=PREFIX]... [VERSION]...
  VERSION                 a major version of LLVM, 19 to 22; by default 19, 20 and 21
  --llvm VERSION=PREFIX   test with the LLVM in PREFIX; without this, micromamba
                          installs one from conda-forge under the build folder"
versions=()
prefixes=()
while (($#)); do
  case $1 in
  19 | 2[0-2]) versions+=("$1") ;;
  --llvm)
    [[ ${2:-} =~ ^(19|2[0-2])=(.+)$ ]] || die "--llvm needs VERSION=PREFIX, such as 19=/usr/lib/llvm-19"
    [[ -d ${2#*=} ]] || die "--llvm needs a folder, and '${2#*=}' is none"
    prefixes[${2%%=*}]=$(cd "${2#*=}" && pwd)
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
((${#versions[@]})) || versions=(19 20 21)
for version in "${!prefixes[@]}"; do
  [[ " ${versions[*]} " == *" $version "* ]] ||
    die "--llvm names LLVM $version, which is not among the versions to test: ${versions[*]}"
done
matrix=$(realpath -m "$build/matrix")

# Checks that the prefix $2 holds all of LLVM $1, since the tests would otherwise
# take another version's programs from the path.
check_llvm() {
  local program
  [[ $("$2/bin/llvm-config" --version 2>/dev/null) == "$1".* ]] ||
    die "$2 does not hold LLVM $1: its bin/llvm-config is missing or names another version"
  for program in clang clang++ clang-offload-bundler ld.lld llc llvm-mc opt; do
    [[ -x $2/bin/$program ]] || die "the tests need $2/bin/$program"
  done
}

# Builds in $build against the LLVM in the prefix $1. Without a build type there
# is no optimisation, which is quicker, and assertions are on.
build_against() {
  configure -DLLVM_DIR="$("$1/bin/llvm-config" --cmakedir)" -DCMAKE_BUILD_TYPE=None \
    -DSQTT_BUILD_TESTS=ON -DSQTT_WITH_MLIR=OFF &&
    cmake --build "$build" --target \
      sqtt sqtt-as sqtt-bench sqtt-cc sqtt-opt SQTTPlugin CompilerTests FormatTests
}

for version in "${versions[@]}"; do
  if [[ -z ${prefixes[version]:-} ]]; then
    prefixes[version]=$matrix/llvm-$version
    conda_packages "${prefixes[version]}" "Install it, or give --llvm $version=PREFIX." \
      {llvmdev,clang,clangxx,clang-tools,lld}="$version"
  fi
  check_llvm "$version" "${prefixes[version]}"
done
need python3 libgtest-dev "llvm-$llvm_version-tools"

status=0
counts=()
for version in "${versions[@]}"; do
  build=$matrix/build-$version
  results=$build/test/results.json
  rm -f "$results"
  build_against "${prefixes[version]}" &&
    lit -sv --no-progress-bar -o "$results" \
      "$build"/test/{Analysis,Header,Transforms,Unit,bench,tools/sqtt-plugin,tools/sqtt-cc,tools/sqtt-opt} ||
    status=1
  if [[ -f $results ]]; then
    counts+=("LLVM $version: $(python3 "$root/utils/count_results.py" "$build/test" 0 || true)")
  else
    counts+=("LLVM $version: failed before any test ran")
  fi
done
printf '%s\n' "${counts[@]}"
exit $status

#!/usr/bin/env bash
# Builds the Python wheel, after installing what that needs.
set -euo pipefail
# shellcheck source=utils/setup.sh
source "$(dirname "$0")/setup.sh"

if (($# > 1)) || [[ ${1:-} == -* ]]; then
  die "usage: utils/wheel.sh [FOLDER]   (default: dist)"
fi
folder=${1:-$root/dist}
need python3-venv python3-dev zlib1g-dev libzstd-dev
python_tools wheel
# With the flags of the main build, ccache has most of its objects.
werror=$(sed -n 's/^SQTT_WERROR:BOOL=//p' "$build/CMakeCache.txt" 2>/dev/null) || true
say "Building the wheel in $build/wheel"
CMAKE_CXX_COMPILER_LAUNCHER=ccache CXX=$(command -v clang++) LDFLAGS=-fuse-ld=lld \
  "$build/wheel-tools/bin/pip" wheel --quiet --disable-pip-version-check --no-build-isolation --no-deps \
  --config-settings="build-dir=$build/wheel" --config-settings="cmake.define.SQTT_WERROR=${werror:-OFF}" \
  --wheel-dir "$folder" "$root"
ls "$folder"/sqtt-*.whl

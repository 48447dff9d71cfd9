#!/usr/bin/env bash
# Builds the Python wheel, after installing what that needs, and prints its path.
set -euo pipefail
# shellcheck source=utils/setup.sh
source "$(dirname "$0")/setup.sh"

usage="usage: utils/wheel.sh [--this-glibc] [FOLDER]
  FOLDER         where the wheel goes; by default dist
  --this-glibc   link against this machine's C library. Without it, micromamba installs
                 glibc 2.28 from conda-forge, and the wheel is manylinux_2_28"
sysroot=$old_glibc
if [[ ${1:-} == --this-glibc ]]; then
  sysroot=
  shift
fi
if (($# > 1)) || [[ ${1:-} == -* ]]; then
  die "$usage"
fi
folder=${1:-$root/dist}
need python3-venv python3-dev zlib1g-dev libzstd-dev "${mlir_packages[@]}"
nanoarrow_source
if [[ -n $sysroot ]]; then
  sysroot=$(realpath -m "$sysroot")
  # The tests run the wheel on that glibc, with that libgcc.
  conda_packages "$build/glibc-2.28" "Install it, or give --this-glibc." sysroot_linux-64=2.28 libgcc
fi

# With the flags of the main build, and in a folder beside it, ccache has most of its objects.
werror=$(sed -n 's/^SQTT_WERROR:BOOL=//p' "$build/CMakeCache.txt" 2>/dev/null) || true
wheel_build=$(realpath -m "$build")-wheel
say "Building the wheel in $wheel_build"
rm -rf "$wheel_build/dist"
CMAKE_CXX_COMPILER_LAUNCHER=ccache CXX=$(command -v clang++) LDFLAGS=-fuse-ld=lld \
  "$build/wheel-tools/bin/pip" wheel --quiet --disable-pip-version-check --no-build-isolation --no-deps \
  --config-settings={"build-dir=$wheel_build",cmake.define.{"SQTT_WERROR=${werror:-OFF}",SQTT_WITH_MLIR=ON,"SQTT_GLIBC_SYSROOT=$sysroot"}} \
  --config-settings="cmake.define.SQTT_NANOARROW=$(realpath "$build/nanoarrow")" \
  --wheel-dir "$wheel_build/dist" "$root"
wheel=("$wheel_build"/dist/*.whl)
if [[ -n $sysroot ]]; then
  PATH=$build/wheel-tools/bin:$PATH auditwheel repair --plat manylinux_2_28_x86_64 --only-plat \
    --wheel-dir "$wheel_build/dist/repaired" "${wheel[0]}" >&2
  wheel=("$wheel_build"/dist/repaired/*.whl)
fi
mkdir -p "$folder"
mv "${wheel[0]}" "$folder"
echo "$folder/$(basename "${wheel[0]}")"

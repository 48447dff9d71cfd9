# shellcheck shell=bash
# Sourced by the scripts beside it: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${SQTT_BUILD_DIR:-$root/build}
llvm_version=22
# With paths relative to the build folder, the wheel's build finds the main build's objects.
export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$root}
# shellcheck disable=SC2034 # For the scripts that source this.
mlir_packages=("libmlir-$llvm_version-dev" "mlir-$llvm_version-tools")
# shellcheck disable=SC2034
old_glibc=$build/glibc-2.28/x86_64-conda-linux-gnu/sysroot

say() { printf '==> %s\n' "$*" >&2; }
die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# Prints the folder of the programs of LLVM $1.
llvm_bin() {
  local config
  for config in "llvm-config-$1" llvm-config; do
    if [[ $("$config" --version 2>/dev/null) == "$1".* ]]; then
      "$config" --bindir
      return
    fi
  done
  return 1
}

# Puts LLVM's own programs first on the path, under their plain names.
use_llvm() {
  local bin
  bin=$(llvm_bin "$llvm_version") && PATH=$bin:$PATH
}

# Whether the Debian package $1, or what it stands for elsewhere, is present.
have() {
  local bin
  bin=$(llvm_bin "${1//[^0-9]/}") || bin=/nonexistent
  case $1 in
  llvm-*-dev) [[ -f $bin/../include/llvm/IR/Module.h ]] ;;
  llvm-*-tools) [[ -x $bin/FileCheck && -x $bin/lit ]] ;;
  libmlir-*-dev) [[ -f $bin/../include/mlir/IR/Operation.h ]] ;;
  mlir-*-tools) [[ -x $bin/mlir-tblgen ]] ;;
  clang-tools-*) [[ -x $bin/clang-offload-bundler ]] ;;
  clang-* | lld-*) [[ -x $bin/${1%-*} ]] ;;
  libclang-rt-*) compgen -G "$bin/../lib/clang/*/lib/*/libclang_rt.fuzzer*.a" >/dev/null ;;
  libgtest-dev) [[ -f /usr/include/gtest/gtest.h || -f /usr/local/include/gtest/gtest.h ]] ;;
  python3-venv) python3 -c 'import ensurepip' 2>/dev/null ;;
  python3-dev) python3 -c 'import os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null ;;
  zlib1g-dev) [[ -f /usr/include/zlib.h ]] ;;
  libzstd-dev) [[ -f /usr/include/zstd.h ]] ;;
  ninja-build) command -v ninja >/dev/null ;;
  *) command -v "$1" >/dev/null ;;
  esac
}

# Installs what a build needs, and the given Debian packages, if they are missing.
need() {
  local package missing=() sudo=()
  for package in cmake ninja-build ccache \
    "llvm-$llvm_version-dev" "clang-$llvm_version" "lld-$llvm_version" "$@"; do
    have "$package" || missing+=("$package")
  done
  if ((${#missing[@]})); then
    local advice="Install these, or their equivalents, and run this again: ${missing[*]}
LLVM $llvm_version is found through llvm-config-$llvm_version or llvm-config on the PATH."
    command -v apt-get >/dev/null || die "this system has no apt-get. $advice"
    if ((EUID != 0)); then
      command -v sudo >/dev/null || die "installing needs root, and there is no sudo. $advice"
      sudo=(sudo)
    fi
    say "Installing with apt-get: ${missing[*]}"
    "${sudo[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying the lists at hand"
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 ||
      die "apt-get could not install them. Debian 12 has them all; apt.llvm.org has LLVM for other releases. $advice"
  fi
  use_llvm || die "LLVM $llvm_version was not found through llvm-config"
}

# Makes $build/$1-tools a virtual environment with the packages of utils/$1-requirements.txt.
python_tools() {
  local tools=$build/$1-tools wanted=$root/utils/$1-requirements.txt
  cmp -s "$wanted" "$tools/requirements.txt" && return
  say "Installing with pip, into $tools: $(xargs <"$wanted")"
  python3 -m venv "$tools"
  "$tools/bin/pip" install --quiet --disable-pip-version-check -r "$wanted" >&2
  cp "$wanted" "$tools/requirements.txt"
}

# Installs the tools that build the wheel, and with their pip puts nanoarrow in $build/nanoarrow.
nanoarrow_source() {
  python_tools wheel
  "$build/wheel-tools/bin/python" "$root/utils/install_nanoarrow.py" "$build/nanoarrow"
}

# Installs conda-forge's packages $3... into the prefix $1, unless an earlier run has.
# $2 says what to do without micromamba.
conda_packages() {
  [[ ! -f $1/.complete ]] || return 0
  command -v micromamba >/dev/null || die "${*:3} would come from conda-forge, but there is no micromamba. $2"
  say "Installing with micromamba from conda-forge, into $1: ${*:3}"
  micromamba create --quiet --yes --prefix "$(realpath -m "$1")" --override-channels --channel conda-forge "${@:3}" >&2 ||
    die "micromamba could not install them"
  touch "$1/.complete"
}

# Configures with the given CMake arguments. A folder that exists keeps its tools.
configure() {
  local first=()
  if [[ ! -f $build/CMakeCache.txt ]]; then
    first=(-G Ninja
      -DCMAKE_C_COMPILER="$(command -v clang)" -DCMAKE_CXX_COMPILER="$(command -v clang++)"
      -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
      -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld -DCMAKE_MODULE_LINKER_FLAGS=-fuse-ld=lld)
  fi
  say "Building in $build"
  cmake -S "$root" -B "$build" --log-level=WARNING "${first[@]}" "$@" >&2
}

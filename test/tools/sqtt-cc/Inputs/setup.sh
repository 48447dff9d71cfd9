# shellcheck shell=bash
# Sourced by each test of sqtt-cc, with the folder that it works in.

inputs=$(dirname "${BASH_SOURCE[0]}")
llvm=$(dirname "$(dirname "$(realpath "$(command -v clang)")")")
rm -rf "$1" && mkdir -p "$1" && cd "$1" || exit 1
export SQTT_CACHE_DIR="$PWD/the cache é" CCACHE_DIR=$PWD/ccache CCACHE_CONFIGPATH=/dev/null
cp "$inputs"/*.hip .
# shellcheck disable=SC2034 # For the tests.
{
  hip=(--offload-arch=gfx942 -nogpuinc -nogpulib -O2)
  device=("${hip[@]}" --offload-device-only --no-gpu-bundle-output)
}

# other_clang PREFIX: installs a clang there that has no headers beside it.
other_clang() {
  mkdir -p "$1/bin"
  cp -L "$llvm/bin/clang" "$1/bin/clang"
  ln -s clang "$1/bin/clang++"
  ln -s "$llvm/bin/lld" "$llvm/bin/ld.lld" "$llvm"/bin/{clang-linker-wrapper,clang-offload-bundler,llvm-offload-binary} "$1/bin"
  ln -s "$llvm/lib" "$1/lib"
}

# add_headers PREFIX: gives that clang its LLVM's headers.
add_headers() { ln -s "$llvm/include" "$1/include"; }

# small_install PREFIX: installs sqtt-cc there with sources that compile in a moment.
small_install() {
  mkdir -p "$1/bin" "$1/share/sqtt/tools/sqtt-plugin"
  cp "$(command -v sqtt-cc)" "$1/bin"
  cp "$inputs/small-plugin.inc" "$1/share/sqtt/tools/sqtt-plugin/Plugin.cpp"
  echo '#include "llvm/Support/CommandLine.h"' >"$1/share/sqtt/tools/sqtt-plugin/Prelude.h"
}

# The rows of the markers in the funcmaps that a file holds.
marker_rows() { grep -a -o -E '[UP]:[0-9]+:[a-z_]+' "$1"; }

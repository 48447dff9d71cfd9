#!/usr/bin/env bash
# Runs the formatters, linters and type checker. Any warning is an error.
set -euo pipefail
# shellcheck source=utils/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

need git shellcheck npm python3-venv python3-dev libgtest-dev "${mlir_packages[@]}" \
  "clang-format-$llvm_version" "clang-tidy-$llvm_version"
[[ -f $build/compile_commands.json ]] || configure -DSQTT_BUILD_TESTS=ON
cmake --build "$build" --target sqtt-generated sqtt >&2
tools=$build/lint-tools
python_tools lint
page_tools=$build/page-tools
if ! cmp -s utils/page-packages.txt "$page_tools/packages.txt"; then
  say "Installing with npm, into $page_tools: $(xargs <utils/page-packages.txt)"
  mkdir -p "$page_tools"
  xargs npm install --prefix "$page_tools" --silent --no-audit --no-fund <utils/page-packages.txt >&2
  cp utils/page-packages.txt "$page_tools/packages.txt"
fi

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }
status=0
say clang-format
files '*.cpp' '*.cc' '*.h' '*.hpp' '*.def' 'docs/*.hip' | xargs -0 clang-format --dry-run -Werror || status=1
say shellcheck
files '*.sh' .ci/run utils/no-rocm/hip-clang | xargs -0 shellcheck -x || status=1
say ruff
"$tools/bin/ruff" format --check --quiet . || status=1
"$tools/bin/ruff" check --quiet . || status=1
say mypy
"$tools/bin/mypy" --no-error-summary || status=1
say biome
(cd lib/Export/Html/page && "$page_tools/node_modules/.bin/biome" ci --error-on-warnings) || status=1
say tsc
"$build/bin/sqtt" schema --format=report >lib/Export/Html/page/schema.d.ts
"$page_tools/node_modules/.bin/tsc" -p lib/Export/Html/page || status=1
nanoarrow_source
say clang-tidy
python_headers=$("$tools/bin/python" -c 'import sysconfig; print(sysconfig.get_path("include"))')
# Only the wheel's build has the extension, so clang-tidy takes a neighbour's flags for it.
files 'lib/Python/*.cpp' | xargs -0 -n 1 -P "$(nproc)" clang-tidy --quiet -p "$build" \
  --extra-arg={-fexceptions,-DSQTT_VERSION='""',-isystem"$python_headers",-isystem"$build/nanoarrow/include",-isystem"$(llvm-config --includedir)"} ||
  status=1
files '*.cpp' ':!lib/Python' | xargs -0 -n 1 -P "$(nproc)" clang-tidy --quiet -p "$build" || status=1
exit $status

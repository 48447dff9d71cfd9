#!/usr/bin/env bash
# Runs the passes in two threads under ThreadSanitizer. It sees this project's code and LLVM's
# headers, but not the inside of libLLVM.
set -euo pipefail
# shellcheck source=utils/setup.sh
source "$(dirname "$0")/setup.sh"

need libgtest-dev "libclang-rt-$llvm_version-dev"
build=$build/threads
configure -DSQTT_BUILD_TESTS=ON -DSQTT_WITH_MLIR=OFF -DCMAKE_BUILD_TYPE=Debug \
  -DCMAKE_CXX_FLAGS=-fsanitize=thread -DCMAKE_CXX_FLAGS_DEBUG=-gline-tables-only
cmake --build "$build" --target CompilerTests
"$build/test/Unit/bin/CompilerTests" --gtest_filter='*Threads*'

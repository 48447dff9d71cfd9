// What the LLVM passes say comes as MLIR's diagnostics, at the marker.

// RUN: sqtt-opt %s -sqtt-gpu-to-binary='chip=gfx942 format=isa' 2>&1 >/dev/null | FileCheck %s
// RUN: sqtt-opt %s -sqtt-gpu-to-binary='chip=gfx942 format=isa line-tables=0' 2>&1 >/dev/null \
// RUN:   | FileCheck %s --check-prefix=NO-LINES

gpu.module @kernels {
  // NO-LINES: llvm-warnings.mlir:[[@LINE+1]]:3: warning: sqtt: scopes do not balance
  gpu.func @k() kernel {
    // CHECK: llvm-warnings.mlir:[[@LINE+1]]:5: warning: sqtt: scopes do not balance
    sqtt.exit
    gpu.return
  }
}

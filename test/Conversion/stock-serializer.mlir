// The stock gpu-module-to-binary runs none of our passes. Its link must fail, or the markers would
// silently send nothing.
// RUN: rm -rf %t && mkdir -p %t/llvm/bin && ln -s "$(command -v ld.lld)" %t/llvm/bin
// DEFINE: %{rest} = -gpu-kernel-outlining -convert-gpu-to-rocdl=chipset=gfx942 -reconcile-unrealized-casts \
// DEFINE:   -rocdl-attach-target=chip=gfx942
// DEFINE: %{stock} = mlir-opt -gpu-module-to-binary=toolkit=%t -o /dev/null

// The markers are lowered with the kernel, or before it is outlined, or function by function.
// RUN: sqtt-opt %s %{rest} -o %t/0.mlir
// RUN: sqtt-opt %s -convert-sqtt-to-llvm %{rest} -o %t/1.mlir
// RUN: sqtt-opt %s -gpu-kernel-outlining \
// RUN:   | sqtt-opt --mlir -pass-pipeline='builtin.module(gpu.module(gpu.func(convert-sqtt-to-llvm)))' \
// RUN:   | sqtt-opt --mlir %{rest} -o %t/2.mlir
// RUN: for lowered in %t/*.mlir; do \
// RUN:   not %{stock} $lowered 2>&1 | FileCheck %s && \
// RUN:   sqtt-opt $lowered -sqtt-module-to-binary | %object-of | sqtt funcmap - | grep 'point.*here' && \
// RUN:   sqtt-opt $lowered -sqtt-strip-markers | %{stock} || exit 1; done
// CHECK: undefined hidden symbol: __sqtt_markers_not_lowered__use_sqtt_module_to_binary

func.func @host() {
  %one = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    sqtt.point "here"
    gpu.terminator
  }
  return
}

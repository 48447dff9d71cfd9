// RUN: sqtt-opt %s -sqtt-scope-ops=ops=amdgpu.mfma,gpu.barrier,func.return,vector.reduction -verify-diagnostics | FileCheck %s
// RUN: sqtt-opt %s -sqtt-scope-ops=ops=gpu.barier 2>&1 | grep "warning: found no 'gpu.barier'"
// RUN: not sqtt-opt %s -sqtt-scope-ops 2>&1 | grep 'error: .*name the operations'

gpu.module @kernels {
  func.func @multiply(%a: vector<4xf16>, %c: vector<4xf32>) -> vector<4xf32> {
    // CHECK: sqtt.scope "gpu.barrier scope-ops.mlir:[[@LINE+2]]:5" {
    // CHECK-NEXT: gpu.barrier
    gpu.barrier
    // CHECK: %[[D:.*]] = sqtt.scope "qk" -> vector<4xf32> {
    // CHECK-NEXT: amdgpu.mfma
    // CHECK: return %[[D]]
    %d = amdgpu.mfma 16x16x16 %a * %a + %c blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32> loc("qk")
    %all = vector.constant_mask [4] : vector<4xi1>
    // expected-warning @+1 {{'vector.reduction' is not marked}}
    %sum = vector.mask %all { vector.reduction <add>, %d : vector<4xf32> into f32 } : vector<4xi1> -> f32
    // expected-warning @+1 {{'func.return' is not marked}}
    return %d : vector<4xf32>
  }
}

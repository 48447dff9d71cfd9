// RUN: sqtt-opt %s -sqtt-scope-functions -sqtt-scope-functions | FileCheck %s --implicit-check-not=sqtt.
// RUN: sqtt-opt %s -sqtt-scope-functions=kernels=0 | not grep 'sqtt.scope "kernel"'
// RUN: sqtt-opt %s -sqtt-scope-functions=names=kernel,absent 2>&1 | FileCheck %s --check-prefix=NAMED
// NAMED: warning: found no function 'absent' in GPU code
// NAMED-NOT: sqtt.
// NAMED: sqtt.scope "kernel"
// NAMED-NOT: sqtt.

func.func @host() { return }

gpu.module @kernels {
  func.func private @declared()

  // CHECK: %[[RESULT:.*]] = sqtt.scope "two_returns" -> i32
  // CHECK: sqtt.yield %arg1
  // CHECK: sqtt.yield %arg2
  // CHECK: return %[[RESULT]]
  func.func @two_returns(%c: i1, %a: i32, %b: i32) -> i32 {
    cf.cond_br %c, ^one, ^other
  ^one:
    return %a : i32
  ^other:
    return %b : i32
  }

  // CHECK: sqtt.enter "tensors"
  // CHECK: ^bb3(%[[JOINED:.*]]: tensor<4xf32>):
  // CHECK-NEXT: sqtt.exit
  // CHECK-NEXT: return %[[JOINED]]
  func.func @tensors(%c: i1, %a: tensor<4xf32>) -> tensor<4xf32> {
    cf.cond_br %c, ^one, ^other
  ^one:
    return %a : tensor<4xf32>
  ^other:
    return %a : tensor<4xf32>
  }

  // CHECK: sqtt.scope "kernel" {
  // CHECK-NEXT: memref.store %arg0, %arg1[]
  // CHECK-NEXT: }
  // CHECK-NEXT: gpu.return
  gpu.func @kernel(%x: f32) workgroup(%cell: memref<f32, #gpu.address_space<workgroup>>) kernel {
    memref.store %x, %cell[] : memref<f32, #gpu.address_space<workgroup>>
    gpu.return
  }
}

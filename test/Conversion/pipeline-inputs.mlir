// What else the pipeline meets in a compiler's output.

// RUN: sqtt-opt %s -split-input-file -verify-diagnostics -sqtt-gpu-to-binary='chip=gfx942 format=isa' \
// RUN:   | FileCheck %s

// CHECK: gpu.binary @locations {{.*}}P:{{[0-9]}}:names
gpu.module @locations {
  func.func @callee() attributes {no_inline} { return }
  gpu.func @k() kernel {
    sqtt.point "names" loc(callsite("a" at "b"))
    sqtt.point "unknown" loc(callsite(unknown at callsite(unknown at "x.py":3:4)))
    sqtt.point "range" loc(callsite("x.py":1:2 to 3:4 at "x.py":5:6 to :8))
    func.call @callee() : () -> () loc(callsite("y.py":1:1 at unknown))
    func.call @callee() : () -> () loc("name")
    gpu.return
  }
}

// -----

// CHECK: gpu.binary @vectors {{.*}}U:1:dot
gpu.module @vectors {
  gpu.func @k(%m: memref<8xf32>, %i: index, %zero: f32) kernel {
    %v = vector.transfer_read %m[%i], %zero {in_bounds = [true]} : memref<8xf32>, vector<4xf32>
    %dot = sqtt.scope "dot" -> f32 {
      %0 = vector.contract {
        indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
        iterator_types = ["reduction"]} %v, %v, %zero : vector<4xf32>, vector<4xf32> into f32
      sqtt.yield %0 : f32
    }
    memref.store %dot, %m[%i] : memref<8xf32>
    gpu.return
  }
}

// -----

// CHECK: gpu.binary @nested
// CHECK: gpu.module @other_maker
// CHECK-NEXT: gpu.func
module {
  gpu.module @nested { gpu.func @k() kernel { gpu.return } }
}
gpu.module @other_maker [#nvvm.target] { gpu.func @k() kernel { gpu.return } }

// -----

// CHECK: gpu.binary @launches_kernel {{.*}}P:1:launched
func.func @launches(%n: index) {
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n)
             threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    sqtt.point "launched"
    gpu.terminator
  }
  return
}

// -----

// expected-warning @+1 {{found no gpu.module for AMD to compile}}
module {}

// -----

gpu.module @beside {}
func.func @host() {
  // expected-error @+1 {{is outside GPU code}}
  sqtt.point "p"
  return
}

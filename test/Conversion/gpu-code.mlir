// Markers may stand anywhere while a program is lowered, but must have reached the GPU by the end.

// RUN: sqtt-opt %s -split-input-file -convert-sqtt-to-llvm -verify-diagnostics | FileCheck %s

func.func @host() {
  // expected-error @+1 {{'sqtt.scope' op is outside GPU code}}
  sqtt.scope "s" {}
  return
}

// -----

gpu.module @other_maker [#nvvm.target] {
  gpu.func @k() kernel {
    // expected-error @+1 {{is outside GPU code}}
    sqtt.point "p"
    gpu.return
  }
}

// -----

gpu.module @no_function {
  // expected-error @+1 {{is outside GPU code}}
  sqtt.point "p"
}

// -----

// CHECK: ; sqtt.point launched
func.func @launches(%n: index) {
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n)
             threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    sqtt.point "launched"
    gpu.terminator
  }
  return
}

// -----

// CHECK: ; sqtt.point kernel
llvm.func amdgpu_kernelcc @k() {
  sqtt.point "kernel"
  llvm.return
}

// -----

// CHECK: ; sqtt.point triple
module attributes {llvm.target_triple = "amdgcn-amd-amdhsa"} {
  func.func @f() {
    sqtt.point "triple"
    return
  }
}

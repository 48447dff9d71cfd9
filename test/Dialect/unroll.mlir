// Each copy of an unrolled body has its own markers.

// RUN: sqtt-opt %s -transform-interpreter -canonicalize -cse | FileCheck %s

// CHECK-LABEL: @unrolled
// CHECK-NOT: scf.for
// CHECK-COUNT-3: sqtt.scope "step" {{[{][[:space:]]+}}sqtt.data "i"
// CHECK-NOT: sqtt.
func.func @unrolled() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %c3 step %c1 {
    sqtt.scope "step" { sqtt.data "i", %i : index }
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %loop {factor = 3} : !transform.any_op
    transform.yield
  }
}

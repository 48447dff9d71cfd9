// Upstream's passes neither drop, merge, move nor unbalance markers, and still do their work.

// RUN: sqtt-opt %s -inline -canonicalize=region-simplify=aggressive -cse -sccp \
// RUN:   -loop-invariant-code-motion -control-flow-sink -canonicalize | FileCheck %s

// CHECK-LABEL: @repeats
// CHECK-COUNT-2: sqtt.point "p"
// CHECK-COUNT-2: sqtt.data "d"
// CHECK-COUNT-2: sqtt.scope "unused"
// CHECK-NEXT: sqtt.yield
// CHECK: sqtt.enter
// CHECK-NEXT: sqtt.exit
func.func @repeats(%a: i32) {
  sqtt.point "p"
  sqtt.point "p"
  sqtt.data "d", %a : i32
  sqtt.data "d", %a : i32
  %0 = sqtt.scope "unused" -> i32 { sqtt.yield %a : i32 }
  %1 = sqtt.scope "unused" -> i32 { sqtt.yield %a : i32 }
  sqtt.enter "e"
  sqtt.exit
  return
}

// CHECK-LABEL: @invariant
// CHECK: arith.muli
// CHECK-NEXT: scf.for
// CHECK-NEXT: sqtt.data "d"
// CHECK-NEXT: sqtt.scope "s"
func.func @invariant(%a: i32, %n: index) {
  scf.for %i = %n to %n step %n {
    sqtt.point "never"
  }
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %square = arith.muli %a, %a : i32
    sqtt.data "d", %square : i32
    sqtt.scope "s" {}
  }
  return
}

// CHECK-LABEL: @arms
// CHECK-COUNT-2: sqtt.exit
func.func @arms(%c: i1) {
  cf.cond_br %c, ^one, ^other
^one:
  sqtt.enter "one"
  cf.cond_br %c, ^end_one, ^one
^other:
  sqtt.enter "other"
  cf.cond_br %c, ^other, ^end_other
^end_one:
  sqtt.exit
  return
^end_other:
  sqtt.exit
  return
}

// CHECK-LABEL: @constants_pass_through
// CHECK: %[[SIX:.*]] = arith.constant 6
// CHECK: sqtt.scope "s"
// CHECK: return %[[SIX]]
func.func @constants_pass_through() -> i32 {
  %0 = sqtt.scope "s" -> i32 {
    %three = arith.constant 3 : i32
    sqtt.yield %three : i32
  }
  %1 = arith.addi %0, %0 : i32
  return %1 : i32
}

// CHECK-NOT: @callee
// CHECK-LABEL: @caller
// CHECK-NEXT: sqtt.scope "outer"
// CHECK-NEXT: sqtt.scope "callee"
// CHECK-NEXT: sqtt.data "d", %arg0
// CHECK: sqtt.scope "callee"
// CHECK-NOT: call
func.func private @callee(%a: i32) {
  sqtt.scope "callee" { sqtt.data "d", %a : i32 }
  return
}
func.func @caller(%a: i32) {
  sqtt.scope "outer" { func.call @callee(%a) : (i32) -> () }
  call @callee(%a) : (i32) -> ()
  return
}

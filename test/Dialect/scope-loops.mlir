// DEFINE: %{names} = grep -o 'sqtt\.[a-z]* "[^"]*"' | sed 's/ scope-loops.mlir:[0-9:]*//' | paste -s -d,
// RUN: sqtt-opt %s -sqtt-scope-loops | FileCheck %s
// RUN: sqtt-opt %s -sqtt-scope-loops='loops=0 iterations induction-variable' -o %t
// RUN: FileCheck %s --check-prefix=EACH < %t
// RUN: sqtt-opt %s -sqtt-scope-loops=depth=2 | %{names} | grep -xF 'sqtt.scope "inner"'
// RUN: sqtt-opt %s -sqtt-scope-loops=depth=1 | %{names} | grep -v inner | grep outer
// RUN: sqtt-opt %s -sqtt-scope-loops=depth=-1 | %{names} | grep -v outer | grep inner
// RUN: sqtt-opt %s -sqtt-scope-loops=depth=3 2>&1 | grep 'warning: found no loop of that depth'
// RUN: not sqtt-opt %s -sqtt-scope-loops=depth=0 2>&1 | grep 'error: .*there is no depth 0'

// RUN: sqtt-opt %s -sqtt-scope-loops='loops=0 iterations' -sqtt-scope-loops='loops=0 induction-variable' | diff - %t

// A second run adds nothing, and stripping gives the input back.
// RUN: sqtt-opt %s -sqtt-scope-loops='iterations induction-variable' -o %t.once
// RUN: sqtt-opt %s -sqtt-scope-loops='iterations induction-variable' \
// RUN:   -sqtt-scope-loops='iterations induction-variable' | diff - %t.once
// RUN: sqtt-opt %s -sqtt-scope-loops=iterations -sqtt-strip-markers | diff - <(sqtt-opt %s)

// CHECK-LABEL: @host
// CHECK-NOT: sqtt.
func.func @host(%n: index) {
  scf.for %i = %n to %n step %n {}
  return
}

// CHECK: gpu.module
gpu.module @kernels {
  // CHECK: %[[SUM:.*]] = sqtt.scope "outer" -> f32
  // CHECK-NEXT: scf.for
  // CHECK-NEXT: sqtt.scope "inner" {
  // CHECK: return %[[SUM]]
  // EACH-LABEL: @nest
  // EACH: scf.for %[[I:[a-z0-9]*]] =
  // EACH-NEXT: %[[NEXT:.*]] = sqtt.scope "outer iteration" -> f32
  // EACH-NEXT: sqtt.data "outer index", %[[I]] : index
  // EACH: arith.trunci %{{.*}} : i64 to i32
  // EACH-NEXT: sqtt.data "inner index"
  // EACH: scf.yield %[[NEXT]]
  func.func @nest(%n: index, %m: i64, %x: f32) -> f32 {
    %sum = scf.for %i = %n to %n step %n iter_args(%so_far = %x) -> f32 {
      scf.for %j = %m to %m step %m : i64 {} loc("inner")
      %next = arith.addf %so_far, %x : f32
      scf.yield %next : f32
    } loc("outer")
    return %sum : f32
  }

  // EACH-LABEL: @others
  func.func @others(%c: i1, %n: index) {
    // CHECK: sqtt.scope "scf.while scope-loops.mlir:[[@LINE+3]]:5"
    // EACH: scf.while
    // EACH-NEXT: sqtt.scope "scf.while {{.*}} iteration"
    scf.while : () -> () {
      gpu.barrier
      scf.condition(%c)
    } do {
      scf.yield
    }
    // CHECK: sqtt.scope "scf.parallel others#1"
    // EACH: sqtt.data "scf.parallel others#1 index 0"
    // EACH-NEXT: sqtt.data "scf.parallel others#1 index 1"
    scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) {} loc(unknown)
    // CHECK: sqtt.scope "scf.forall callee.mlir:1:2"
    scf.forall (%i) in (%n) {} loc(callsite("/src/callee.mlir":1:2 at "caller.mlir":3:4))
    return
  }

  // A region would hide that a value is an affine symbol.
  // CHECK-LABEL: @affine
  // CHECK-NEXT: sqtt.enter "affine.for
  // CHECK: sqtt.exit
  func.func @affine(%n: index) {
    affine.for %i = 0 to %n {}
    return
  }
}

// RUN: sqtt-opt %s -sqtt-strip-markers | FileCheck %s --implicit-check-not=sqtt.
// RUN: sqtt-opt %s -sqtt-flatten-scopes | FileCheck %s --check-prefix=FLAT --implicit-check-not=sqtt.yield

// CHECK-LABEL: @nested
// CHECK-NEXT: %[[SUM:.*]] = arith.addi
// CHECK-NEXT: return %[[SUM]]
// FLAT: sqtt.enter "outer"
// FLAT-NEXT: sqtt.enter "inner"
// FLAT-NEXT: arith.addi
// FLAT-NEXT: sqtt.data
// FLAT-COUNT-2: sqtt.exit
func.func @nested(%a: i32) -> i32 {
  sqtt.point "p"
  %0 = sqtt.scope "outer" -> i32 {
    %1 = sqtt.scope "inner" -> i32 {
      %2 = arith.addi %a, %a : i32
      sqtt.data "d", %2 : i32
      sqtt.yield %2 : i32
    }
    sqtt.yield %1 : i32
  }
  return %0 : i32
}

// A loop's body must stay one block.
// CHECK-LABEL: @blocks_in_a_loop
// CHECK: scf.execute_region
// FLAT: sqtt.enter "blocks"
// FLAT-NEXT: scf.execute_region
// FLAT-COUNT-2: scf.yield
// FLAT: sqtt.exit
func.func @blocks_in_a_loop(%c: i1, %n: index) {
  scf.for %i = %n to %n step %n {
    sqtt.scope "blocks" {
      cf.cond_br %c, ^one, ^other
    ^one:
      sqtt.yield
    ^other:
      sqtt.yield
    }
  }
  return
}

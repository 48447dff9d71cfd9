// The pass and the conversion interface give the same placeholders, with the markers' locations.

// DEFINE: %{check} = -mlir-print-debuginfo -mlir-print-local-scope | FileCheck %s --implicit-check-not='sqtt.yield'
// RUN: sqtt-opt %s -convert-sqtt-to-llvm %{check}
// RUN: sqtt-opt %s -convert-gpu-to-rocdl=chipset=gfx942 %{check}
// RUN: sqtt-opt %s -convert-to-llvm %{check}
// RUN: sqtt-opt %s -convert-sqtt-to-llvm=index-bitwidth=32 | not grep llvm.trunc
// RUN: sqtt-opt %s -convert-sqtt-to-llvm -sqtt-strip-markers | not grep sqtt

gpu.module @kernels {
  // CHECK-LABEL: @leaves
  func.func @leaves(%a: i32, %b: index, %c: i8, %d: f32) {
    // CHECK: llvm.inline_asm has_side_effects {{.*}} "; sqtt.enter a%0A%24%7Bb", "" {{.*}} loc("k.py":1:2)
    sqtt.enter "a\n${b" loc("k.py":1:2)
    // CHECK-NEXT: "; sqtt.point p", ""
    sqtt.point "p"
    // CHECK-NEXT: "; sqtt.data a", "v" %arg0 : (i32)
    sqtt.data "a", %a : i32
    // CHECK-NEXT: %[[B:.*]] = llvm.trunc %{{.*}} : i64 to i32
    // CHECK-NEXT: "; sqtt.data b", "v" %[[B]]
    sqtt.data "b", %b : index
    // CHECK-NEXT: llvm.zext %arg2 : i8 to i32
    sqtt.data "c", %c : i8
    // CHECK: llvm.bitcast %arg3 : f32 to i32
    sqtt.data "d", %d : f32
    // CHECK: "; sqtt.exit", ""
    sqtt.exit
    return
  }

  // The one exit comes where the paths have met.
  // CHECK-LABEL: @blocks
  // CHECK: "; sqtt.enter outer"{{.*}} loc("k.py":3:4)
  // CHECK-NEXT: "; sqtt.enter inner"
  // CHECK-NOT: sqtt.exit
  // CHECK: ^bb{{[0-9]+}}(%{{.*}}: {{index|i64}} loc
  // CHECK-COUNT-2: "; sqtt.exit"
  // CHECK-NOT: sqtt.exit
  func.func @blocks(%c: i1, %a: index, %b: index) -> index {
    %0 = sqtt.scope "outer" -> index {
      %1 = sqtt.scope "inner" -> index {
        cf.cond_br %c, ^one, ^other
      ^one:
        %sum = arith.addi %a, %b : index
        sqtt.yield %sum : index
      ^other:
        sqtt.yield %b : index
      }
      sqtt.yield %1 : index
    } loc("k.py":3:4)
    return %0 : index
  }

  // CHECK-LABEL: @blocks_in_a_loop
  // CHECK: "; sqtt.enter first"
  // CHECK: "; sqtt.enter second"
  func.func @blocks_in_a_loop(%n: index, %m: index) {
    scf.for %i = %n to %m step %n {
      sqtt.scope "first" {
        cf.br ^end
      ^end:
        sqtt.yield
      }
      sqtt.scope "second" {
        cf.br ^end
      ^end:
        sqtt.yield
      }
    }
    return
  }
}

// convert-gpu-to-rocdl merges blocks that are alike, as the two that end these scopes are. A wave
// that took both arms would then send one exit.

// RUN: sqtt-opt %s -convert-sqtt-to-llvm -convert-scf-to-cf -convert-gpu-to-rocdl=chipset=gfx942 | FileCheck %s
// RUN: sqtt-opt %s -sqtt-flatten-scopes -convert-scf-to-cf -convert-gpu-to-rocdl=chipset=gfx942 | FileCheck %s
// CHECK-COUNT-2: "; sqtt.exit"

gpu.module @kernels {
  gpu.func @k(%c: i1, %n: index, %m: index) kernel {
    scf.if %c {
      sqtt.scope "one" { scf.for %i = %n to %m step %n { sqtt.point "a" } }
    } else {
      sqtt.scope "other" { scf.for %i = %m to %n step %m { sqtt.point "b" } }
    }
    gpu.return
  }
}

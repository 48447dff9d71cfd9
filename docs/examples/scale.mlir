// Reverses 64 values through LDS, and scales them.
module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func private @scaled(%x: f32, %by: f32) -> f32 {
      %product = arith.mulf %x, %by : f32
      %sum = arith.addf %product, %x : f32
      return %sum : f32
    }

    gpu.func @scale(%values: memref<64xf32, #gpu.address_space<global>>, %by: f32, %rounds: index)
        workgroup(%tile: memref<64xf32, #gpu.address_space<workgroup>>) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %last = arith.constant 63 : index
      %lane = gpu.thread_id x
      sqtt.scope "load" {
        %value = memref.load %values[%lane] : memref<64xf32, #gpu.address_space<global>>
        memref.store %value, %tile[%lane] : memref<64xf32, #gpu.address_space<workgroup>>
      }
      gpu.barrier
      %mirror = arith.subi %last, %lane : index
      %first = memref.load %tile[%mirror] : memref<64xf32, #gpu.address_space<workgroup>>
      %result = scf.for %round = %c0 to %rounds step %c1 iter_args(%x = %first) -> f32 {
        %next = func.call @scaled(%x, %by) : (f32, f32) -> f32
        scf.yield %next : f32
      } loc("rounds"("scale.mlir":23:17))
      sqtt.data "result", %result : f32
      memref.store %result, %values[%lane] : memref<64xf32, #gpu.address_space<global>>
      gpu.return
    }
  }
}

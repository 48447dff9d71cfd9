#include <hip/hip_runtime.h>
#include <rocprim/block/block_reduce.hpp>
#include <rocwmma/rocwmma.hpp>
#include <sqtt/markers.h>
#include <vector>

constexpr unsigned Side = 16, Threads = 64;
using Half = rocwmma::float16_t;

// Squares a matrix with rocWMMA, and adds up the result with rocPRIM.
__global__ void square_and_sum(const Half *matrix, float *square, float *total) {
  SQTT_SCOPE("tile");
  {
    SQTT_SCOPE("multiply");
    rocwmma::fragment<rocwmma::matrix_a, Side, Side, Side, Half, rocwmma::row_major> left;
    rocwmma::fragment<rocwmma::matrix_b, Side, Side, Side, Half, rocwmma::row_major> right;
    rocwmma::fragment<rocwmma::accumulator, Side, Side, Side, float> product;
    rocwmma::fill_fragment(product, 0.0f);
    rocwmma::load_matrix_sync(left, matrix, Side);
    rocwmma::load_matrix_sync(right, matrix, Side);
    rocwmma::mma_sync(product, left, right, product);
    rocwmma::store_matrix_sync(square, product, Side, rocwmma::mem_row_major);
  }
  __syncthreads();

  SQTT_SCOPE("reduce");
  using Reduce = rocprim::block_reduce<float, Threads>;
  __shared__ Reduce::storage_type storage;
  float part = 0;
  for (unsigned i = threadIdx.x; i < Side * Side; i += Threads)
    part += square[i];
  Reduce().reduce(part, part, storage);
  if (threadIdx.x == 0)
    *total = part;
}

float sumOfSquaredOnes() {
  std::vector<Half> ones(Side * Side, Half(1));
  Half *matrix;
  float *results, total = -1;
  if (hipMalloc(&matrix, sizeof(Half) * ones.size()) ||
      hipMalloc(&results, sizeof(float) * (ones.size() + 1)) ||
      hipMemcpy(matrix, ones.data(), sizeof(Half) * ones.size(), hipMemcpyHostToDevice))
    return -1;
  square_and_sum<<<1, Threads>>>(matrix, results + 1, results);
  return hipMemcpy(&total, results, sizeof total, hipMemcpyDeviceToHost) ? -1 : total;
}

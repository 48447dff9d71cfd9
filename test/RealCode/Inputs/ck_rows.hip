// Sums the rows of a matrix with Composable Kernel's descriptors, buffers and reduction.

#include <ck/ck.hpp>
#include <ck/utility/common_header.hpp>

#include <ck/tensor_description/tensor_descriptor_helper.hpp>
#include <ck/tensor_operation/gpu/block/reduction_functions_blockwise.hpp>
#include <ck/utility/reduction_operator.hpp>
#include <sqtt/markers.h>

using namespace ck;
constexpr index_t Rows = 4, Lanes = 32;

__global__ void sum_rows(const float *In, float *Out, index_t Columns) {
  using Reduction = PartitionedBlockwiseReduction<float, Rows * Lanes, Sequence<Rows, Lanes>, Sequence<0, 1>,
                                                  reduce::Add, false>;
  __shared__ float Work[Rows * Lanes];
  auto Shape = make_naive_tensor_descriptor_packed(make_tuple(Rows * get_grid_size(), Columns));
  auto Matrix = make_dynamic_buffer<AddressSpaceEnum::Global>(In, Shape.GetElementSpaceSize());
  auto Shared = make_dynamic_buffer<AddressSpaceEnum::Lds>(Work, Rows * Lanes);
  index_t Row = get_block_1d_id() * Rows + get_thread_local_1d_id() / Lanes,
          Lane = get_thread_local_1d_id() % Lanes;
  float Sum = 0;
  for (index_t First = 0; First < Columns; First += Lanes) {
    SQTT_SCOPE("gather");
    Sum += Matrix.Get<float>(Shape.CalculateOffset(make_multi_index(Row, First + Lane)), First + Lane < Columns);
  }
  block_sync_lds();
  Reduction::Reduce(Shared, Sum);
  if (Lane == 0)
    Out[Row] = Sum;
}

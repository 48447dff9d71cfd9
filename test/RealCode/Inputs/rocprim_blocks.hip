// Kernels made of rocPRIM's block and warp algorithms.

#include <rocprim/block/block_histogram.hpp>
#include <rocprim/block/block_load.hpp>
#include <rocprim/block/block_radix_sort.hpp>
#include <rocprim/block/block_reduce.hpp>
#include <rocprim/block/block_scan.hpp>
#include <rocprim/block/block_store.hpp>
#include <sqtt/markers.h>

constexpr unsigned Threads = 128, Items = 4;

template <typename Key>
__global__ __launch_bounds__(Threads) void sort_tiles(const Key *In, Key *Out) {
  using Load = rocprim::block_load<Key, Threads, Items, rocprim::block_load_method::block_load_transpose>;
  using Sort = rocprim::block_radix_sort<Key, Threads, Items>;
  __shared__ typename Load::storage_type ForLoad;
  __shared__ typename Sort::storage_type ForSort;
  unsigned First = blockIdx.x * blockDim.x * Items;
  Key Keys[Items];
  sqtt_marker_enter("load");
  Load().load(In + First, Keys, ForLoad);
  sqtt_marker_exit("load");
  sqtt_marker_data("first", First);
  SQTT_SCOPE("sort");
  Sort().sort(Keys, ForSort, 0, 12);
  rocprim::block_store<Key, Threads, Items>().store(Out + First, Keys);
}
template __global__ void sort_tiles(const unsigned *, unsigned *);

__global__ __launch_bounds__(Threads) void statistics(const unsigned *In, float *Sums, unsigned *Bins) {
  using Scan = rocprim::block_scan<float, Threads>;
  using Reduce = rocprim::block_reduce<unsigned, Threads>;
  using Histogram = rocprim::block_histogram<unsigned, Threads, 1, Threads>;
  __shared__ Scan::storage_type ForScan;
  __shared__ Reduce::storage_type ForReduce;
  __shared__ unsigned Counts[Threads];
  unsigned Thread = blockIdx.x * blockDim.x + threadIdx.x, Value[] = {In[Thread] % Threads}, Largest;
  {
    SQTT_SCOPE("scan");
    Scan().inclusive_scan(sqrtf(Value[0]), Sums[Thread], ForScan);
  }
  Reduce().reduce(Value[0], Largest, ForReduce, rocprim::maximum<unsigned>());
  sqtt_marker_point("reduced");
  Histogram().histogram(Value, Counts);
  __syncthreads();
  atomicAdd(&Bins[threadIdx.x], Counts[threadIdx.x] + (threadIdx.x ? 0 : Largest));
}

// Named markers among rocWMMA's loads and stores.

#include <rocwmma/rocwmma.hpp>
#include <sqtt/markers.h>

using namespace rocwmma;
constexpr unsigned Side = 16;

// One wave scales and transposes a row of tiles, through LDS.
__global__ void scale_tiles(const float *In, float *Out, unsigned Tiles) {
  __shared__ float Staged[Side * Side];
  fragment<accumulator, Side, Side, Side, float> Tile;
  for (unsigned Index = 0; Index < Tiles; ++Index) {
    SQTT_SCOPE("tile");
    sqtt_marker_data("index", Index);
    load_matrix_sync(Tile, In + Index * Side, Tiles * Side, mem_row_major);
    for (unsigned Element = 0; Element < Tile.num_elements; ++Element)
      Tile.x[Element] *= 3;
    store_matrix_sync(Staged, Tile, Side, mem_col_major);
    synchronize_workgroup();
    load_matrix_sync(Tile, Staged, Side, mem_row_major);
    store_matrix_sync(Out + Index * Side * Side, Tile, Side, mem_row_major);
  }
}

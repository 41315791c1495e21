// How the network is cut into few passes over memory.
//
// The stage of stride 2^bit pairs cells whose numbers
// differ in that bit alone. So a block that holds all
// the cells that differ in 13 chosen bits can do each
// stage on those bits. It takes the lowest few, which
// keep its loads whole, and a run of higher ones.
constexpr int tile_bits = 13;
constexpr int least_low_bits = 3;

// A stage of the merge into runs of 2^width.
struct Stage {
  int width;
  int bit;

  // Goes on by `stages`, to the merge's end at most.
  __host__ __device__ void advance(int stages) {
    bit -= stages;
    if (bit < 0) bit = width++;
  }
};

struct Pass {
  Stage first;
  int stages;
  int low_bits;  // The tile has the bits below this,
  int high_bit;  // and the rest from this one up.
  // Blocks take the tiles from alternate ends, so a
  // pass begins with what is still in the cache.
  bool reversed;

  __device__ int local_bit(int bit) const {
    return bit < low_bits ? bit
                          : bit - high_bit + low_bits;
  }

  // What a cell of the tile adds to its first cell.
  __device__ int spread(int cell) const {
    int low = cell & ((1 << low_bits) - 1);
    return low | cell >> low_bits << high_bit;
  }

  // The block's number fills the bits that are left.
  __device__ int first_cell() const {
    int gap = high_bit - low_bits;
    int tile = reversed ? gridDim.x - 1 - blockIdx.x
                        : blockIdx.x;
    int between = tile & ((1 << gap) - 1);
    return between << low_bits |
           tile >> gap << (tile_bits + gap);
  }
};

// The longest pass from `next` on, in a sort of
// 2^levels cells. The end of one merge shares a pass
// with the start of the following one.
inline Pass plan_pass(Stage& next, int levels,
                      bool reversed) {
  Pass pass{next, 0, least_low_bits, 0, reversed};
  if (next.bit < tile_bits) {
    pass.stages = next.bit + 1;
    pass.low_bits = max(pass.stages, least_low_bits);
    next.advance(pass.stages);
  }
  if (next.width > levels) pass.low_bits = tile_bits;
  int high = tile_bits - pass.low_bits;
  pass.high_bit =
      high ? next.bit + 1 - high : tile_bits;
  pass.stages += high;
  next.advance(high);
  return pass;
}

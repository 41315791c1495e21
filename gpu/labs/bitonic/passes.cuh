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

// A pass does what is left of one merge in its low
// bits, and goes on in its high bits. It is small,
// so that one argument holds many.
struct alignas(4) Pass {
  unsigned char width, bit;  // Its first stage.
  // The tile has the bits below `low_bits`, and the
  // rest from `high_bit` up.
  unsigned char low_bits, high_bit;

  // What a cell of the tile adds to its first cell.
  __host__ __device__ int spread(int cell) const {
    int low = cell & ((1 << low_bits) - 1);
    return low | cell >> low_bits << high_bit;
  }

  // The bits in which a tile's cells differ.
  __host__ __device__ int mask() const {
    return spread((1 << tile_bits) - 1);
  }

  // The other bits of a cell number its tile.
  __device__ int tile_of(int cell) const {
    int gap = high_bit - low_bits;
    return (cell >> low_bits & ((1 << gap) - 1)) |
           cell >> (tile_bits + gap) << gap;
  }

  // Where a bit of a cell lies in the tile.
  __device__ int local_bit(int of) const {
    return of < low_bits ? of
                         : of - high_bit + low_bits;
  }
};

// The first pass sorts each tile, from start to end.
constexpr Pass first_pass{tile_bits, tile_bits - 1,
                          tile_bits, tile_bits};

// The longest pass from `next` on, in a sort of
// 2^levels cells, with at least `low_bits`.
inline Pass plan_pass(Stage& next, int levels,
                      int low_bits) {
  Pass pass;
  pass.width = next.width;
  pass.bit = next.bit;
  if (next.bit < tile_bits) {
    low_bits = max(next.bit + 1, low_bits);
    next.advance(next.bit + 1);
  }
  if (next.width > levels) low_bits = tile_bits;
  int high = tile_bits - low_bits;
  pass.low_bits = low_bits;
  pass.high_bit =
      high ? next.bit + 1 - high : tile_bits;
  next.advance(high);
  return pass;
}

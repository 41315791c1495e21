// How a block's threads hold a tile. Each has in its
// registers the 32 cells that differ in five bits,
// and so can do five stages with no other thread.
constexpr int held_bits = 5;
constexpr int held = 1 << held_bits;
constexpr int threads = 1 << (tile_bits - held_bits);
constexpr int tile_bytes = sizeof(Word) << tile_bits;

// The five bits are those from `bottom` up. They are
// taken in a circle that begins at `first`, so a
// round's stages are always on the first few.
struct Window {
  int bottom;
  int first;

  __device__ int own_cell() const {
    int t = threadIdx.x;
    int low = t & ((1 << bottom) - 1);
    return low | (t - low) << held_bits;
  }

  // The bit that tells register 2^j from register 0.
  __device__ int bit(int j) const {
    int at = first + j;
    return at < bottom + held_bits ? at
                                   : at - held_bits;
  }

  // In global memory, lanes must be neighbours.
  __device__ bool suits_global() const {
    return bottom >= least_low_bits;
  }
};

// Up to this bottom, a warp keeps the same cells.
constexpr int warp_bottom = 5;

// Visits a thread's registers in Gray code order:
// each number is the last with the bit `j` flipped.
template <class Use>
__device__ void each_held(Use use) {
#pragma unroll
  for (int g = 1; g < held; ++g) {
    int j = g & 1   ? 0
            : g & 2 ? 1
            : g & 4 ? 2
            : g & 8 ? 3
                    : 4;
    use(g ^ g >> 1, j);
  }
}

// The XOR keeps a warp's cells in different banks.
__device__ inline int byte_of(int cell) {
  int byte = 8 * (cell ^ (cell >> held_bits & 15));
  // Without this, each access repeats the product.
  asm("" : "+r"(byte));
  return byte;
}

template <class Use>
__device__ void each_shared(Window window, Use use) {
  extern __shared__ __align__(16) char tile[];
  int at = byte_of(window.own_cell());
  use(0, *(Word*)(tile + at));
  each_held([&](int i, int j) {
    at ^= byte_of(1 << window.bit(j));
    use(i, *(Word*)(tile + at));
  });
}

template <class Use>
__device__ void each_global(Word* tile, Pass pass,
                            Window window, Use use) {
  Word* at = tile + pass.spread(window.own_cell());
  use(0, at);
  each_held([&](int i, int j) {
    int step = pass.spread(1 << window.bit(j));
    at += i >> j & 1 ? step : -step;
    use(i, at);
  });
}

// Between two rounds. A thread writes only the cells
// that it read, so one barrier is enough.
__device__ inline void change_window(Window from,
                                     Window to) {
  if (max(from.bottom, to.bottom) <= warp_bottom)
    __syncwarp();
  else
    __syncthreads();
}

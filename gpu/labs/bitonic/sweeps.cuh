// How one launch does several passes in the L2 cache.
//
// Passes that use only 21 of a cell's bits between
// them never mix one chunk of 2^21 cells with
// another. A sweep takes two chunks through all such
// passes, and then the next two. So it reads and
// writes device memory once.
#include "passes.cuh"

struct Passes {
  static constexpr int most = 12;
  Pass list[most];
};

// The grid is x: the tiles of the chunks that are in
// the cache, y: the passes, z: the pairs of chunks.
struct Sweep {
  int chunk;     // The bits in which its cells differ.
  int counters;  // Where its counters begin.
  // Sweeps start from alternate ends, so each begins
  // with what the last one left in the cache.
  bool reversed;
};

// Puts the low bits of `number` where `mask` has
// ones. Each lane finds one bit.
__device__ inline int deposit(int number, int mask) {
  int lane = threadIdx.x % 32;
  int below = __popc(mask & ((1u << lane) - 1));
  return __ballot_sync(~0u, number >> below & 1) & mask;
}

__device__ inline int first_cell(Sweep sweep,
                                 Pass pass) {
  int tile = blockIdx.z * gridDim.x + blockIdx.x;
  if (sweep.reversed)
    tile = gridDim.z * gridDim.x - 1 - tile;
  int within = sweep.chunk & ~pass.mask();
  return deposit(tile, within) |
         deposit(tile >> __popc(within), ~sweep.chunk);
}

// Between two passes, tiles fall into groups that
// hold the same cells. Each group counts its finished
// tiles, in a word that lies after all the cells.
__device__ inline Word* counter(Word* all, Sweep sweep,
                                const Passes& passes,
                                int done, int cell) {
  int group = passes.list[done].tile_of(
      cell & ~passes.list[done + 1].mask());
  return all + sweep.counters +
         done * gridDim.x * gridDim.z + group;
}

// Blocks start in order, so the tiles that this one
// waits for are running or done.
__device__ inline void await_tile(Word* all,
                                  Sweep sweep,
                                  const Passes& passes,
                                  int cell) {
  int done = int(blockIdx.y) - 1;
  if (done < 0) return;
  if (threadIdx.x == 0) {
    int tiles =
        1 << __popc(passes.list[done].mask() &
                    ~passes.list[done + 1].mask());
    Word* at = counter(all, sweep, passes, done, cell);
    for (Word count = 0; count < tiles;)
      asm volatile("ld.acquire.gpu.u64 %0, [%1];"
                   : "=l"(count)
                   : "l"(at)
                   : "memory");
  }
  __syncthreads();
}

__device__ inline void count_tile(Word* all,
                                  Sweep sweep,
                                  const Passes& passes,
                                  int cell) {
  if (blockIdx.y + 1 == gridDim.y) return;
  __syncthreads();
  if (threadIdx.x != 0) return;
  Word* at =
      counter(all, sweep, passes, blockIdx.y, cell);
  asm volatile("red.release.gpu.add.u64 [%0], 1;"
               :
               : "l"(at)
               : "memory");
}

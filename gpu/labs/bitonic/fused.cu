// Bitonic sort with its stages fused: five at a time
// in registers, ten or so in a tile of shared memory,
// and over 200 in the L2 cache. For 2^24 keys, 300
// passes over device memory become 5 on an H100.
#include "gpu/runtime/cuda/untraced.cuh"
#include "../scan/shared_limit.cuh"
#include "words.cuh"
#include "sweeps.cuh"
#include "plan.cuh"
#include "tile.cuh"
#include "ends.cuh"

// A block takes one tile through one pass, once the
// pass before has written its cells.
__device__ inline Tile tile_of_block(
    Word* all, Sweep sweep, const Passes& passes) {
  Pass pass = passes.list[blockIdx.y];
  int first = first_cell(sweep, pass);
  await_tile(all, sweep, passes, first);
  return {all + first, first, pass};
}

template <class As>
__global__ void __launch_bounds__(threads, 3)
    sort_tiles(Word* all, const unsigned* input,
               Keys keys, Sweep sweep,
               const __grid_constant__ Passes passes) {
  Tile tile = tile_of_block(all, sweep, passes);
  Stage next{tile.pass.width, tile.pass.bit};
  bool packs = blockIdx.y == 0;
  if (packs) {
    pack_tile<As>(tile.first, input, keys);
    next = {held_bits + 1, held_bits};
  }
  run_rounds<As>(tile, next, !packs, true);
  count_tile(all, sweep, passes, tile.first);
}

template <class As>
__global__ void __launch_bounds__(threads, 3)
    merge_tiles(Word* all, Sweep sweep,
                const __grid_constant__ Passes passes) {
  Tile tile = tile_of_block(all, sweep, passes);
  run_rounds<As>(tile, {tile.pass.width, tile.pass.bit},
                 true, true);
  count_tile(all, sweep, passes, tile.first);
}

// The last pass of all stores keys and indices.
template <class As>
__global__ void __launch_bounds__(threads, 3)
    merge_and_unpack(
        unsigned* output, int* index, Word* all,
        const unsigned* input, Keys keys, Sweep sweep,
        const __grid_constant__ Passes passes) {
  Tile tile = tile_of_block(all, sweep, passes);
  bool unpacks = blockIdx.y + 1 == gridDim.y;
  run_rounds<As>(tile, {tile.pass.width, tile.pass.bit},
                 true, !unpacks);
  if (unpacks)
    unpack_tile(tile.first, output, index, input, keys);
  count_tile(all, sweep, passes, tile.first);
}

__global__ void unpack(unsigned* output, int* index,
                       const Word* all,
                       const unsigned* input,
                       Keys keys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < keys.count)
    keys.unpack(all[i], output[i], index[i], input);
}

__global__ void clear_counters(Word* all, int first,
                               int end) {
  int i = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (i < end) all[i] = 0;
}

// One kernel serves keys of every type.
template <class Key>
Buffer<unsigned> bits_of(Buffer<Key> keys) {
  return __builtin_bit_cast(Buffer<unsigned>, keys);
}

template <class As, class Key>
void sort_as(Run& run, Buffer<Key> data,
             Buffer<int> index, Keys keys) {
  int levels = tile_bits;
  while (1 << levels < keys.count) ++levels;
  // While some tiles wait or load, others must
  // compare, so a sweep needs room for two on an SM.
  int chunk_bits = shared_limit(run) >= 2 * tile_bytes
                       ? chunk_bits_of_gpu()
                       : 0;
  Plan plan(levels, chunk_bits);
  auto words =
      run.allocate<Word>("words", plan.words());
  auto old_keys =
      run.allocate<Key>("old_keys", keys.count);
  auto shape = [&] {
    return Shape{plan.grid(), threads, tile_bytes};
  };

  run.phase("Sort tiles of {}", 1 << tile_bits);
  if (int count = plan.words() - (1 << levels))
    run.launch_raw<clear_counters>(
        {blocks_for(count, 256), 256}, words,
        1 << levels, plan.words());
  run.launch_raw<sort_tiles<As>>(
      shape(), words, bits_of(data), keys, plan.sweep,
      plan.passes);

  while (!plan.is_last()) {
    run.phase("Merge into runs of {}",
              1 << plan.next.width);
    plan.advance();
    if (plan.chunk_bits && plan.is_last()) break;
    run.launch_raw<merge_tiles<As>>(
        shape(), words, plan.sweep, plan.passes);
  }

  run.phase("Unpack");
  run.swap(data, old_keys);
  if (plan.chunk_bits)
    run.launch_raw<merge_and_unpack<As>>(
        shape(), bits_of(data), index, words,
        bits_of(old_keys), keys, plan.sweep,
        plan.passes);
  else
    run.launch_raw<unpack>(
        {blocks_for(keys.count, 256), 256},
        bits_of(data), index, words, bits_of(old_keys),
        keys);
}

template <class Key>
void sort(Run& run, Buffer<Key> data, Buffer<int> index,
          bool descending) {
  bool is_float = std::is_same_v<Key, float>;
  unsigned flip = descending ? ~0u : 0;
  if (std::is_same_v<Key, int>) flip ^= 1u << 31;
  Keys keys{data.size(), is_float, flip,
            is_float ? ~0u : ~flip};
  if (run.chose("compare", "auto")
          ? has_fast_doubles()
          : run.chose("compare", "double"))
    sort_as<double>(run, data, index, keys);
  else
    sort_as<Word>(run, data, index, keys);
}

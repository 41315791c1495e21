// Bitonic sort that does every stage it can in
// shared memory, with barriers for launches.
#include "network.cuh"

// One thread puts one pair in order, in global
// or in shared memory. Only `n` cells are real.
template <class Key>
__device__ void put_in_order(Span<Key> keys,
                             Span<int> index, Pair pair,
                             int n, bool descending) {
  auto [low, high] = pair;
  if (high >= n) return;
  Item<Key> a{keys[low], index[low]};
  Item<Key> b{keys[high], index[high]};
  if (before(b, a, descending)) {
    keys[low] = b.key;
    keys[high] = a.key;
    index[low] = b.index;
    index[high] = a.index;
  }
}

// A block takes one tile of keys through all the
// stages whose pairs lie inside the tile.
template <class Key>
__global__ void merge_tile(
    Span<Key> keys, Span<int> index, Shared<Key> tile,
    Shared<int> tile_index, int first_width,
    int last_width, bool descending) {
  int t = threadIdx.x;
  int base = blockIdx.x * tile.size();
  int n = min(tile.size(), keys.size() - base);

  for (int i = t; i < n; i += blockDim.x) {
    tile[i] = keys[base + i];
    tile_index[i] = index[base + i];
  }
  __syncthreads();  // Load

  for (int width = first_width; width <= last_width;
       width *= 2) {
    int stride = min(width, tile.size()) / 2;
    for (; stride > 0; stride /= 2) {
      Pair pair = bitonic_pair(t, width, stride);
      put_in_order(tile, tile_index, pair, n,
                   descending);
      __syncthreads();  // Compare
    }
  }

  for (int i = t; i < n; i += blockDim.x) {
    keys[base + i] = tile[i];
    index[base + i] = tile_index[i];
  }
}

// A stage whose pairs span tiles needs a launch.
template <class Key>
__global__ void compare_exchange(Span<Key> keys,
                                 Span<int> index,
                                 int width, int stride,
                                 bool descending) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  Pair pair = bitonic_pair(t, width, stride);
  put_in_order(keys, index, pair, keys.size(),
               descending);
}

template <class Key>
void sort(Run& run, Buffer<Key> keys, Buffer<int> index,
          bool descending) {
  int n = next_power_of_two(max(keys.size(), 2));
  int block = run.setting("block");
  int size = min(2 * block, n);
  int tiles = blocks_for(keys.size(), size);
  auto tile = run.shared<Key>("tile", size);
  auto tile_index =
      run.shared<int>("tile_index", size, Role::tags);

  run.phase("Sort tiles of {}", size);
  run.launch<merge_tile<Key>>(tiles, block, keys, index,
                              tile, tile_index, 2, size,
                              descending);

  for (int width = 2 * size; width <= n; width *= 2) {
    run.phase("Merge into runs of {}", width);
    for (int stride = width / 2; stride >= size;
         stride /= 2)
      run.launch_for<compare_exchange<Key>>(
          n / 2, keys, index, width, stride,
          descending);
    run.launch<merge_tile<Key>>(
        tiles, block, keys, index, tile, tile_index,
        width, width, descending);
  }
}

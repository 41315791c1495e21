// Bitonic sort with one launch for each stage.
#include "network.cuh"

// One thread puts one pair of keys in order.
template <class Key>
__global__ void compare_exchange(Span<Key> keys,
                                 Span<int> index,
                                 int width, int stride,
                                 bool descending) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  auto [low, high] = bitonic_pair(t, width, stride);
  if (high >= keys.size()) return;

  Item<Key> a{keys[low], index[low]};
  Item<Key> b{keys[high], index[high]};
  if (before(b, a, descending)) {
    keys[low] = b.key;
    keys[high] = a.key;
    index[low] = b.index;
    index[high] = a.index;
  }
}

// The end of a launch is the only barrier that
// spans the grid, so each stage is a launch.
template <class Key>
void sort(Run& run, Buffer<Key> keys, Buffer<int> index,
          bool descending) {
  int n = next_power_of_two(max(keys.size(), 2));
  for (int width = 2; width <= n; width *= 2) {
    run.phase("Merge into runs of {}", width);
    for (int stride = width / 2; stride; stride /= 2)
      run.launch_for<compare_exchange<Key>>(
          n / 2, keys, index, width, stride,
          descending);
  }
}

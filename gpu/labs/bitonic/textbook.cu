// Batcher's network as textbooks draw it: runs
// sorted up and down in turn, a thread per key.
#include "network.cuh"

// The lower cell of each pair does the work, so
// half of the threads are idle.
template <class Key>
__global__ void compare_partner(Span<Key> keys,
                                Span<int> index,
                                int width, int stride,
                                bool descending) {
  int cell = blockIdx.x * blockDim.x + threadIdx.x;
  int partner = cell ^ stride;
  if (cell >= keys.size() || partner < cell) return;

  Item<Key> a{keys[cell], index[cell]};
  Item<Key> b{keys[partner], index[partner]};
  // Every second run is sorted backwards.
  bool forwards = (cell & width) == 0;
  if (before(b, a, descending) == forwards) {
    keys[cell] = b.key;
    keys[partner] = a.key;
    index[cell] = b.index;
    index[partner] = a.index;
  }
}

// The network needs a power of two, so the extra
// cells get a key that sorts after all the rest.
template <class Key>
__global__ void pad(Span<Key> keys, Span<int> index,
                    int size, Key last) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (size + t >= keys.size()) return;
  keys[size + t] = last;
  index[size + t] = size + t;
}

template <class Key>
Key last_key(bool descending) {
  if constexpr (std::is_same_v<Key, float>) return NAN;
  if constexpr (std::is_same_v<Key, int>)
    return descending ? INT_MIN : INT_MAX;
  if constexpr (std::is_same_v<Key, unsigned>)
    return descending ? 0 : UINT_MAX;
}

template <class Key>
void sort(Run& run, Buffer<Key> keys, Buffer<int> index,
          bool descending) {
  int size = keys.size();
  int n = next_power_of_two(max(size, 2));
  if (n > size) {
    run.phase("Pad to {}", n);
    run.resize(keys, n);
    run.resize(index, n);
    run.launch_for<pad<Key>>(n - size, keys, index,
                             size,
                             last_key<Key>(descending));
  }

  for (int width = 2; width <= n; width *= 2) {
    run.phase("Merge into runs of {}", width);
    for (int stride = width / 2; stride; stride /= 2)
      run.launch_for<compare_partner<Key>>(
          n, keys, index, width, stride, descending);
  }

  run.phase("Trim");
  run.resize(keys, size);
  run.resize(index, size);
}

// The second half of a level. A point outside its
// node's window knows its side. The few inside are
// gathered, and one block finds the median of those.
constexpr int select_bins = 1024;
constexpr int few_keys = 128;

// One bit for each of a thread's points.
constexpr int most_tile_points = 64 * tile_threads;

__device__ inline void gather_keys(
    uint64_t* keys, Label* labels, Window* windows,
    const unsigned* columns, const Box* boxes,
    Level level) {
  __shared__ int axes[most_nodes];
  __shared__ unsigned lows[most_nodes];
  __shared__ unsigned highs[most_nodes];
  __shared__ uint64_t ends[2][most_nodes];
  __shared__ int next[most_nodes];
  int t = threadIdx.x;
  int n = level.tree.n;
  int nth = level.first() + t;
  if (t < level.nodes()) {
    axes[t] = axis_of(boxes[level.first_id() + t],
                      level.tree, level.depth);
    ends[0][t] = windows[nth].low;
    ends[1][t] = windows[nth].high;
    lows[t] = ends[0][t] >> 32;
    highs[t] = ends[1][t] >> 32;
    next[t] = 0;
  }
  __syncthreads();

  int first = level.tile().begin + t;
  uint64_t inside = 0;
  auto classify = [&](int i, int label, unsigned bits) {
    bool right = bits > highs[label];
    if (!right && bits >= lows[label]) {
      uint64_t key = key_of(bits, i);
      right = key > ends[1][label];
      if (!right && key >= ends[0][label]) {
        inside |= uint64_t(1)
                  << unsigned(i - first) / tile_threads;
        atomicAdd(&next[label], 1);
      }
    }
    labels[i] = 2 * label + right;
  };
  each_point(level, columns, labels, axes, classify);
  __syncthreads();

  // One atomic claims room for a node's keys.
  if (t < level.nodes() && next[t] > 0)
    next[t] =
        range_of(n, level.depth, nth).begin +
        atomicAdd(&windows[nth].gathered, next[t]);
  __syncthreads();
  for (; inside; inside &= inside - 1) {
    int i =
        first + (__ffsll(inside) - 1) * tile_threads;
    int label = labels[i] / 2;
    keys[atomicAdd(&next[label], 1)] =
        key_of(columns[axes[label] * n + i], i);
  }
  __syncthreads();
  if (t > 0) return;
  __threadfence();
  atomicAdd(&windows[nth].arrived, 1);
}

// Several loads are under way before the first use.
template <class Use>
__device__ void each_key(const uint64_t* keys,
                         int count, Use use) {
  constexpr int loads = 8;
  for (int first = threadIdx.x; first < count;
       first += loads * tile_threads) {
    uint64_t some[loads] = {};
#pragma unroll
    for (int k = 0; k < loads; ++k)
      if (first + k * tile_threads < count)
        some[k] = keys[first + k * tile_threads];
#pragma unroll
    for (int k = 0; k < loads; ++k)
      if (first + k * tile_threads < count)
        use(some[k]);
  }
  __syncthreads();
}

// Histograms narrow the window to a few keys, and
// each of those then counts the smaller ones.
__device__ inline uint64_t select_key(
    const uint64_t* keys, Window window) {
  __shared__ int counts[select_bins];
  __shared__ Window narrower;
  __shared__ uint64_t few[few_keys];
  __shared__ uint64_t median;
  __shared__ int taken;
  int t = threadIdx.x;
  int all = window.count;
  for (int b = t; b < select_bins; b += tile_threads)
    counts[b] = 0;
  if (t == 0) taken = 0;
  __syncthreads();

  while (window.count > few_keys) {
    each_key(keys, all, [&](uint64_t key) {
      if (window.holds(key))
        atomicAdd(&counts[window.bin(key, select_bins)],
                  1);
    });
    int bin = find_bin(counts, select_bins, window);
    if (bin >= 0) {
      window.narrow(bin, select_bins);
      narrower = window;
    }
    __syncthreads();
    window = narrower;
  }

  each_key(keys, all, [&](uint64_t key) {
    if (window.holds(key))
      few[atomicAdd(&taken, 1)] = key;
  });
  if (t < window.count) {
    int smaller = 0;
    for (int k = 0; k < window.count; ++k)
      smaller += few[k] < few[t];
    if (smaller == window.rank) median = few[t];
  }
  __syncthreads();
  return median;
}

// The first blocks gather, and then comes one block
// for each node. Blocks start in order, so the tiles
// that it waits for are all running.
__global__ void __launch_bounds__(tile_threads, 2)
    find_medians(float* splits, int* axes, Box* boxes,
                 Label* labels, uint64_t* keys,
                 Window* windows,
                 const unsigned* columns, Level level) {
  int nth = blockIdx.x - level.blocks();
  if (nth < 0)
    return gather_keys(keys, labels, windows, columns,
                       boxes, level);
  int t = threadIdx.x;
  int depth = level.depth;
  Skeleton tree = level.tree;
  Window window{windows[nth].low, windows[nth].high,
                windows[nth].rank, windows[nth].count};
  keys += range_of(tree.n, depth, nth).begin;
  if (t == 0) {
    volatile int& arrived =
        windows[nth - nth % level.nodes()].arrived;
    while (arrived < level.tiles()) __nanosleep(100);
    __threadfence();
  }
  __syncthreads();

  uint64_t median = select_key(keys, window);
  each_key(keys, window.count, [&](uint64_t key) {
    if (key > median)
      labels[unsigned(key)] =
          2 * (nth % level.nodes()) + 1;
  });
  // Their order was chance, and a step that is run
  // again must leave the same bytes.
  for (int k = t; k < window.count; k += tile_threads)
    keys[k] = 0;

  if (t >= 2) return;
  int id = (1 << depth) + nth;
  int axis = axis_of(boxes[id], tree, depth);
  if (t == 0 && depth < tree.levels) {
    splits[id] = coordinate(median >> 32);
    axes[id] = axis;
  }
  // Bins need only a box that is large enough. The
  // widest axis needs the true one, measured anew.
  Box& child = boxes[2 * id + t];
  child = tree.by_width(depth + 1) ? Box{} : boxes[id];
  if (!tree.by_width(depth + 1))
    (t ? child.low : child.high)[axis] = median >> 32;
}

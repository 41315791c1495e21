// The first half of a level: one histogram for each
// node narrows its median down to a window of keys.
__global__ void clear_bins(int* bins, Box* boxes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bins[i] = 0;
  if (i == 0) boxes[1] = {};
}

// A tile counts in shared memory first, and then adds
// its counts to those of its group. `bin_of` gives a
// point's bin, or -1 to leave it out.
template <class BinOf>
__device__ void count_tile(int* bins, int* fullest,
                           const unsigned* columns,
                           const Label* labels,
                           const Box* boxes,
                           Level level, BinOf bin_of) {
  __shared__ int counts[group_bins];
  __shared__ int axes[most_nodes];
  int t = threadIdx.x;
  if (t < level.nodes())
    axes[t] = axis_of(boxes[level.first_id() + t],
                      level.tree, level.depth);
  for (int b = t; b < group_bins; b += tile_threads)
    counts[b] = 0;
  if (blockIdx.x == 0 && t == 0) *fullest = 0;
  __syncthreads();

  auto count = [&](int i, int label, unsigned bits) {
    int bin = bin_of(i, label, bits);
    if (bin < 0) return;
    atomicAdd(&counts[label * level.bins() + bin], 1);
  };
  each_point(level, columns, labels, axes, count);
  __syncthreads();

  bins += level.first() * level.bins();
  for (int b = t; b < group_bins; b += tile_threads)
    if (counts[b] > 0) atomicAdd(&bins[b], counts[b]);
}

// The bins span each node's box.
__global__ void __launch_bounds__(tile_threads, 2)
    count_bins(int* bins, int* fullest,
               const unsigned* columns,
               const Label* labels, const Box* boxes,
               Level level) {
  __shared__ Ruler rulers[most_nodes];
  int t = threadIdx.x;
  if (t < level.nodes()) {
    Box box = boxes[level.first_id() + t];
    int axis = axis_of(box, level.tree, level.depth);
    rulers[t] =
        ruler_of(pick(box.low, axis),
                 pick(box.high, axis), level.bins());
  }
  auto bin_of = [&](int, int label, unsigned bits) {
    return rulers[label].bin(bits, level.bins());
  };
  count_tile(bins, fullest, columns, labels, boxes,
             level, bin_of);
}

// Now they span only each node's window.
__global__ void __launch_bounds__(tile_threads, 2)
    recount_bins(int* bins, int* fullest,
                 const unsigned* columns,
                 const Label* labels, const Box* boxes,
                 const Window* windows, Level level) {
  __shared__ Window open[most_nodes];
  int t = threadIdx.x;
  if (t < level.nodes())
    open[t] = windows[level.first() + t];
  auto bin_of = [&](int i, int label, unsigned bits) {
    uint64_t key = key_of(bits, i);
    if (!open[label].holds(key)) return -1;
    return open[label].bin(key, level.bins());
  };
  count_tile(bins, fullest, columns, labels, boxes,
             level, bin_of);
}

// Bisection finds exactly which coordinates a ruler
// puts in a bin, whatever its rounding did.
__device__ inline void fit_window(Window& window,
                                  unsigned low,
                                  unsigned high,
                                  int bin, int bins) {
  Ruler ruler = ruler_of(low, high, bins);
  unsigned first = high;
  unsigned last = low;
  for (unsigned step = 1u << 31; step; step /= 2) {
    if (step <= first - low &&
        ruler.bin(first - step, bins) >= bin)
      first -= step;
    if (step <= high - last &&
        ruler.bin(last + step, bins) <= bin)
      last += step;
  }
  window.low = key_of(first, 0);
  window.high = key_of(last, INT_MAX);
}

// A block for each node.
__global__ void choose_bins(Window* windows, int* bins,
                            int* fullest,
                            const Box* boxes,
                            Level level, bool again) {
  int nth = blockIdx.x;
  int each = level.bins();
  Box box = boxes[(1 << level.depth) + nth];
  Range node = range_of(level.tree.n, level.depth, nth);
  Window window{};
  window.rank = (node.size() - 1) / 2;
  if (again) window = windows[nth];
  int bin = find_bin(bins + nth * each, each, window);
  if (bin < 0) return;

  int axis = axis_of(box, level.tree, level.depth);
  if (again)
    window.narrow(bin, each);
  else
    fit_window(window, pick(box.low, axis),
               pick(box.high, axis), bin, each);
  windows[nth] = window;
  atomicMax(fullest, window.count);
}

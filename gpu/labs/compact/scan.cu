// Compaction in three parts: flag the values to
// keep, scan the flags, and scatter the values.
#include "keep.cuh"

template <class T>
__global__ void flag(Span<const T> input,
                     Span<int> flags, Keep keep) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < input.size()) flags[i] = keep(input, i);
}

// Where a tile keeps its cell `i`. Padding skips
// a word after every 32, so that cells a power of
// two apart fall into different banks.
struct Layout {
  int cells;
  bool padding;

  __host__ __device__ int operator()(int i) const {
    return padding ? i + i / 32 + i / 1024 : i;
  }
};

// Blelloch's exclusive scan, of a tile per block.
// Each thread handles two cells.
__global__ void scan_tile(Span<const int> in,
                          Span<int> out, Span<int> sums,
                          Shared<int> tile, Layout at) {
  int t = threadIdx.x;
  int n = at.cells;
  int base = blockIdx.x * n;
  int block = blockDim.x;

  for (int i = t + block; i >= 0; i -= block) {
    bool real = base + i < in.size();
    if (i < n) tile[at(i)] = real ? in[base + i] : 0;
  }
  __syncthreads();  // Load

  // Each node of a tree sums its two children.
  for (int gap = 1; gap < n; gap *= 2) {
    int right = (2 * t + 2) * gap - 1;
    if (right < n) {
      int left_sum = tile[at(right - gap)];
      tile[at(right)] = tile[at(right)] + left_sum;
    }
    __syncthreads();  // Up-sweep
  }

  // The root has nothing to its left.
  if (t == 0) {
    if (gridDim.x > 1)
      sums[blockIdx.x] = tile[at(n - 1)];
    tile[at(n - 1)] = 0;
  }
  __syncthreads();  // Clear

  // Each node gets the sum of all to its left.
  for (int gap = n / 2; gap > 0; gap /= 2) {
    int right = (2 * t + 2) * gap - 1;
    if (right < n) {
      int left_sum = tile[at(right - gap)];
      tile[at(right - gap)] = tile[at(right)];
      tile[at(right)] = tile[at(right)] + left_sum;
    }
    __syncthreads();  // Down-sweep
  }

  for (int i = t; i < n; i += block)
    if (base + i < out.size())
      out[base + i] = tile[at(i)];
}

// Each tile adds the sum of the tiles before it.
__global__ void add_back(Span<int> out,
                         Span<const int> starts,
                         int tile_cells) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < out.size())
    out[i] = out[i] + starts[i / tile_cells];
}

// Blocks cannot wait for each other, so their sums
// are scanned by another launch, to any depth.
inline void scan(Run& run, Buffer<int> in,
                 Buffer<int> out) {
  int block = run.setting("block");
  int n = min(2 * block, next_power_of_two(in.size()));
  int tiles = blocks_for(in.size(), n);
  Layout at{n, run.chose("padding", "on")};
  auto tile = run.shared<int>("tile", at(n - 1) + 1);
  auto sums =
      run.allocate<int>("sums", tiles > 1 ? tiles : 0);

  run.launch<scan_tile>(tiles, block, in, out, sums,
                        tile, at);
  if (tiles == 1) return;

  auto starts = run.allocate<int>("starts", tiles);
  scan(run, sums, starts);
  run.launch_for<add_back>(out.size(), out, starts, n);
}

// A kept value's offset counts the kept values
// before it, which is its place in the output.
template <class T>
__global__ void scatter(Span<const T> input,
                        Span<const int> flags,
                        Span<const int> offsets,
                        Span<T> output) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= input.size() || !flags[i]) return;
  int place = offsets[i];
  output[place] = input[i];
}

template <class T>
void compact(Run& run, Buffer<T> input, Keep keep) {
  int n = input.size();
  auto flags = run.allocate<int>("flags", n);
  run.launch_for<flag<T>>(n, input, flags, keep);

  auto offsets = run.allocate<int>("offsets", n);
  scan(run, flags, offsets);

  int kept =
      run.read(offsets, n - 1) + run.read(flags, n - 1);
  auto output = run.allocate<T>("output", kept);
  run.launch_for<scatter<T>>(n, input, flags, offsets,
                             output);
}

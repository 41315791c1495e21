// One stable partition does the moves of several
// levels: each point goes to the node of its label.
constexpr int most_labels = 2 * most_nodes;
constexpr int move_warps = 16;
constexpr int move_threads = 32 * move_warps;
constexpr int move_rounds = 8;
constexpr int move_tile = move_threads * move_rounds;

// Counts lie by node and then by tile, so their scan
// is where each tile's share of each node begins.
__device__ inline int share_of(Level level, int label) {
  return (level.first() + label) * level.tiles() +
         blockIdx.x % level.tiles();
}

__global__ void count_labels(int* shares,
                             const Label* labels,
                             Level level) {
  __shared__ int counts[most_labels];
  int t = threadIdx.x;
  if (t < most_labels) counts[t] = 0;
  __syncthreads();
  Range tile = level.tile();
#pragma unroll 8
  for (int i = tile.begin + t; i < tile.end;
       i += blockDim.x)
    atomicAdd(&counts[labels[i]], 1);
  __syncthreads();
  if (t < level.nodes())
    shares[share_of(level, t)] = counts[t];
}

// A vote on each bit finds the lanes of one label.
__device__ inline unsigned peers_of(int label,
                                    bool real) {
  unsigned peers = __ballot_sync(full_warp, real);
#pragma unroll
  for (int bit = 1; bit < most_labels; bit *= 2) {
    unsigned set =
        __ballot_sync(full_warp, label & bit);
    peers &= label & bit ? set : ~set;
  }
  return peers;
}

// A tile is put in order in shared memory, a column
// at a time, so that its stores are runs.
__global__ void __launch_bounds__(move_threads, 2)
    partition_points(unsigned* columns, int* order,
                     Label* labels,
                     const unsigned* old_columns,
                     const int* old_order,
                     const int* starts, Level level) {
  __shared__ int counts[move_warps][most_labels];
  __shared__ int shifts[most_labels];
  __shared__ unsigned staged[move_tile];
  int t = threadIdx.x;
  int lane = t % 32;
  int* own = counts[t / 32];
  Range tile = level.tile();
  int first =
      tile.begin + (t - lane) * move_rounds + lane;
  auto each = [&](auto use) {
#pragma unroll
    for (int r = 0; r < move_rounds; ++r)
      if (32 * r < tile.end - first) use(r);
  };

  int label[move_rounds] = {};
  unsigned cells[move_rounds] = {};
  auto load = [&](const unsigned* column) {
    column += first;
    each([&](int r) { cells[r] = column[32 * r]; });
  };
  each([&](int r) {
    label[r] = labels[first + 32 * r];
  });
  load((const unsigned*)old_order);
  int start = t < level.nodes()
                  ? starts[share_of(level, t)]
                  : 0;
  for (int l = lane; l < most_labels; l += 32)
    own[l] = 0;
  __syncwarp();

  // A point's slot among its warp's points of a label.
  int slot[move_rounds];
#pragma unroll
  for (int r = 0; r < move_rounds; ++r) {
    bool real = 32 * r < tile.end - first;
    unsigned peers = peers_of(label[r], real);
    slot[r] = own[label[r]] +
              __popc(peers & ((1u << lane) - 1));
    __syncwarp();
    if (peers >> lane == 1) own[label[r]] = slot[r] + 1;
    __syncwarp();
  }
  __syncthreads();

  int total = 0;
  for (int w = 0; t < most_labels && w < move_warps;
       ++w)
    total += counts[w][t];
  int before = sum_before(total);
  if (t < most_labels) {
    shifts[t] = start - before;
    for (int w = 0; w < move_warps; ++w) {
      int count = counts[w][t];
      counts[w][t] = before;
      before += count;
    }
  }
  __syncthreads();

  each([&](int r) {
    slot[r] += own[label[r]];
    staged[slot[r]] = shifts[label[r]] + slot[r];
    labels[first + 32 * r] = 0;
  });
  __syncthreads();
  const unsigned* sorted = staged + first - tile.begin;
  int place[move_rounds] = {};
  each([&](int r) { place[r] = sorted[32 * r]; });

  // The next column loads while this one is stored.
  unsigned* to = (unsigned*)order;
  int d = level.tree.rules.dimensions;
  for (int axis = 0; axis <= d; ++axis) {
    __syncthreads();
    each([&](int r) { staged[slot[r]] = cells[r]; });
    if (axis < d)
      load(old_columns + axis * level.tree.n);
    __syncthreads();
    each([&](int r) { to[place[r]] = sorted[32 * r]; });
    to = columns + axis * level.tree.n;
  }
}

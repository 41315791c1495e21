// A node's box sets the span of its histogram, and
// shows which axis is the widest.
struct Least {
  __device__ unsigned operator()(unsigned a,
                                 unsigned b) const {
    return min(a, b);
  }
};

struct Most {
  __device__ unsigned operator()(unsigned a,
                                 unsigned b) const {
    return max(a, b);
  }
};

struct Box {
  unsigned low[3] = {~0u, ~0u, ~0u};
  unsigned high[3] = {};

  static constexpr ElementType type() {
    return {"Box",
            ElementType::Form::record,
            24,
            6,
            {{"x0", Scalar::u32, 0},
             {"y0", Scalar::u32, 4},
             {"z0", Scalar::u32, 8},
             {"x1", Scalar::u32, 12},
             {"y1", Scalar::u32, 16},
             {"z1", Scalar::u32, 20}}};
  }
};

// The next axis in turn, or the first of the widest.
__device__ inline int axis_of(const Box& box,
                              Skeleton tree,
                              int depth) {
  int best = tree.turn(depth);
  if (!tree.by_width(depth)) return best;
  int d = tree.rules.dimensions;
  float best_extent = 0;
  for (int turn = 0, axis = best; turn < d; ++turn) {
    float extent = coordinate(pick(box.high, axis)) -
                   coordinate(pick(box.low, axis));
    if (extent > best_extent) {
      best = axis;
      best_extent = extent;
    }
    axis = axis + 1 < d ? axis + 1 : 0;
  }
  return best;
}

// Each lane has its own copy of every box, so a
// warp's atomics never meet in a bank.
__global__ void __launch_bounds__(tile_threads)
    measure_boxes(Box* boxes, const unsigned* columns,
                  const Label* labels, Level level) {
  __shared__ unsigned lows[3][most_nodes][32];
  __shared__ unsigned highs[3][most_nodes][32];
  int lane = threadIdx.x % 32;
  int n = level.tree.n;
  int d = level.tree.rules.dimensions;
  auto each_side = [&](auto use) {
    for (int node = threadIdx.x / 32;
         node < level.nodes();
         node += tile_threads / 32)
      for (int a = 0; a < 3; ++a)
        use(node, a, lows[a][node][lane],
            highs[a][node][lane]);
  };
  each_side([](int, int, auto& low, auto& high) {
    low = ~0u;
    high = 0;
  });
  __syncthreads();

  Range tile = level.tile();
#pragma unroll 4
  for (int i = tile.begin + threadIdx.x; i < tile.end;
       i += tile_threads) {
    int label = labels[i];
    unsigned bits[] = {columns[i], columns[n + i],
                       columns[(d - 1) * n + i]};
    for (int a = 0; a < 3; ++a) {
      atomicMin(&lows[a][label][lane], bits[a]);
      atomicMax(&highs[a][label][lane], bits[a]);
    }
  }
  __syncthreads();

  boxes += level.first_id();
  each_side([&](int node, int a, auto low, auto high) {
    low = fold_lanes(low, Least());
    high = fold_lanes(high, Most());
    if (lane > 0) return;
    atomicMin(&boxes[node].low[a], low);
    atomicMax(&boxes[node].high[a], high);
  });
}

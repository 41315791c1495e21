// One block finishes a small node's whole subtree.
// Points stay in registers, and only their places in
// the lists change. To partition a list, left points
// mark their places in a row of bits, and each point
// then counts the marks before its own place.
constexpr int subtree_threads = 256;
constexpr int each = 4;  // Points for each thread.
constexpr int subtree_points = subtree_threads * each;
constexpr int mark_words = subtree_points / 32;

struct Walker {
  unsigned at[3];
  int index;
  int place[3];
  Range range;
  int id;  // Of its node, counted from 1.
};

struct Marks {
  unsigned bits;
  int before;
};

__device__ inline int marks_before(const Marks* row,
                                   int place) {
  Marks word = row[place / 32];
  return word.before +
         __popc(word.bits & ((1u << place % 32) - 1));
}

// One warp counts a row's marks, and clears them.
__device__ inline void count_marks(Marks* row,
                                   unsigned* bits) {
  int before = 0;
  for (int w = threadIdx.x % 32; w < mark_words;
       w += 32) {
    int own = __popc(bits[w]);
    int upto = before + scan_lanes(own, Add());
    row[w] = {bits[w], upto - own};
    bits[w] = 0;
    before = __shfl_sync(full_warp, upto, 31);
  }
}

// A point finds itself in another list by bisection.
__device__ inline int place_in(const uint64_t* keys,
                               uint64_t key) {
  int place = 0;
  for (int step = subtree_points / 2; step; step /= 2)
    if (keys[place + step] <= key) place += step;
  return place;
}

template <int D, bool widest>
__global__ void __launch_bounds__(subtree_threads, 4)
    finish_subtrees(int* order, float* splits,
                    int* axes, const Entry* xs,
                    const Entry* ys, const Entry* zs,
                    int n, int depth, int levels) {
  __shared__ union {
    uint64_t keys[2][subtree_points];
    unsigned along[3][subtree_points];
  } lists;
  __shared__ unsigned bits[3][mark_words];
  __shared__ Marks rows[3][mark_words];
  int t = threadIdx.x;
  Range whole = range_of(n, depth, blockIdx.x);
  int count = whole.end - whole.begin;
  if (t < 3 * mark_words)
    bits[t / mark_words][t % mark_words] = 0;

  Walker own[each];
#pragma unroll
  for (int k = 0; k < each; ++k) {
    int i = k * subtree_threads + t;
    int from = whole.begin + min(i, count - 1);
    Entry e = xs[from];
    own[k] = {{e.x, e.y, e.z},
              e.index,
              {i},
              {0, count},
              (1 << depth) + int(blockIdx.x)};
    lists.keys[0][i] =
        i < count ? ys[from].key(1) : ~0ull;
    if (D == 3)
      lists.keys[1][i] =
          i < count ? zs[from].key(2) : ~0ull;
  }
  __syncthreads();

  auto each_point = [&](auto use) {
#pragma unroll
    for (int k = 0; k < each; ++k)
      if (k * subtree_threads + t < count)
        use(own[k], k);
  };
  each_point([&](Walker& point, int) {
    for (int a = 1; a < D; ++a)
      point.place[a] = place_in(
          lists.keys[a - 1],
          uint64_t(point.at[a]) << 32 | point.index);
  });

  for (; depth < levels; ++depth) {
    if (widest) {
      __syncthreads();
      each_point([&](Walker& point, int) {
        for (int a = 0; a < D; ++a)
          lists.along[a][point.place[a]] = point.at[a];
      });
      __syncthreads();
    }
    int turn = widest ? -1 : depth % D;
    unsigned rights = 0;
    each_point([&](Walker& point, int k) {
      int axis = axis_of<D>(point.range, depth, widest,
                            [&](int a, int i) {
                              return lists.along[a][i];
                            });
      int past = pick(point.place, axis) -
                 point.range.middle();
      if (past == -1) {
        splits[point.id] =
            coordinate(pick(point.at, axis));
        if (widest) axes[point.id] = axis;
      }
      rights |= (past >= 0) << k;
      for (int a = 0; a < D; ++a)
        if (a != turn && past < 0)
          atomicOr(&bits[a][point.place[a] / 32],
                   1u << point.place[a] % 32);
    });
    __syncthreads();
    if (t / 32 < D && t / 32 != turn)
      count_marks(rows[t / 32], bits[t / 32]);
    __syncthreads();

    each_point([&](Walker& point, int k) {
      bool right = rights >> k & 1;
      int begin = point.range.begin;
      point.range = point.range.half(right);
      point.id = 2 * point.id + right;
      // Every list has as many marks before a node.
      int skipped =
          marks_before(rows[turn == 0], begin);
      for (int a = 0; a < D; ++a) {
        if (a == turn) continue;
        int lefts =
            marks_before(rows[a], point.place[a]) -
            skipped;
        point.place[a] =
            point.range.begin +
            (right ? point.place[a] - begin - lefts
                   : lefts);
      }
    });
  }
  each_point([&](Walker& point, int) {
    order[whole.begin + point.place[0]] = point.index;
  });
}

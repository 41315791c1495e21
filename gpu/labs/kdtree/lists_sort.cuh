// A list for each axis holds every node's points in
// order along that axis. A median is then a look-up,
// and so is a node's box.

struct alignas(16) Entry {
  unsigned x, y, z;
  int index;

  __device__ unsigned operator[](int axis) const {
    return axis == 0 ? x : axis == 1 ? y : z;
  }

  // No two entries tie, as none did in the sort.
  __device__ uint64_t key(int axis) const {
    return uint64_t((*this)[axis]) << 32 | index;
  }

  static constexpr ElementType type() {
    return {"Entry",
            ElementType::Form::record,
            16,
            4,
            {{"x", Scalar::u32, 0},
             {"y", Scalar::u32, 4},
             {"z", Scalar::u32, 8},
             {"index", Scalar::i32, 12}}};
  }
};

// `along(axis, place)` looks into that axis's list.
template <int D, class Along>
__device__ int axis_of(Range range, int depth,
                       bool widest, Along along) {
  int best = depth % D;
  if (!widest) return best;
  float best_extent = 0;
  for (int turn = 0; turn < D; ++turn) {
    int axis = (depth + turn) % D;
    float extent =
        coordinate(along(axis, range.end - 1)) -
        coordinate(along(axis, range.begin));
    if (extent <= best_extent) continue;
    best = axis;
    best_extent = extent;
  }
  return best;
}

template <int D>
__global__ void take_axis(unsigned* keys, int* order,
                          const Point<D>* points, int n,
                          int axis) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  keys[i] = sortable(points[i].coordinates[axis]);
  order[i] = i;
}

template <int D>
__global__ void fill_list(Entry* list,
                          const Point<D>* points,
                          const int* order, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int index = order[i];
  Point<D> point = points[index];
  list[i] = {sortable(point[0]), sortable(point[1]),
             sortable(point[2]), index};
}

// The only sorts of the whole build.
template <int D>
void sort_list(Run& run, Buffer<Entry> list, int axis,
               Buffer<Point<D>> points,
               Buffer<unsigned> keys,
               Buffer<int> order) {
  int n = points.size();
  Shape all{blocks_for(n, 256), 256};
  run.launch_raw<take_axis<D>>(all, keys, order, points,
                               n, axis);
  run.sort_pairs(keys, order);
  run.launch_raw<fill_list<D>>(all, list, points, order,
                               n);
}

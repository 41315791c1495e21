// A uniform grid: sort the points by their cell, and
// each cell's points are then one range of `order`.

struct Grid {
  double low[3];
  double cell;
  int side[3];  // The cells along each axis.

  // A point on or past an edge goes to the nearest
  // cell.
  __device__ int step(Point<3> point, int axis) const {
    double at = (point[axis] - low[axis]) / cell;
    return int(fmin(fmax(at, 0.0), side[axis] - 1.0));
  }

  __device__ int id(int x, int y, int z) const {
    return x + side[0] * (y + side[1] * z);
  }
};

__global__ void locate(Span<const Point<3>> points,
                       Span<int> cell,
                       Span<uint64_t> keys,
                       Span<int> order, Grid grid) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= points.size()) return;
  Point<3> point = points[i];
  int id =
      grid.id(grid.step(point, 0), grid.step(point, 1),
              grid.step(point, 2));
  cell[i] = id;
  keys[i] = id;
  order[i] = i;
}

// No point will write to an empty cell.
__global__ void empty_cells(Span<int> cell_begin,
                            Span<int> cell_end) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id >= cell_begin.size()) return;
  cell_begin[id] = 0;
  cell_end[id] = 0;
}

// A cell begins and ends where the sorted keys change.
__global__ void find_ranges(Span<const uint64_t> keys,
                            Span<int> cell_begin,
                            Span<int> cell_end) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= keys.size()) return;
  uint64_t id = keys[i];
  if (i == 0 || keys[i - 1] != id) cell_begin[id] = i;
  bool last = i + 1 == keys.size() || keys[i + 1] != id;
  if (last) cell_end[id] = i + 1;
}

// All that is within one cell's width of a point is
// in the 27 cells around it.
__global__ void count_neighbours(
    Span<const int> cell, Span<const int> cell_begin,
    Span<const int> cell_end, Span<int> neighbours,
    Grid grid) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= cell.size()) return;
  int own = cell[i];
  auto [nx, ny, nz] = grid.side;
  int count = -1;  // Not the point itself.
  for (int near = 0; near < 27; ++near) {
    int x = own % nx + near % 3 - 1;
    int y = own / nx % ny + near / 3 % 3 - 1;
    int z = own / nx / ny + near / 9 - 1;
    if (min(x, min(y, z)) < 0) continue;
    if (x >= nx || y >= ny || z >= nz) continue;
    count += cell_end[grid.id(x, y, z)];
    count -= cell_begin[grid.id(x, y, z)];
  }
  neighbours[i] = count;
}

__global__ void flag_crowded(Span<const int> neighbours,
                             Span<int> flags,
                             int least) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= flags.size()) return;
  flags[i] = neighbours[i] >= least;
}

__global__ void list_kept(Span<const int> flags,
                          Span<const int> offsets,
                          Span<int> kept) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= flags.size() || !flags[i]) return;
  int place = offsets[i];
  kept[place] = i;
}

inline void bin(Run& run, Buffer<Point<3>> points,
                Grid grid, int least) {
  int n = points.size();
  auto [nx, ny, nz] = grid.side;
  int cells = nx * ny * nz;
  auto per_point = [&](const char* name) {
    return run.allocate<int>(name, n, Role::per_item);
  };

  run.phase("Bin");
  auto cell = per_point("cell");
  auto keys = run.allocate<uint64_t>("keys", n);
  auto order =
      run.allocate<int>("order", n, Role::order);
  run.launch_for<locate>(n, points, cell, keys, order,
                         grid);
  run.sort_pairs(keys, order, 28);

  run.phase("Ranges");
  auto begin = run.allocate<int>("cell_begin", cells,
                                 Role::cell_begin);
  auto end = run.allocate<int>("cell_end", cells,
                               Role::cell_end);
  run.launch_for<empty_cells>(cells, begin, end);
  run.launch_for<find_ranges>(n, keys, begin, end);

  run.phase("Neighbours");
  auto neighbours = per_point("neighbours");
  run.launch_for<count_neighbours>(n, cell, begin, end,
                                   neighbours, grid);

  run.phase("Compact");
  auto flags = per_point("flags");
  run.launch_for<flag_crowded>(n, neighbours, flags,
                               least);
  auto offsets = run.allocate<int>("offsets", n);
  int count = run.exclusive_scan(flags, offsets);
  auto kept =
      run.allocate<int>("kept", count, Role::picks);
  run.launch_for<list_kept>(n, flags, offsets, kept);
}

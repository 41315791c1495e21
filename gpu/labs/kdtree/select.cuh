// The method `select` never sorts all the points.
// Histograms find the medians of the upper levels,
// and the points move only once for six of those.
// One block then finishes each small node.
#include "../scan/shared_limit.cuh"
#include "select_labels.cuh"
#include "select_boxes.cuh"
#include "select_bins.cuh"
#include "select_histogram.cuh"
#include "select_medians.cuh"
#include "select_partition.cuh"
#include "select_ranks.cuh"
#include "select_marks.cuh"
#include "select_subtree.cuh"

// More keys than this are too many for one block.
constexpr int crowded_window = 1 << 16;

// The buffers of a tree under construction.
struct Selection {
  Run& run;
  Skeleton tree;

  template <class T>
  Buffer<T> make(const char* name, int length = 0) {
    return run.allocate<T>(name, length);
  }

  int n = tree.n;
  int cells = tree.rules.dimensions * n;
  Buffer<int> order =
      run.allocate<int>("order", n, Role::order);
  Buffer<unsigned> columns =
      make<unsigned>("columns", cells);
  Buffer<Label> labels = make<Label>("labels", n);
  Buffer<float> splits =
      make<float>("splits", 1 << tree.levels);
  Buffer<int> axes =
      make<int>("axes", 1 << tree.levels);
  Buffer<Box> boxes = make<Box>("boxes");
  Buffer<int> bins = make<int>("bins");
  Buffer<int> fullest = make<int>("fullest", 1);
  Buffer<Window> windows = make<Window>("windows");
  Buffer<uint64_t> keys = make<uint64_t>("keys", n);
  Buffer<int> shares = make<int>("shares");
  Buffer<int> starts = make<int>("starts");
  Buffer<int> old_order = make<int>("old_order", n);
  Buffer<unsigned> old_columns =
      make<unsigned>("old_columns", cells);

  void split_level(int top, int depth) {
    // A small input gets small tiles, to fill the GPU.
    int tile = max(next_power_of_two(n / 512), 4096);
    Level level{tree, top, depth,
                min(tile, most_tile_points)};
    Shape tiles{level.blocks(), tile_threads};
    auto choose = [&](bool again) {
      run.launch_raw<choose_bins>(
          {1 << depth, 256}, windows, bins, fullest,
          boxes, level, again);
    };
    if (depth == 0 || tree.by_width(depth))
      run.launch_raw<measure_boxes>(
          tiles, boxes, columns, labels, level);
    run.launch_raw<count_bins>(tiles, bins, fullest,
                               columns, labels, boxes,
                               level);
    choose(false);
    // Ties or outliers can crowd one bin.
    while (tree.fullest(depth) > crowded_window &&
           run.read(fullest, 0) > crowded_window) {
      run.launch_raw<recount_bins>(
          tiles, bins, fullest, columns, labels, boxes,
          windows, level);
      choose(true);
    }
    run.launch_raw<find_medians>(
        {level.blocks() + (1 << depth), tile_threads},
        splits, axes, boxes, labels, keys, windows,
        columns, level);
  }

  void move_points(int top, int depth) {
    Level level{tree, top, depth, move_tile};
    int count = level.blocks() * level.nodes();
    run.resize(shares, count);
    run.resize(starts, count);
    run.launch_raw<count_labels>({level.blocks(), 256},
                                 shares, labels, level);
    run.call<library::exclusive_scan>(
        place_at(__LINE__, __FILE__), shares, starts,
        count);
    run.swap(order, old_order);
    run.swap(columns, old_columns);
    run.launch_raw<partition_points>(
        {level.blocks(), move_threads}, columns, order,
        labels, old_columns, old_order, starts, level);
  }

  // The passes have equal shares of the levels.
  void split_upper(int upper) {
    int passes = blocks_for(upper, group_levels);
    auto top_of = [&](int pass) {
      return upper * pass / passes;
    };
    run.resize(boxes, 2 << upper);
    run.resize(bins, group_bins << top_of(passes - 1));
    run.resize(windows, 1 << (upper - 1));
    run.launch_raw<clear_bins>({bins.size() / 256, 256},
                               bins, boxes);
    for (int pass = 0; pass < passes; ++pass) {
      int top = top_of(pass);
      int end = top_of(pass + 1);
      for (int depth = top; depth < end; ++depth) {
        run.phase("Depth {}", depth + 1);
        split_level(top, depth);
      }
      move_points(top, end);
    }
  }

  // `size` is the most points that a block finishes.
  template <int size>
  void split_all() {
    int upper = 0;
    while (tree.fullest(upper) > size) ++upper;
    if (upper > 0) split_upper(upper);

    run.phase("Subtrees");
    Shape blocks{1 << upper, size / held,
                 sizeof(Subtree<size>)};
    if (tree.rules.widest)
      run.launch_raw<split_subtrees<size, true>>(
          blocks, order, splits, axes, columns, tree,
          upper);
    else
      run.launch_raw<split_subtrees<size, false>>(
          blocks, order, splits, axes, columns, tree,
          upper);
  }
};

template <int D>
Cuts cut_by_selection(Run& run, Buffer<Point<D>> points,
                      Skeleton tree) {
  Selection made{run, tree};
  run.phase("Columns");
  run.launch_raw<make_columns<D>>(
      {blocks_for(tree.n, 256), 256}, made.columns,
      made.order, made.labels, points, tree.n);
  // A subtree of 4096 points needs 99 KiB, so two of
  // them share a multiprocessor of an H100.
  if (shared_limit(run) >= 99 << 10)
    made.split_all<4096>();
  else
    made.split_all<2048>();
  return {made.order, made.splits, made.axes};
}

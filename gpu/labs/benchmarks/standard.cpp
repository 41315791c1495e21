// Single-threaded baselines that use the standard library.
#include <algorithm>
#include <numeric>
#include <tuple>
#include <vector>

#include "gpu/kernel/run.hpp"
#include "gpu/labs/benchmarks/baselines.hpp"
#include "gpu/model/geometry.hpp"

namespace warpwalk::by_standard {
namespace {

void stable_sort(Device& /*device*/, unsigned* keys, int* index, int n) {
  std::vector<std::pair<unsigned, int>> pairs(n);
  for (int i = 0; i < n; ++i) pairs[i] = {keys[i], index[i]};
  std::stable_sort(pairs.begin(), pairs.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  for (int i = 0; i < n; ++i) std::tie(keys[i], index[i]) = pairs[i];
}

void copy_if(Device& /*device*/, const int* input, int* output, int* count, int n) {
  *count = static_cast<int>(
      std::copy_if(input, input + n, output, [](int value) { return value != 0; }) - output);
}

void accumulate(Device& /*device*/, const int* input, long long* result, int n) {
  *result = std::accumulate(input, input + n, 0LL);
}

/// Builds a tree with one point in each leaf. Nodes are split in the order of their creation.
void nth_elements(Device& /*device*/, const Point<3>* points, int* order, Node* nodes, int n) {
  std::iota(order, order + n, 0);
  nodes[0] = {0, 0, -1, -1, 0, n};
  for (int id = 0, made = 1; id < made; ++id) {
    Node& node = nodes[id];
    if (node.count() == 1) continue;
    const int middle = (node.begin + node.end + 1) / 2;
    const auto along = [&](int point) { return points[point][node.axis]; };
    std::nth_element(order + node.begin, order + middle - 1, order + node.end,
                     [&](int a, int b) { return along(a) < along(b); });
    node.split = along(order[middle - 1]);
    nodes[node.left = made++] = {(node.axis + 1) % 3, 0, -1, -1, node.begin, middle};
    nodes[node.right = made++] = {(node.axis + 1) % 3, 0, -1, -1, middle, node.end};
  }
}

}  // namespace

void sort(Recorder& recorder) {
  Run run(recorder);
  const auto keys = run.input<unsigned>("keys");
  run.call<stable_sort>({}, keys, run.input<int>("index"), keys.size());
}

void select(Recorder& recorder) {
  Run run(recorder);
  const auto input = run.input<int>("input");
  const auto output = run.allocate<int>("output", input.size());
  const auto count = run.allocate<int>("count", 1);
  run.call<copy_if>({}, input, output, count, input.size());
  run.resize(output, run.read(count, 0));
}

void reduce(Recorder& recorder) {
  Run run(recorder);
  const auto input = run.input<int>("input");
  run.call<accumulate>({}, input, run.allocate<long long>("result", 1), input.size());
}

void kdtree(Recorder& recorder) {
  Run run(recorder);
  const auto points = run.input<Point<3>>("points");
  const int n = points.size();
  run.call<nth_elements>({}, points, run.allocate<int>("order", n),
                         run.allocate<Node>("nodes", 2 * n - 1), n);
}

}  // namespace warpwalk::by_standard

namespace warpwalk::by_library {

void scan(Recorder& recorder) {
  Run run(recorder);
  const auto input = run.input<int>("input");
  run.exclusive_scan(input, run.allocate<int>("output", input.size()));
}

}  // namespace warpwalk::by_library

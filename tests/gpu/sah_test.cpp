// The tree of triangles against brute force: its planes, its rays, and its awkward inputs.
#include <random>

#include "gpu/model/geometry.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

ON_EACH_DEVICE(Sah);

double surface_of(const Bounds& box) {
  const auto side = [&](int axis) { return double{box.high[axis]} - box.low[axis]; };
  return side(0) * side(1) + side(1) * side(2) + side(2) * side(0);
}

/// The SAH cost with the default settings, computed by brute force.
double cost_of(const Bounds& cell, std::span<const Bounds> boxes, int axis, float plane) {
  double least = INFINITY;
  for (const bool flat_goes_left : {false, true}) {
    int left = 0;
    int right = 0;
    for (const Bounds& box : boxes) {
      const bool flat = box.low[axis] == plane && box.high[axis] == plane;
      left += static_cast<int>(flat ? flat_goes_left : box.low[axis] < plane);
      right += static_cast<int>(flat ? !flat_goes_left : box.high[axis] > plane);
    }
    if (cell.low[axis] == cell.high[axis] || (plane == cell.low[axis] && left == 0) ||
        (plane == cell.high[axis] && right == 0))
      continue;
    Bounds lower = cell;
    Bounds upper = cell;
    lower.high[axis] = upper.low[axis] = plane;
    least = std::min(least, 1 + (left == 0 || right == 0 ? 0.8 : 1) *
                                    (surface_of(lower) * left + surface_of(upper) * right) /
                                    surface_of(cell));
  }
  return least;
}

double least_cost(const Bounds& cell, std::span<const Bounds> boxes) {
  auto least = static_cast<double>(boxes.size());
  for (const Bounds& box : boxes) {
    for (int axis = 0; axis < 3; ++axis)
      least = std::min({least, cost_of(cell, boxes, axis, box.low[axis]),
                        cost_of(cell, boxes, axis, box.high[axis])});
  }
  return least;
}

TEST_P(Sah, EveryPlaneIsTheCheapestAndNoLeafHasACheaperSplit) {
  for (const char* scene : {"room", "uniform", "torus-knot", "terrain"}) {
    const auto run =
        run_lab(device(), "sah",
                {{"size", "150"}, {"distribution", scene}, {"leaf", "1"}, {"depth", "40"}});
    int planes = 0;
    for (const Stage& stage : run->timeline().stages) {
      if (stage.name != "choose" || stage.phase == "Depth 41") continue;
      const auto at = [&]<class T>(const char* name, T /*type*/) {
        return values_of<T>(run->source(), name, stage.last_step());
      };
      const std::vector<Node> nodes = at("nodes", Node());
      const std::vector<Bounds> boxes = at("boxes", Bounds());
      const std::vector<float> low = at("low", 0.0F);
      const std::vector<float> high = at("high", 0.0F);
      for (std::size_t id = nodes.size() - at("splits", 0).size(); id < nodes.size(); ++id) {
        const Node& node = nodes[id];
        if (node.count() <= 1) continue;
        const Bounds cell{{low[3 * id], low[3 * id + 1], low[3 * id + 2]},
                          {high[3 * id], high[3 * id + 1], high[3 * id + 2]}};
        const std::span<const Bounds> own = std::span(boxes).subspan(node.begin, node.count());
        const double chosen =
            node.axis < 0 ? node.count() : cost_of(cell, own, node.axis, node.split);
        ASSERT_NEAR(chosen, least_cost(cell, own), 1e-5 * node.count()) << scene << ", node " << id;
        planes += static_cast<int>(node.axis >= 0);
      }
    }
    EXPECT_GT(planes, 40) << scene;
  }
}

TEST_P(Sah, RaysHitWhatBruteForceHits) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> anywhere(-1.2, 1.2);
  int hits = 0;
  for (int trial = 0; trial < 60; ++trial) {
    // A third of the rays run along an axis, as the room's walls do.
    const double slant = trial % 3 == 0 ? 0 : 1;
    const std::string ray =
        fmt::format("{},{},{},{},{},{}", anywhere(random), anywhere(random), anywhere(random),
                    slant * anywhere(random), anywhere(random), slant * anywhere(random));
    const auto run = run_lab(
        device(), "sah",
        {{"size", "200"}, {"distribution", trial % 2 == 0 ? "room" : "sphere"}, {"ray", ray}});
    EXPECT_EQ(run->check_result(), std::nullopt) << ray;
    hits += static_cast<int>(values_of<int>(run->source(), "hit")[0] >= 0);
  }
  EXPECT_GT(hits, 20);
  EXPECT_LT(hits, 60);
}

TEST_P(Sah, AwkwardTrianglesAreNeitherLostNorSplitForEver) {
  std::string flat;
  std::string same;
  std::string empty;
  std::string fan;
  for (int at = 0; at < 40; ++at) {
    flat += fmt::format("{0},0,0, {1},0,0, {0},1,0;", at, at + 1);
    same += "0,0,0, 1,0,1, 0,1,1;";
    empty += fmt::format("{0},1,2, {0},1,2, {0},{1},2;", at, at % 2 + 1);
    fan += fmt::format("0,0,0, {},{},1, {},{},1;", std::cos(at / 6.0), std::sin(at / 6.0),
                       std::cos((at + 1) / 6.0), std::sin((at + 1) / 6.0));
  }
  const std::string all = flat + same + empty + fan;
  for (const std::string& triangles : {flat, same, empty, fan, all}) {
    const auto run = run_lab(device(), "sah", {{"leaf", "1"}}, triangles);
    EXPECT_EQ(run->check_result(), std::nullopt) << triangles;
    EXPECT_LT(values_of<Node>(run->source(), "nodes").size(), 4000U);
  }
  EXPECT_EQ(values_of<Node>(run_lab(device(), "sah", {}, same)->source(), "nodes").size(), 1U);
}

}  // namespace
}  // namespace warpwalk

// The lab of the surface area heuristic: its settings, input and captions.
#include "gpu/labs/lab.hpp"

#include <fmt/core.h>

#include <cmath>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/labs/inputs/points.hpp"
#include "gpu/labs/inputs/triangles.hpp"
#include "gpu/labs/references.hpp"
#include "gpu/labs/summaries.hpp"

namespace warpwalk {
namespace {

constexpr int automatic_depth = 64;

StepText describe_level(const StepFacts& facts) {
  const std::string& name = facts.name;
  if (name == "make_events")
    return {"events",
            "On each axis, a box gives two {events}: where it starts and ends, or two at once if "
            "it is flat."};
  if (name == "sort_pairs")
    return {"sort",
            fmt::format(
                "One stable sort {{orders}} all {} events: by node, by axis, and then by position.",
                format_count(facts.length("keys")))};
  if (name == "flag_opens")
    return {"opens", "Each event is {flagged} if a box opens there; at every other, one closes."};
  if (name == "price")
    return {"cost",
            "Each event [reads] its counts, and {writes} the cost of a plane there: each side’s "
            "area times its count."};
  if (name == "open_bids")
    return {"leaf cost",
            "Each node {sets} the cost to beat: that of a leaf, which tests all its triangles."};
  if (name == "place_bids")
    return {"best",
            "Each plane’s cost is [read], and an atomic {minimum} keeps each node’s cheapest."};
  if (name == "choose")
    return {"plane",
            "Each node that has enough triangles, and a plane cheaper than a leaf, {takes} that "
            "plane."};
  if (name == "classify")
    return {"classify",
            "Each box is {flagged} to go left, right or both ways, or to stay in its leaf."};
  if (name == "compact" && facts.length("refs") == 0)
    return {"", "No node of this level was split, so the next level {gets} no triangles."};
  if (name == "compact")
    return {"",
            fmt::format("The next level {{gets}} {}: a triangle that straddles a plane has two.",
                        counted(facts.length("refs"), "reference"))};
  if (name == "clip")
    return {"",
            "Each triangle that straddled a plane is clipped, and its box {shrinks} to the part in "
            "its cell."};
  if (name == "split") {
    const int added = facts.length("nodes") -
                      facts.timeline.length(facts.step - 1, facts.timeline.require("nodes"));
    return {"", added == 0
                    ? "Every node that is left {becomes} a leaf, and the tree is finished."
                    : fmt::format("{} in two; any others of this level are leaves.",
                                  counted(added / 2, "node is {split}", "nodes are {split}"))};
  }
  if (facts.array_name(0) == "is_open")
    return {"scan",
            "A scan, taken from the start of each node’s axis, {counts} the boxes left of every "
            "event."};
  if (facts.array_name(0) == "splits")
    return {"rank",
            "A library scan {numbers} the nodes that split, so each knows where its children go."};
  return {"places", "One library scan of the flags {gives} every reference its new place."};
}

StepText describe_step(const StepFacts& facts) {
  if (facts.name == "input") {
    return {"", fmt::format("{} to divide, so that a ray has to test as few as possible.",
                            counted(facts.length("triangles"), "triangle"))};
  }
  if (facts.name == "plant") return {"root", "The root {starts} with an empty cell."};
  if (facts.name == "bound")
    return {"boxes",
            "Each thread [reads] a triangle and {writes} its box, and atomics grow the root’s "
            "cell."};
  if (facts.name == "Leaf")
    return {"leaf",
            "The ray is [tested] against this leaf’s triangles, and the nearest hit is {kept}."};
  if (facts.name == "Prune")
    return {"prune",
            "The ray misses this cell, or has hit something before it, so it is {skipped}."};
  if (facts.name == "traverse")
    return {"done", "No cell is left: the nearest hit so far, if there is one, is the first."};
  if (facts.name == "Descend")
    return {"descend",
            "The ray enters this node, and {stacks} both children, with the one that it meets "
            "first on top."};
  if (facts.name == "unmark")
    return {"", "A ray will now walk the tree, front to back; no node is {marked} yet."};
  return describe_level(facts);
}

void prepare(InputSetup& made) {
  add_triangles(made);
  // Triangles that meet at a corner could be split towards it almost without end.
  if (made.settings.whole("depth") == automatic_depth) {
    made.derived.set(
        "depth", std::to_string(std::lround(8 + 1.3 * std::log2(made.settings.number("size")))));
  }
  made.overlays.search_origin = {"ray", true};
  if (made.settings.text("ray").empty()) return;
  derive_local(made, "ray", 1);
  std::vector<double>& ray = made.overlays.search_origin->numbers = made.derived.numbers("ray");
  const double length = std::hypot(ray[3], ray[4], ray[5]);
  if (length == 0)
    throw BadInput("The setting ray takes ox,oy,oz,dx,dy,dz, with a direction that is not zero.");
  for (int axis = 3; axis < 6; ++axis) ray[axis] /= length;
  made.derived.set(
      "ray", fmt::format("{},{},{},{},{},{}", ray[0], ray[1], ray[2], ray[3], ray[4], ray[5]));
}

}  // namespace

Lab sah_lab() {
  using Kind = Setting::Kind;
  const std::vector<Variant> variants = {
      {"events", "sorts where boxes start and end, and finds the cost of a plane at each."}};
  return {
      "sah",
      "SAH tree",
      variants,
      lab_settings(variants, 1200, 256, triangle_distributions(),
                   {{.name = "leaf",
                     .title = "Leaf",
                     .help = "A node of this many triangles or fewer is not split.",
                     .kind = Kind::count,
                     .fallback = "4",
                     .min = 1,
                     .max = 1 << 20,
                     .suited = suited_leaf},
                    {"depth",
                     "Depth",
                     "The most levels to split. Left automatic, it is 8 + 1.3 log2 of the size.",
                     Kind::integer,
                     std::to_string(automatic_depth),
                     {},
                     0,
                     automatic_depth,
                     "automatic"},
                    {"traversal-cost",
                     "Traversal cost",
                     "The cost of passing a node, in tests of one triangle.",
                     Kind::number,
                     "1",
                     {},
                     0,
                     100},
                    {"empty-bonus",
                     "Empty bonus",
                     "The share that is taken off the cost of a plane with nothing on one side.",
                     Kind::number,
                     "0.2",
                     {},
                     0,
                     1},
                    {"ray",
                     "Ray",
                     "ox,oy,oz,dx,dy,dz adds a traversal that finds the first triangle hit.",
                     Kind::numbers,
                     "",
                     {},
                     6,
                     6,
                     "none"}}),
      {"triangles", "nodes", "order", "hit"},
      [](const Settings&) { return InputKind::triangles; },
      // A triangle has about five references at the widest level, and each of those six events.
      [](const Settings&) { return 4000; },
      prepare,
      describe_step,
      check_sah,
      summarize_sah};
}

}  // namespace warpwalk

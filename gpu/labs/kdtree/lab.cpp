// The kd-tree lab: its settings, input and captions.
#include "gpu/labs/lab.hpp"

#include <fmt/core.h>

#include <optional>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/labs/inputs/points.hpp"
#include "gpu/labs/references.hpp"
#include "gpu/labs/shared_setting.hpp"
#include "gpu/labs/summaries.hpp"

namespace warpwalk {
namespace {

/// Deeper than f32 lets any tree be: a midpoint split halves one of three extents.
constexpr int unlimited_depth = 1024;

/// "The root", "Each of 8 nodes"
std::string each_node(int count) {
  return count == 1 ? "The root" : fmt::format("Each of {} nodes", format_count(count));
}

StepText describe_split(const StepFacts& facts) {
  const int before = facts.timeline.length(facts.step - 1, facts.timeline.require("nodes"));
  const int after = facts.length("nodes");
  const int splitting = (after - before) / 2;
  const std::string who = splitting == 1 && before > 1 ? "One node" : each_node(splitting);
  return {"",
          fmt::format("{} is {{split}} at {}, leaving {} cells.", who,
                      facts.settings.text("variant") == "median" ? "its median point" : "its plane",
                      format_count((after + 1) / 2))};
}

StepText describe_search(const StepFacts& facts) {
  if (facts.name == "unmark")
    return {"", "The tree is finished, and a search will now walk it; no node is {marked} yet."};
  if (facts.name == "Descend")
    return {"descend",
            "The search [reads] this node, and {stacks} both children, with the query’s own side "
            "on top."};
  if (facts.name == "Leaf")
    return {"leaf",
            "It [measures] this leaf’s points; any that is nearer {replaces} the furthest, and the "
            "ball shrinks."};
  if (facts.name == "Prune")
    return {"prune",
            "The ball does not reach past this cell’s plane, so all of its points are {skipped}."};
  if (facts.name == "search")
    return {"done", fmt::format("No cell is left: the ball holds the nearest {}.",
                                counted(facts.length("nearest"), "point"))};
  return {"", "The tree is finished."};
}

/// The steps that only the method `select` has.
std::optional<StepText> describe_selection(const std::string& name) {
  if (name == "make_columns")
    return StepText{"columns",
                    "Each point is [read], and its coordinates are {stored} a column an axis."};
  if (name == "clear_bins")
    return StepText{"clear", "The bins of every later histogram are {cleared}."};
  if (name == "measure_boxes")
    return StepText{"bounds",
                    "Threads [read] the points, and {grow} each node’s box to hold its points."};
  if (name == "count_bins")
    return StepText{"count",
                    "Each point’s coordinate is [read], and {counted} in a bin of its node."};
  if (name == "recount_bins")
    return StepText{"recount",
                    "A median’s bin is crowded, so its points are {counted} in narrower bins."};
  if (name == "choose_bins")
    return StepText{"bins",
                    "Each node [adds up] its counts, and {keeps} the bin that holds its median."};
  if (name == "find_medians") {
    return StepText{
        "medians",
        "Each node finds its {median} within that bin; points {note} their side, but stay."};
  }
  if (name == "count_labels")
    return StepText{"shares",
                    "Each tile [reads] its labels, and {counts} its points in each node."};
  if (name == "exclusive_scan")
    return StepText{"scan", "A library scan {finds} where each tile’s share of each node begins."};
  if (name == "partition_points")
    return StepText{"partition",
                    "The points {move} to their nodes, once for all the levels of this pass."};
  return std::nullopt;
}

StepText describe_tuned(const StepFacts& facts) {
  const std::string& name = facts.name;
  if (const auto text = describe_selection(name)) return *text;
  if (name == "reset")
    return {"", "The state of every tile of every later partition is {set} to waiting."};
  if (name == "take_axis")
    return {"keys", "Each point’s coordinate on one axis becomes its {key}."};
  if (name == "sort_words")
    return {"sort", "A library sort {orders} all the points along that axis, for all levels."};
  if (name == "fill_list")
    return {"list", "Each point is [fetched] and {copied} to its place in that axis’s list."};
  if (name == "choose_medians")
    return {"medians", "Each node [reads] the middle of a sorted list, and so {has} its median."};
  if (name == "partition_list")
    return {"partition",
            "A list is {partitioned} about each node’s median, and both halves stay sorted."};
  if (name == "finish_subtrees" || name == "split_subtrees")
    return {"subtrees", "Each block [reads] one small node, and {splits} it all the way down."};
  if (name == "copy_order")
    return {"order", "The indices of one list are {copied} out as the tree’s order."};
  if (name == "write_nodes")
    return {"nodes",
            "The tree’s shape follows from its size, so all its nodes are {written} at once."};
  return describe_search(facts);
}

StepText describe_step(const StepFacts& facts) {
  const std::string& name = facts.name;
  const std::string axis =
      facts.settings.text("axis") == "widest" ? "its widest axis" : "the next axis in turn";
  const int leaf = facts.settings.whole("leaf");
  if (name == "input") {
    return {"", fmt::format("{} to divide, a level at a time, into cells of at most {}.",
                            counted(facts.length("points"), "point"), format_count(leaf))};
  }
  if (facts.settings.text("variant") == "tuned") return describe_tuned(facts);
  if (name == "plant")
    return {"root", "The root {owns} every point; only their indices, in order, will move."};
  if (name == "empty_boxes")
    return {"empty", "Each new node’s box is {emptied}, so that its points can be measured."};
  if (name == "measure")
    return {"bounds",
            "Threads [read] the points, and atomics {grow} each node’s box to hold its points."};
  if (name == "choose") {
    return {"axis", fmt::format("Each node of more than {} [reads] its box and {{chooses}} {}.",
                                counted(leaf, "point"), axis)};
  }
  if (name == "choose_plane") {
    return {"plane",
            fmt::format("Each node of more than {} {{puts}} a plane through its middle, across {}.",
                        counted(leaf, "point"), axis)};
  }
  if (name == "exclusive_scan" && facts.array_name(0) == "splits") {
    return {"rank",
            "A library scan {numbers} the nodes that split, so each knows where its children go."};
  }
  if (name == "exclusive_scan")
    return {"scan", "A library scan {counts} the left points before each place."};
  if (name == "make_keys")
    return {"keys",
            "Each point gets a {key}: first its node, then its coordinate on that node’s axis."};
  if (name == "sort_pairs")
    return {"sort", "One library sort {orders} the points of every node along that node’s axis."};
  if (name == "classify")
    return {"sides",
            "Each thread [reads] a point and {flags} it if it lies left of its node’s plane."};
  if (name == "partition")
    return {"", "Left points {move} to the front of their node’s range, and the rest behind them."};
  if (name == "split") return describe_split(facts);
  if (name == "descend")
    return {"", "Each place in order [reads] its node, and {records} which child now owns it."};
  return describe_search(facts);
}

int bytes_per_element(const Settings& settings) {
  // Points, three or four ints or keys and the sort's spares; then nodes and boxes, copied as they
  // grow.
  return (settings.text("variant") == "tuned" ? 144 : 64) + 256 / settings.whole("leaf");
}

void prepare(InputSetup& made) {
  add_points(made, made.settings.whole("dimensions"));
  const int dimensions = made.buffers.back().info.type.field_count();
  made.settings.set("dimensions", std::to_string(dimensions));
  made.overlays.search_origin = {"query"};
  if (made.settings.text("query").empty()) return;
  derive_local(made, "query", 1);
  std::vector<double>& query = made.overlays.search_origin->numbers = made.derived.numbers("query");
  if (std::ssize(query) < dimensions)
    throw BadInput("These points have three dimensions, so the setting query takes x,y,z.");
  query.resize(dimensions);
  query.resize(3);
}

}  // namespace

Lab kdtree_lab() {
  using Kind = Setting::Kind;
  const std::vector<Variant> variants = {
      overwriting({"median", "halves each node’s points, by a sort."}, {"make_keys"}),
      {"midpoint", "halves each node’s box, by a scan."},
      tuned_variant("tuned", "the median tree, with no sort at each level.")};
  Setting dimensions =
      choice("dimensions", "Dimensions", "Of generated points; a file has its own.", {"2", "3"});
  dimensions.fallback = "3";
  dimensions.generates = true;
  Setting method = choice("method", "Method",
                          "lists sorts once for each axis, and select finds medians by histograms. "
                          "auto takes select above 2^20 points.",
                          {"auto", "lists", "select"});
  method.applies = when("variant", "tuned");
  return {
      "kdtree",
      "kd-tree",
      variants,
      lab_settings(
          variants, 20000, 256, point_distributions(),
          {choice("axis", "Axis", "Each axis in turn, or the widest of each node’s box.",
                  {"cycle", "widest"}),
           {.name = "leaf",
            .title = "Leaf",
            .help = "A node of this many points or fewer is not split.",
            .kind = Kind::count,
            .fallback = "128",
            .min = 1,
            .max = 1 << 20,
            .suited = suited_leaf},
           {"depth",
            "Depth",
            "The most levels to split.",
            Kind::integer,
            std::to_string(unlimited_depth),
            {},
            0,
            unlimited_depth,
            "no limit"},
           dimensions,
           {"query",
            "Query",
            "x,y,z adds a search for the points that are nearest to it.",
            Kind::numbers,
            "",
            {},
            2,
            3,
            "none"},
           {.name = "k",
            .title = "Neighbours (k)",
            .help = "How many of the nearest points the search finds.",
            .kind = Kind::count,
            .fallback = "8",
            .min = 1,
            .max = 4096,
            .applies = [](const Settings& settings) { return !settings.text("query").empty(); }},
           method,
           shared_kib_setting("tuned")}),
      {"points", "nodes", "order", "nearest"},
      [](const Settings&) { return InputKind::points; },
      bytes_per_element,
      prepare,
      describe_step,
      check_kdtree,
      summarize_kdtree};
}

}  // namespace warpwalk

// Describes each lab's result from the lengths of its buffers and a few of their cells.
#include "gpu/labs/summaries.hpp"

#include <fmt/core.h>

#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

/// 0 for a buffer that the run does not have.
int final_length(const RunSource& run, const char* name) {
  const Timeline& timeline = run.timeline();
  return std::max(timeline.length(timeline.steps(), timeline.find(name)), 0);
}

/// A negative `cell` counts from the end.
std::string final_value(RunSource& run, const char* name, int cell) {
  const Timeline& timeline = run.timeline();
  const int buffer = timeline.find(name);
  const Value value =
      run.read(timeline.steps(), buffer, cell < 0 ? final_length(run, name) + cell : cell, 1).at(0);
  return timeline.buffers[buffer].text(value);
}

const char* operator_name(const Settings& settings) {
  const std::string& op = settings.text("op");
  return op == "sum" ? "sum" : op == "min" ? "minimum" : "maximum";
}

std::string summarize_tree(const RunSource& run, const Settings& settings, const char* items,
                           const char* noun) {
  const int count = final_length(run, items);
  const int nodes = final_length(run, "nodes");
  if (nodes > 1) {
    return fmt::format("The tree holds {} in {} leaves.", counted(count, noun),
                       format_count((nodes + 1) / 2));
  }
  if (count <= settings.whole("leaf")) {
    return fmt::format(
        "The tree did not split: it has {}, and a leaf may hold {}. Lower the setting leaf.",
        counted(count, noun), format_count(settings.whole("leaf")));
  }
  if (settings.whole("depth") == 0)
    return "The tree did not split, because the setting depth is 0.";
  return std::string_view(items) == "points"
             ? "The tree did not split, because no plane separates the points."
             : "The tree did not split, because no plane costs less than one leaf.";
}

}  // namespace

std::string summarize_sort(RunSource& run, const Settings& /*settings*/) {
  const int count = final_length(run, "keys");
  if (count == 1) return "A single key is already sorted.";
  return fmt::format("The {} keys are now sorted, from {} to {}.", format_count(count),
                     final_value(run, "keys", 0), final_value(run, "keys", -1));
}

std::string summarize_scan(RunSource& run, const Settings& settings) {
  return fmt::format("The last cell now holds {}, the {} of all {}.",
                     final_value(run, "output", -1), operator_name(settings),
                     settings.text("mode") == "inclusive" ? "the values" : "before it");
}

std::string summarize_compaction(RunSource& run, const Settings& settings) {
  if (settings.text("variant") == "sparse")
    return "The output is as long as the input, with a zero for each dropped value.";
  const int kept = final_length(run, "output");
  return fmt::format("{} of {} {} kept.", format_count(kept),
                     format_count(final_length(run, "input")), kept == 1 ? "is" : "are");
}

std::string summarize_reduction(RunSource& run, const Settings& settings) {
  return fmt::format("The {} of {} is {}.", operator_name(settings),
                     counted(final_length(run, "input"), "term"), final_value(run, "result", 0));
}

std::string summarize_product(RunSource& /*run*/, const Settings& settings) {
  const std::int64_t side = settings.whole("size");
  return fmt::format("That took {}.", counted(side * side * side, "multiply-add"));
}

std::string summarize_kdtree(RunSource& run, const Settings& settings) {
  if (final_length(run, "nearest") == 0) return summarize_tree(run, settings, "points", "point");
  return fmt::format("The nearest point is number {}.", final_value(run, "nearest", 0));
}

std::string summarize_sah(RunSource& run, const Settings& settings) {
  if (final_length(run, "hit") == 0) return summarize_tree(run, settings, "triangles", "triangle");
  const std::string hit = final_value(run, "hit", 0);
  return hit == "-1" ? "The ray hits no triangle."
                     : fmt::format("The ray first hits triangle {}.", hit);
}

std::string summarize_grid(RunSource& run, const Settings& /*settings*/) {
  const int kept = final_length(run, "kept");
  return fmt::format("{} kept, and {} dropped.", counted(kept, "point is", "points are"),
                     format_count(final_length(run, "points") - kept));
}

}  // namespace warpwalk

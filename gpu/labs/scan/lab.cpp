// The scan lab: its settings, input and captions.
#include "gpu/labs/lab.hpp"

#include <fmt/core.h>

#include "gpu/base/format.hpp"
#include "gpu/labs/inputs/numbers.hpp"
#include "gpu/labs/references.hpp"
#include "gpu/labs/summaries.hpp"
#include "gpu/replay/first_run.hpp"

namespace warpwalk {
namespace {

StepText describe_sweep(const StepFacts& facts, const std::string& total) {
  const int cells = facts.array(3).length;
  if (facts.name == "Up-sweep") {
    return {fmt::format("up {}", 1 << facts.repeat),
            fmt::format("Each parent [reads] its left child, and now {{holds}} the {} of {} cells.",
                        total, format_count(2 << facts.repeat))};
  }
  if (facts.name == "Clear")
    return {
        "clear root",
        fmt::format(
            "The root has the whole tile’s {}; it is {{cleared}}, since nothing lies to its left.",
            total)};
  return {fmt::format("down {}", cells / 2 >> facts.repeat),
          fmt::format("The left child {{takes}} its parent’s {0}. The right child takes the {0} of "
                      "that and the [old left child].",
                      total)};
}

StepText describe_tile(const StepFacts& facts, const std::string& total) {
  const std::string& name = facts.name;
  const int gap = 1 << facts.repeat;
  if (name == "Load") {
    return {"load tile",
            fmt::format("{} block [reads] {} and {{copies}} them to its shared memory.",
                        facts.stage->grid.count() > 1 ? "Each" : "One",
                        counted(facts.array(3).length, "value"))};
  }
  if (name == "Read") {
    return {fmt::format("read {}", gap),
            fmt::format(
                "Each thread [reads] the cell {} to its left, and waits until all have done so.",
                format_count(gap)),
            "Doubling"};
  }
  if (name == "Combine") {
    return {
        fmt::format("combine {}", gap),
        fmt::format("Each thread combines that with its own cell, which now {{holds}} the {} of "
                    "up to {} cells.",
                    total, format_count(2 * gap)),
        "Doubling"};
  }
  if (name == "Scan warps")
    return {"warps", fmt::format("Each warp [reads] 32 values, scans them by five shuffles, and "
                                 "{{shares}} only their {}.",
                                 total)};
  if (name == "Scan totals")
    return {"warp totals",
            "One warp [reads] the warps’ totals and {scans} them, by five shuffles again."};
  if (name == "Up-sweep" || name == "Clear" || name == "Down-sweep")
    return describe_sweep(facts, total);
  return {"store",
          fmt::format("Each thread {{stores}} the running {}{} in {}.", total,
                      facts.stage->grid.count() > 1 ? " within its tile" : "", facts.array_name(1)),
          "Store"};
}

StepText describe_look_back(const StepFacts& facts, const std::string& total) {
  if (facts.name == "Ticket")
    return {"ticket",
            "Each block {takes} a ticket, which names its tile: tiles then start in order."};
  if (facts.name == "Publish")
    return {
        "publish",
        fmt::format("Each tile {{publishes}} its own {} at once, and its state says so.", total)};
  if (facts.name == "Look back")
    return {"look back",
            "Each tile [looks] left over totals until it meets a prefix, and {publishes} its own "
            "prefix."};
  if (facts.name != "scan_once") return describe_tile(facts, total);
  if (facts.stage->barriers.empty())
    return {"one pass",
            "Each tile scans itself, [looks] back for its start, and {stores} its results, all in "
            "one launch.",
            "Scan"};
  return {"store",
          "Each thread [reads] its tile’s start, and {stores} its result: the input was read only "
          "once.",
          "Store"};
}

StepText describe(const StepFacts& facts) {
  const std::string total = operator_noun(facts.settings);
  if (facts.name == "input") {
    return {"", fmt::format("{}: each cell is to get the {} of all before it{}.",
                            counted(facts.length("input"), "value"), total,
                            facts.settings.text("mode") == "inclusive" ? ", and its own" : "")};
  }
  if (facts.name == "reset")
    return {"",
            "Every tile’s state is {set} to waiting: it has nothing yet for the tiles after it."};
  if (facts.name == "add_back")
    return {"add back", fmt::format("Each thread [reads] the {} of the tiles before its own, and "
                                    "{{combines}} it with its cell.",
                                    total)};
  if (facts.stage->name == "scan_once") return describe_look_back(facts, total);
  StepText step_text = describe_tile(facts, total);
  if (facts.array_name(0) != "input") step_text.phase = "Scan " + facts.array_name(0);
  return step_text;
}

void prepare(InputSetup& made) {
  made.derived.set(fixed_barriers, "1");
  // Small values keep the sums readable, and those of a minimum or maximum keep changing.
  add_typed_numbers(made, made.settings.text("op") == "sum" ? 10 : 100);
  // The order of the blocks decides how a sum of floats is rounded, so it changes only on request.
  if (made.settings.text("type") == "f32" && !made.given.has("resident"))
    made.settings.set("resident", "1");
  if (made.settings.text("variant") == "lookback")
    made.derived.set("resident", made.settings.text("resident"));
}

}  // namespace

Lab scan_lab() {
  const std::vector<Variant> variants = {
      overwriting({"blelloch", "up a tree and down again, in shared memory."}, {"sweep_tile"}),
      overwriting({"hillis-steele", "each cell takes in the one 1, 2, 4, … to its left."},
                  {"double_tile"}),
      overwriting({"shuffle", "within warps, by shuffles.", true}, {"shuffle_tile"}),
      {"lookback", "one pass, in which tiles look back at each other.", true, {{"size", "128"}}},
      tuned_variant("tuned", "look-back with large tiles and wide loads.")};
  return {
      "scan",
      "Scan",
      variants,
      lab_settings(
          variants, 16, 32, number_distributions(),
          {operator_setting(),
           choice("mode", "Mode", "Whether a cell’s own value counts.", {"exclusive", "inclusive"}),
           choice("type", "Type",
                  "An i32 sum wraps around. Your own data picks its type, unless this is set.",
                  {"i32", "f32"}),
           {.name = "resident",
            .title = "Blocks at once",
            .help = "How many blocks the CPU runs together. With 1, a tile always finds the prefix "
                    "just before it.",
            .kind = Setting::Kind::integer,
            .fallback = "8",
            .min = 1,
            .max = 32,
            .applies = when("variant", "lookback"),
            .cpu_only = true}}),
      {"output"},
      [](const Settings&) { return InputKind::numbers; },
      [](const Settings& settings) { return 20 + 48 / settings.whole("block"); },
      prepare,
      describe,
      check_scan,
      summarize_scan};
}

}  // namespace warpwalk

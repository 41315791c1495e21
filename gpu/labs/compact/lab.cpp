// The compaction lab: its settings, input and captions.
#include "gpu/labs/lab.hpp"

#include <fmt/core.h>

#include "gpu/base/format.hpp"
#include "gpu/labs/inputs/numbers.hpp"
#include "gpu/labs/references.hpp"
#include "gpu/labs/summaries.hpp"

namespace warpwalk {
namespace {

std::string rule(const Settings& settings) {
  const std::string& keep = settings.text("keep");
  if (keep == "after")
    return settings.text("delimiter") == "," ? "just after a comma" : "just after the delimiter";
  return keep == "above"  ? "above " + settings.text("threshold")
         : keep == "even" ? "even"
                          : "not zero";
}

StepText describe_scan(const StepFacts& facts) {
  const bool first_level = facts.array_name(0) == "flags";
  const bool several = facts.stage->grid.count() > 1;
  const auto& barriers = facts.stage->barriers;
  const int cells = 1 << (static_cast<int>(barriers.size()) - 2) / 2;
  StepText step_text;
  if (facts.name == "Load") {
    step_text = {
        "load tile",
        fmt::format("{} block [reads] {} and {{copies}} them to its shared memory.",
                    several ? "Each" : "One", counted(cells, first_level ? "flag" : "block sum"))};
  } else if (facts.name == "Up-sweep") {
    step_text = {fmt::format("up {}", 1 << facts.repeat),
                 fmt::format("Each parent [reads] its left child and {{adds}} it to its own sum, "
                             "which now spans {} cells.",
                             format_count(2 << facts.repeat))};
  } else if (facts.name == "Clear") {
    step_text = {
        "clear root",
        several ? "Each block {saves} its root as the block’s sum, and {clears} it: nothing "
                  "lies to its left."
                : "The root holds the total; it is {cleared}, since nothing lies to its left."};
  } else if (facts.name == "Down-sweep") {
    step_text = {
        fmt::format("down {}", cells / 2 >> facts.repeat),
        "Each parent [reads] its left child’s sum and {passes} a running count down to both "
        "children."};
  } else {
    step_text = {"store",
                 fmt::format("Each cell now counts {} before it{}, and is {{stored}} in {}.",
                             first_level ? "the flags" : "the sums", several ? " in its tile" : "",
                             facts.array_name(1)),
                 "Store"};
  }
  if (!first_level) step_text.phase = "Scan " + facts.array_name(0);
  return step_text;
}

StepText describe_shortcut(const StepFacts& facts) {
  const std::string& name = facts.name;
  if (name == "keep_in_place")
    return {"in place",
            "Each thread {writes} the value or a zero to its own cell, so the output has holes."};
  if (name == "reset")
    return {"",
            "Every tile’s state is {set} to waiting: it has no count yet for the tiles after it."};
  if (name == "compact_once")
    return {"one pass",
            "Each tile packs itself, [looks] back for its start, and {stores} what it keeps.",
            "Compact"};
  if (name == "clear") return {"", "One counter, for all threads, {starts} at 0."};
  if (name == "claim")
    return {"",
            "Each kept value {claims} the next place from the counter, in whatever order the "
            "threads arrive."};
  if (name == "finish")
    return {"trim", "The host [reads] the count, and {cuts} the output to that length."};
  if (name == "count_votes")
    return {"ballot",
            "Each lane [tests] a value, a ballot collects the results, and lane 0 {counts} those "
            "kept."};
  if (name == "exclusive_scan")
    return {
        "scan",
        "A library scan of the warps’ counts {gives} each warp the place where its values start."};
  return {"scatter",
          "Each kept value {moves} to its warp’s start, after those that lower lanes keep."};
}

StepText word(const StepFacts& facts) {
  const int size = facts.length("input");
  if (facts.name == "input") {
    return {"",
            fmt::format("{}: those that are {} are to be packed together, in order.",
                        counted(size, facts.timeline.primary_buffer().is_text() ? "byte" : "value"),
                        rule(facts.settings))};
  }
  if (facts.settings.text("variant") != "scan") return describe_shortcut(facts);
  if (facts.name == "flag") {
    return {"flags",
            fmt::format("Each thread [tests] its cell, and {{flags}} it with 1 if it is {}.",
                        rule(facts.settings))};
  }
  if (facts.name == "add_back") {
    return {
        "add back",
        "Each thread [reads] the sum of all the tiles before its own, and {adds} it to its cell."};
  }
  if (facts.name == "scatter") {
    return {"", "Each kept value [reads] its offset and {moves} there."};
  }
  return describe_scan(facts);
}

void prepare(InputSetup& made) {
  if (made.settings.text("keep") == "after") return add_text(made);
  add_numbers(made, "input", made.input != nullptr ? natural_scalar(*made.input) : Scalar::i32);
}

}  // namespace

Lab compact_lab() {
  const std::vector<Variant> variants = {
      overwriting({"scan", "flag, scan the flags, and scatter."}, {"flag", "scan_tile", "scatter"}),
      {"sparse", "the tempting first attempt, which leaves holes."},
      {"atomic", "one counter, which loses the order.", false, {{"thread-order", "shuffled"}}},
      {"ballot", "votes within warps, and a scan of their counts.", true, {{"size", "64"}}},
      tuned_variant("tuned", "one pass, with large tiles and a look-back.")};
  Setting padding = choice(
      "padding", "Padding",
      "Skips a word of the tile after every 32, which ends its bank conflicts.", {"off", "on"});
  padding.applies = when("variant", "scan");
  return {"compact",
          "Compaction",
          variants,
          lab_settings(variants, 16, 32, number_distributions("half-zero"),
                       {choice("keep", "Keep", "Which values are kept.",
                               {"nonzero", "even", "above", "after"}),
                        {.name = "delimiter",
                         .title = "Delimiter",
                         .help = "The input is read as text, and each byte after this one is kept.",
                         .kind = Setting::Kind::character,
                         .fallback = ",",
                         .applies = when("keep", "after")},
                        {.name = "threshold",
                         .title = "Threshold",
                         .help = "Values above this are kept.",
                         .kind = Setting::Kind::level,
                         .fallback = "50",
                         .applies = when("keep", "above")},
                        padding}),
          {"output", "flags", "offsets"},
          [](const Settings& settings) {
            return settings.text("keep") == "after" ? InputKind::text : InputKind::numbers;
          },
          [](const Settings&) { return 32; },
          prepare,
          word,
          check_compaction,
          summarize_compaction};
}

}  // namespace warpwalk

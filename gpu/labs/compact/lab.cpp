// The compaction lab: its settings, input and captions.
#include "gpu/labs/lab.hpp"

#include <fmt/core.h>

#include "gpu/labs/inputs/numbers.hpp"
#include "gpu/labs/references.hpp"
#include "gpu/runtime/format.hpp"

namespace warpwalk {
namespace {

std::string rule(const Settings& settings) {
  const std::string& keep = settings.text("keep");
  return keep == "above"  ? "above " + settings.text("threshold")
         : keep == "even" ? "even"
                          : "not zero";
}

Wording word_scan(const StepFacts& facts) {
  const bool first_level = facts.array_name(0) == "flags";
  const bool several = facts.stage->grid.count() > 1;
  const auto& barriers = facts.stage->barriers;
  const int cells = 1 << (static_cast<int>(barriers.size()) - 2) / 2;
  Wording wording;
  if (facts.name == "Load") {
    wording = {
        "load tile",
        fmt::format("{} block [reads] {} and {{copies}} them to its shared memory.",
                    several ? "Each" : "One", counted(cells, first_level ? "flag" : "block sum"))};
  } else if (facts.name == "Up-sweep") {
    wording = {fmt::format("up {}", 1 << facts.repeat),
               fmt::format("Each parent [reads] its left child and {{adds}} it to its own sum, "
                           "which now spans {} cells.",
                           format_count(2 << facts.repeat))};
  } else if (facts.name == "Clear") {
    wording = {"clear root",
               several
                   ? "Each block {saves} its root as the block’s sum, and {clears} it: nothing "
                     "lies to its left."
                   : "The root holds the total; it is {cleared}, since nothing lies to its left."};
  } else if (facts.name == "Down-sweep") {
    wording = {fmt::format("down {}", cells / 2 >> facts.repeat),
               "Each parent [reads] its left child’s sum and {passes} a running count down to both "
               "children."};
  } else {
    wording = {"store",
               fmt::format("Each cell now counts {} before it{}, and is {{stored}} in {}.",
                           first_level ? "the flags" : "the sums", several ? " in its tile" : "",
                           facts.array_name(1)),
               "Store"};
  }
  if (!first_level) wording.phase = "Scan " + facts.array_name(0);
  return wording;
}

Wording word(const StepFacts& facts) {
  const int size = facts.length("input");
  if (facts.name == "input") {
    return {"", fmt::format("{}: those that are {} are to be packed together, in order.",
                            counted(size, "value"), rule(facts.settings))};
  }
  if (facts.name == "flag") {
    return {"flags", fmt::format("Each thread [reads] a value and {{flags}} it with 1 if it is {}.",
                                 rule(facts.settings))};
  }
  if (facts.name == "add_back") {
    return {
        "add back",
        "Each thread [reads] the sum of all the tiles before its own, and {adds} it to its cell."};
  }
  if (facts.name == "scatter") {
    return {"",
            fmt::format(
                "Each kept value’s offset is its place: {} of {} {{move}} to the output, in order.",
                format_count(facts.length("output")), format_count(size))};
  }
  return word_scan(facts);
}

void prepare(Preparation& made) {
  add_numbers(made, "input", made.input != nullptr ? natural_scalar(*made.input) : Scalar::i32);
}

}  // namespace

Lab compact_lab() {
  const std::vector<Variant> variants = {{"scan", "flag, scan the flags, and scatter."}};
  Setting padding = choice(
      "padding", "Padding",
      "Skips a word of the tile after every 32, which ends its bank conflicts.", {"off", "on"});
  padding.applies = when("variant", "scan");
  return {
      "compact",
      "Compaction",
      variants,
      lab_settings(variants, 16, 32, number_distributions("half-zero"),
                   {choice("keep", "Keep", "Which values are kept.", {"nonzero", "even", "above"}),
                    {.name = "threshold",
                     .title = "Threshold",
                     .help = "Values above this are kept.",
                     .kind = Setting::Kind::level,
                     .fallback = "50",
                     .applies = when("keep", "above")},
                    padding}),
      {"output", "flags", "offsets"},
      [](const Settings&) { return InputKind::numbers; },
      [](const Settings&) { return 32; },
      prepare,
      word,
      judge_compaction};
}

}  // namespace warpwalk

// The reduction lab: its settings, input and captions.
#include "gpu/labs/lab.hpp"

#include <fmt/core.h>

#include "gpu/base/format.hpp"
#include "gpu/labs/inputs/numbers.hpp"
#include "gpu/labs/inputs/pictures.hpp"
#include "gpu/labs/references.hpp"
#include "gpu/labs/summaries.hpp"
#include "gpu/replay/first_run.hpp"

namespace warpwalk {
namespace {

std::string difference_name(const Settings& settings) {
  const auto name = [](char channel) {
    return channel == 'r' ? "red" : channel == 'g' ? "green" : channel == 'b' ? "blue" : "alpha";
  };
  return fmt::format("|{} − {}|", name(settings.text("channels")[0]),
                     name(settings.text("channels")[2]));
}

StepText describe_blocks(const StepFacts& facts, const std::string& total) {
  const std::string who = facts.stage->grid.count() > 1 ? "Each block" : "One block";
  if (facts.name == "Load") {
    const bool overhangs =
        facts.stage->grid.count() * facts.array(2).length > facts.array(0).length;
    return {"load tile", fmt::format("{} [reads] up to {} into its {{tile}}{}.", who,
                                     counted(facts.array(2).length, "term"),
                                     overhangs ? "; threads past the end store the identity"
                                               : " in shared memory")};
  }
  if (facts.name == "Fold") {
    const int half = facts.array(2).length / 2 >> facts.repeat;
    return {fmt::format("fold {}", half),
            fmt::format("The lower half [reads] the upper half and {{combines}} it with its own, "
                        "leaving {} in each tile.",
                        counted(half, "value"))};
  }
  if (facts.name == "Pair") {
    const int gap = 1 << facts.repeat;
    return {fmt::format("gap {}", gap),
            fmt::format("One thread in {} [reads] the cell {} further on and {{combines}} it with "
                        "its own. The lanes between are idle.",
                        format_count(2 * gap), format_count(gap)),
            "Fold"};
  }
  if (facts.name == "Fold warps")
    return {"warps", fmt::format("Each warp [reads] 32 terms, folds them by five shuffles, and "
                                 "{{shares}} only their {}.",
                                 total)};
  const char* first = facts.name == "fold_warps"
                          ? "One warp [folds] the warps’ results, and its first thread"
                          : "The first thread";
  if (facts.array_name(1) == "result")
    return {"result", fmt::format("{} {{stores}} the {} of everything.", first, total), "Result"};
  return {"partials",
          fmt::format("{} {{stores}} the block’s {}: {} are left to reduce.", first, total,
                      format_count(facts.array(1).length)),
          "Store"};
}

StepText word(const StepFacts& facts) {
  const std::string total = operator_noun(facts.settings);
  const int size = facts.length("input");
  if (facts.name == "input") {
    const int width = facts.timeline.primary_buffer().width;
    if (width == 0)
      return {"", fmt::format("{} to reduce to one: their {}.", counted(size, "value"), total)};
    return {"", fmt::format("A picture of {} by {} pixels, to reduce to the {} of {}.",
                            format_count(width), format_count(size / width), total,
                            difference_name(facts.settings))};
  }
  if (facts.name == "subtract") {
    return {
        "difference",
        fmt::format("Each thread [reads] a pixel and {{writes}} its {}; {} threads lie outside the "
                    "picture.",
                    difference_name(facts.settings), format_count(facts.stage->threads() - size)),
        "Difference"};
  }
  if (facts.name == "fold_all") {
    return {
        "fold",
        fmt::format(
            "Each thread [folds] many terms alone, 16 bytes to a load, and {} {{stores}} its {}.",
            facts.stage->grid.count() > 1 ? "each block" : "one block", total),
        "Fold " + facts.array_name(1)};
  }
  if (facts.name == "clear")
    return {"",
            "The result {starts} as the identity, which changes nothing that it is combined with."};
  if (facts.name == "pile_up") {
    return {"atomics",
            fmt::format("Each thread [reads] a term, and {} one address, one after another.",
                        counted(size, "{atomic} updates", "{atomics} update")),
            "Atomics"};
  }
  StepText step_text = describe_blocks(facts, total);
  if (facts.array_name(0).starts_with("partials"))
    step_text.phase = "Reduce " + facts.array_name(0);
  return step_text;
}

void prepare(InputSetup& made) {
  made.derived.set(fixed_barriers, "1");
  if (made.input != nullptr ? made.input->image_width > 0
                            : made.settings.text("distribution") == "picture") {
    add_picture(made, "input");
    made.settings.set("type", "i32");
  } else {
    add_typed_numbers(made, made.settings.text("op") == "sum" ? 10 : 100);
  }
}

Setting channels_setting() {
  std::vector<std::string> pairs;
  for (const char first : {'b', 'g', 'r', 'a'}) {
    for (const char second : {'g', 'b', 'r', 'a'}) {
      if (first != second) pairs.push_back({first, ',', second});
    }
  }
  Setting channels =
      choice("channels", "Channels",
             "On a picture, the two channels whose difference is each pixel’s term.", pairs);
  channels.applies_to = [](const Timeline& timeline) {
    return timeline.primary_buffer().width > 0;
  };
  return channels;
}

}  // namespace

Lab reduce_lab() {
  const std::vector<Variant> variants = {
      {"tree", "halves a tile in shared memory, again and again."},
      {"atomic", "every thread adds to one address."},
      {"shuffle", "within warps, by shuffles.", true},
      {"interleaved", "like tree, but the working threads are spread out, so warps diverge."},
      tuned_variant("tuned", "many terms to a thread, by wide loads.")};
  std::vector<std::string> distributions = number_distributions();
  distributions.insert(distributions.begin() + 1, "picture");
  Setting type =
      choice("type", "Type",
             "An i32 is summed in 64 bits. Your own data picks its type, unless this is set.",
             {"i32", "f32"});
  type.applies_to = [](const Timeline& timeline) { return timeline.primary_buffer().width == 0; };
  return {
      "reduce",
      "Reduction",
      variants,
      lab_settings(variants, 16, 32, distributions, {operator_setting(), channels_setting(), type}),
      {"result"},
      [](const Settings&) { return InputKind::numbers_or_image; },
      [](const Settings& settings) { return 24 + 48 / settings.whole("block"); },
      prepare,
      word,
      check_reduction,
      summarize_reduction};
}

}  // namespace warpwalk

// The bitonic sort lab: its settings, input and captions.
#include "gpu/labs/lab.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/base/format.hpp"
#include "gpu/labs/inputs/numbers.hpp"
#include "gpu/labs/references.hpp"
#include "gpu/labs/shared_setting.hpp"
#include "gpu/labs/summaries.hpp"
#include "gpu/replay/first_run.hpp"

namespace warpwalk {
namespace {

struct Comparison {
  int width;
  int stride;
};

/// Which stage of the network `merge_tile` is at.
Comparison tile_comparison(const StepFacts& facts) {
  const int tile = facts.array(2).length;
  Comparison at{facts.number(0), std::min(facts.number(0), tile) / 2};
  for (int done = 0; done < facts.repeat; ++done) {
    at = at.stride > 1 ? Comparison{at.width, at.stride / 2} : Comparison{2 * at.width, at.width};
  }
  return at;
}

std::string outcome(const StepFacts& facts) {
  if (!facts.counts) {
    return ", and {swaps} them if they are out of order.";
  }
  const auto [pairs, swaps] = *facts.counts;
  if (pairs == 0) return ", but no pair is left.";
  if (swaps == 0)
    return pairs == 1 ? "; they are in order already." : "; every pair is in order already.";
  if (pairs == 1) return "; they are out of order and {swap}.";
  return fmt::format("; {} of the {} pairs {}.", format_count(swaps), format_count(pairs),
                     swaps == 1 ? "is out of order and {swaps}" : "are out of order and {swap}");
}

StepText describe_comparison(const StepFacts& facts, Comparison at) {
  const bool textbook = facts.name == "compare_partner";
  const bool mirror = !textbook && at.width == 2 * at.stride;
  std::string pair = fmt::format("two keys {} cells apart", format_count(at.stride));
  if (at.stride == 1) {
    pair = "two neighbouring keys";
  } else if (mirror) {
    pair = fmt::format("a key and its mirror in a run of {}", format_count(at.width));
  }
  return {fmt::format("{} {}", mirror ? "mirror" : "stride",
                      format_power(mirror ? at.width : at.stride)),
          fmt::format("{} [reads] {}{}", textbook ? "Every other thread" : "Each thread", pair,
                      outcome(facts))};
}

StepText describe_fused(const StepFacts& facts) {
  if (facts.name == "clear_counters")
    return {"clear", "The counters by which tiles wait for each other are {set} to zero."};
  if (facts.name == "unpack")
    return {"", "Each word is [read], and {split} again into a key and its index."};
  const unsigned passes = facts.stage->grid.y;
  const std::string more =
      passes == 1 ? ""
                  : fmt::format(" The launch makes {} passes over what is in the cache.", passes);
  if (facts.name == "sort_tiles") {
    return {
        "sort tiles",
        "Each block [reads] 8,192 keys, joins each with its index in one word, and {sorts} "
        "them." +
            (passes == 1 ? ""
                         : fmt::format(" Then {} passes merge them in the cache.", passes - 1))};
  }
  if (facts.name == "merge_and_unpack") {
    return {"merge, unpack",
            "Each block [gathers] 8,192 words for the last stages, and {splits} each again into a "
            "key and its index."};
  }
  return {"merge",
          "Each block [gathers] 8,192 words that pair only with each other, and {takes} them "
          "through many stages." +
              more};
}

StepText describe(const StepFacts& facts) {
  if (facts.name == "input") {
    return {
        "",
        fmt::format(
            "{} to sort: a fixed network will [compare] pairs, and {{swap}} those out of order.",
            counted(facts.length("keys"), "key"))};
  }
  if (facts.settings.text("variant") == "fused") return describe_fused(facts);
  if (facts.name == "Compare") return describe_comparison(facts, tile_comparison(facts));
  if (facts.name == "Load") {
    return {"load tile",
            fmt::format("Each block [reads] its {} and {{copies}} them to its shared memory.",
                        counted(facts.array(2).length, "key"))};
  }
  if (facts.name == "merge_tile")
    return {"store tile", "Each block [reads] its tile and {stores} it back in global memory."};
  if (facts.name == "pad") {
    return {"", fmt::format("The network needs {} cells, so the extra ones are {{filled}} with a "
                            "key that sorts last.",
                            format_count(facts.length("keys")))};
  }
  if (facts.name == "finish")
    return {"trim", "The padding has moved to the end, and the host removes it."};
  return describe_comparison(facts, {facts.number(0), facts.number(1)});
}

int bytes_per_element(const Settings& settings) {
  // Keys and indices: live, as the input, and before a barrier step; then tiles, or the padding.
  return settings.text("variant") == "global"     ? 24
         : settings.text("variant") == "shared"   ? 32
         : settings.text("variant") == "textbook" ? 40
                                                  : 56;
}

void prepare(InputSetup& made) {
  made.derived.set(fixed_barriers, "1");
  const bool is_float = made.settings.text("type") == "f32";
  add_keys_and_index(made, scalar_named(made.settings.text("type")),
                     is_float ? 100 : std::max(100, made.settings.whole("size")));
}

}  // namespace

Lab bitonic_lab() {
  const std::vector<Variant> variants = {
      {"global", "a launch for each stage."},
      {"shared", "short strides in shared memory, between barriers."},
      {"textbook", "alternating directions, padded to a power of two."},
      tuned_variant("fused", "many stages in each pass, in registers and gathered tiles.")};
  Setting compare =
      choice("compare", "Compare as",
             "How fused compares two words. auto takes double if this GPU’s doubles are fast.",
             {"auto", "integer", "double"});
  compare.applies = when("variant", "fused");
  return {"bitonic",
          "Bitonic sort",
          variants,
          lab_settings(
              variants, 16, 32, number_distributions(),
              {choice("order", "Order", "NaN comes last in both.", {"ascending", "descending"}),
               choice("type", "Type", "The type of the keys.", {"f32", "i32", "u32"}), compare,
               shared_kib_setting("fused")}),
          {"keys", "index"},
          [](const Settings&) { return InputKind::numbers; },
          bytes_per_element,
          prepare,
          describe,
          check_sort,
          summarize_sort};
}

}  // namespace warpwalk

// The radix sort lab: its settings, input and captions. It shares bitonic sort's reference.
#include "gpu/labs/lab.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/base/format.hpp"
#include "gpu/labs/inputs/numbers.hpp"
#include "gpu/labs/references.hpp"
#include "gpu/labs/summaries.hpp"
#include "gpu/model/digit.hpp"

namespace warpwalk {
namespace {

StepText word(const StepFacts& facts) {
  const std::string& name = facts.name;
  if (name == "input") {
    return {
        "",
        fmt::format(
            "{} to sort with no comparison: by their lowest digit first, and their highest last.",
            counted(facts.length("keys"), "key"))};
  }
  if (name == "to_bits")
    return {"bits", "Each thread [reads] a key, and {writes} bits that sort as it does."};
  if (name == "sort_words")
    return {"sort", "CUB {sorts} the keys with their indices, in four passes of 8 bits."};
  if (name == "gather")
    return {"", "Each thread [reads] an index, and {copies} the key at that index."};
  if (name == "clear") return {"", "No bit is {marked} yet as one in which the keys differ."};
  if (name == "find_varying")
    return {"survey",
            "Threads [read] the keys and {mark} the bits in which they differ: only those need a "
            "pass."};
  const Digit digit = digit_of(*facts.stage);
  if (name == "flag_zeros")
    return {
        fmt::format("flag bit {}", digit.shift),
        fmt::format("Each thread [reads] a key and {{flags}} it if its bit {} is 0.", digit.shift)};
  if (name == "exclusive_scan" && facts.array_name(0) == "is_zero")
    return {"scan", "A library scan {counts} the zeros before each key."};
  if (name == "split") {
    return {"",
            fmt::format(
                "The {} a 0 {{move}} to the front, and the rest behind, both in their old order.",
                counted(facts.number(0), "key with", "keys with"))};
  }
  if (name == "Empty")
    return {"empty bins",
            fmt::format("Each block {{empties}} its {} bins, one for each value of the digit.",
                        1 << digit.bits)};
  if (name == "Count")
    return {"count", "Each thread [reads] a key, and atomically {adds} 1 to the bin of its digit."};
  if (name == "histogram")
    return {"store counts",
            "Each block {stores} its counts: first all blocks’ 0s, then their 1s, and so on."};
  if (name == "exclusive_scan")
    return {"scan",
            "A library scan turns the counts into where each block’s keys of each digit {start}."};
  if (name == "Digits")
    return {"digits", "Each thread [reads] its key, and {stores} its digit in shared memory."};
  return {"", "Each key {moves} to its digit’s start, after the earlier keys with the same digit."};
}

int bytes_per_element(const Settings& settings) {
  return settings.text("variant") != "digits"
             ? 56
             : 44 + (16 << settings.whole("bits")) / settings.whole("block");
}

void prepare(InputSetup& made) {
  if (made.input != nullptr && !made.given.has("type")) made.settings.set("type", "f32");
  add_keys_and_index(made, scalar_named(made.settings.text("type")),
                     std::max(64, made.settings.whole("size")));
}

}  // namespace

Lab radix_lab() {
  const std::vector<Variant> variants = {
      overwriting({"split", "a bit at a time, by a scan."},
                  {"flag_zeros", "exclusive_scan", "split"}),
      overwriting({"digits", "several bits at a time, by a histogram."},
                  {"histogram", "exclusive_scan", "scatter"}),
      tuned_variant("cub", "the library’s sort.")};
  return {"radix",
          "Radix sort",
          variants,
          lab_settings(variants, 16, 32, number_distributions(),
                       {{.name = "bits",
                         .title = "Bits a pass",
                         .help = "More bits mean fewer passes, and more bins.",
                         .kind = Setting::Kind::integer,
                         .fallback = "3",
                         .min = 1,
                         .max = 8,
                         .applies = when("variant", "digits")},
                        choice("type", "Type",
                               "The type of the keys. Your own data is f32, unless this is set.",
                               {"u32", "i32", "f32"})}),
          {"keys", "index"},
          [](const Settings&) { return InputKind::numbers; },
          bytes_per_element,
          prepare,
          word,
          check_sort,
          summarize_sort};
}

}  // namespace warpwalk
